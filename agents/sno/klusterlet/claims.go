package klusterlet

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

var (
	ofCluster = map[string]string{api.HubManagedLabel: ""}
	ofLabel   = map[string]string{api.HubManagedLabel: "", api.SpokeOnlyLabel: ""}
	// unclaimed are the labels that the hub derives from claims.
	unclaimed = []string{"vendor", "cloud", "clusterID", "openshiftVersion", "microshiftVersion", "managed-by"}
)

type claimSpec struct {
	Value string `json:"value"`
}

func valueOf(claim *kube.Object) string {
	if claim == nil {
		return ""
	}
	return kube.As[claimSpec](claim.Spec).Value
}

// toSelf queues the cluster for the changes of a kind that pass.
func (k *klusterlet) toSelf(kind *kube.Kind, passes func(kube.Change) bool) reconcile.Watch {
	return reconcile.Mapped(kind, func(*kube.Object) kube.Key { return k.self }).Where(passes)
}

func always(kube.Change) bool { return true }

func isWorkManager(c kube.Change) bool { return c.Latest().Name == api.WorkManagerAddOn }

func (k *klusterlet) workManagerRuns() bool {
	return api.ConditionsOf(k.Hub.Get(api.AddOn, kube.Key{Namespace: k.Cluster, Name: api.WorkManagerAddOn})).IsTrue("Available")
}

func (k *klusterlet) claimWatches() []reconcile.Watch {
	return []reconcile.Watch{
		k.toSelf(api.ManagedCluster, reconcile.NotStatus).Hub(), k.toSelf(api.AddOn, isWorkManager).Hub(), k.toSelf(api.ClusterVersion, always),
		k.toSelf(api.SpokeClusterClaim, func(c kube.Change) bool { return c.Writer != k.API.Identity }),
	}
}

// makeClaims is the work-manager add-on. It keeps a claim for the cluster's version, and one for each of
// its labels on the hub. The claims that cannot change come with the stock SNO.
func (k *klusterlet) makeClaims(kube.Key) error {
	cluster := k.Hub.Get(api.ManagedCluster, k.self)
	if cluster == nil || !k.workManagerRuns() {
		return nil
	}
	if version := api.CompletedVersion(k.API.Get(api.ClusterVersion, api.OwnVersion)); version != "" {
		if err := k.claim(api.VersionClaim, version, ofCluster); err != nil {
			return err
		}
	}
	wanted := claimsOfLabels(cluster.Labels)
	for _, name := range kube.Keys(wanted) {
		if err := k.claim(name, wanted[name], ofLabel); err != nil {
			return err
		}
	}
	return k.API.Delete(slices.DeleteFunc(k.API.List(api.SpokeClusterClaim, ""), func(claim *kube.Object) bool {
		return wanted[claim.Name] != "" || !api.MirrorsLabel(claim)
	})...)
}

func hasLabel(o *kube.Object, label string) bool {
	_, has := o.Labels[label]
	return has
}

func (k *klusterlet) claim(name, value string, labels map[string]string) error {
	existing := k.API.Get(api.SpokeClusterClaim, kube.Key{Name: name})
	if valueOf(existing) == value {
		return nil
	}
	spec := kube.Of(claimSpec{value})
	if existing != nil {
		return reconcile.Err(k.API.Update(existing.WithSpec(spec)))
	}
	claim := api.SpokeClusterClaim.New("", name)
	claim.Labels, claim.Spec = labels, spec
	return reconcile.Err(k.API.Create(claim))
}

// claimsOfLabels returns the values by claim. The label example.com/Rack_ID gives the claim rack-id.example.com.
func claimsOfLabels(labels map[string]string) map[string]string {
	claims := map[string]string{}
	for _, label := range kube.Keys(labels) {
		if labels[label] == "" || slices.Contains(unclaimed, label) || strings.Contains(label, "open-cluster-management.io") {
			continue
		}
		name := strings.ReplaceAll(strings.ToLower(label), "_", "-")
		if domain, key, qualified := strings.Cut(name, "/"); qualified {
			name = key + "." + domain
		}
		// A valid label can give a bad name only through its length, or what stands beside a dot.
		if !strings.Contains(name, ".") || validation.IsDNS1123Subdomain(name) == nil {
			claims[name] = labels[label]
		}
	}
	return claims
}
