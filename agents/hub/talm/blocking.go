package talm

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const (
	completionMode   = "ran.openshift.io/blocking-cgu-completion-mode"
	clusterFiltering = "ran.openshift.io/blocking-cgu-cluster-filtering"
)

// blocker returns the status of a blocking CGU, or nil if there is no such CGU.
func (u *upgrade) blocker(ref api.Ref) *api.CGUStatus {
	other := u.API.Get(api.CGU, kube.Key{Namespace: ref.Namespace, Name: ref.Name})
	if other == nil {
		return nil
	}
	return kube.As[api.CGUStatus](other.Status)
}

// partial reports whether a blocker need only have ended, well or not.
func (u *upgrade) partial() bool {
	return u.Release.PartialBlocking && u.cgu.Annotations[completionMode] == "partial"
}

func (u *upgrade) blocked() (reason, message string) {
	var missing, incomplete []string
	for _, ref := range u.spec.BlockingCRs {
		other := u.blocker(ref)
		switch {
		case other == nil:
			missing = append(missing, ref.Name)
		case other.Conditions.IsTrue(api.Succeeded):
		case u.partial() && other.Ended():
		default:
			incomplete = append(incomplete, ref.Name)
		}
	}
	if missing != nil {
		return api.MissingBlocker, fmt.Sprint("Missing blocking CRs: ", missing)
	}
	if incomplete != nil {
		return api.IncompleteBlocker, fmt.Sprint("Blocking CRs that are not completed: ", incomplete)
	}
	return "", ""
}

// followsBlockers reports whether only the clusters that every blocker completed go on.
func (u *upgrade) followsBlockers() bool {
	return u.partial() && u.cgu.Annotations[clusterFiltering] == "true"
}

// completedByBlockers leaves none where there is no blocker. The real TALM leaves them in no fixed order.
func (u *upgrade) completedByBlockers(clusters []string) []string {
	completions := map[string]int{}
	for _, ref := range u.spec.BlockingCRs {
		other := u.blocker(ref)
		if other == nil { // deleted during this pass
			continue
		}
		for _, cluster := range other.Clusters {
			if cluster.State == api.ClusterComplete {
				completions[cluster.Name]++
			}
		}
	}
	return slices.DeleteFunc(unique(clusters), func(cluster string) bool {
		return completions[cluster] == 0 || completions[cluster] != len(u.spec.BlockingCRs)
	})
}
