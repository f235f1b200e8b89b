package talm

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// needs reports whether a cluster is not yet through with a policy, as far as the root's status tells.
func needs(root *kube.Object, cluster string) (unmet, listed bool) {
	status := api.RootStatusOf(root)
	at, listed := status.Search(cluster)
	return len(status.Clusters) == 0 || listed && status.Clusters[at].Compliant != api.Compliant, listed
}

// allCompliant is false even for a cluster that the policy is not bound to.
func allCompliant(root *kube.Object, clusters []string) bool {
	return !slices.ContainsFunc(clusters, func(cluster string) bool {
		unmet, listed := needs(root, cluster)
		return unmet || !listed
	})
}

func batchSize(maxConcurrency, clusters int) int {
	if maxConcurrency > 0 {
		return min(maxConcurrency, clusters)
	}
	return clusters
}

// plan cuts the clusters into batches. It returns those with nothing to do, and with them any canary that is not among the clusters.
func (u *upgrade) plan(clusters []string, roots []*kube.Object) (compliant []string) {
	behind := map[string]bool{}
	for _, cluster := range clusters {
		behind[cluster] = u.rollsOutWorks() || slices.ContainsFunc(roots, func(root *kube.Object) bool {
			unmet, _ := needs(root, cluster)
			return unmet
		})
	}
	canaries := u.spec.Strategy.Canaries
	var batches [][]string
	for _, canary := range canaries {
		if behind[canary] {
			batches = append(batches, []string{canary})
		} else {
			compliant = append(compliant, canary)
		}
	}
	var rest []string
	for _, cluster := range clusters {
		switch {
		case slices.Contains(canaries, cluster):
		case behind[cluster]:
			rest = append(rest, cluster)
		default:
			compliant = append(compliant, cluster)
		}
	}
	u.status.Plan = slices.AppendSeq(batches, slices.Chunk(rest, max(1, u.status.ComputedMaxConcurrency)))
	return compliant
}
