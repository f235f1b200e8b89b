package klusterlet

import (
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// maxCustomClaims is how many claims of the user's own the hub is shown.
const maxCustomClaims = 20

type nodeResources struct {
	Allocatable *kube.Part `json:"allocatable"`
	Capacity    *kube.Part `json:"capacity"`
}

func (k *klusterlet) describeWatches() []reconcile.Watch {
	statusChanged := func(c kube.Change) bool { return c.Old == nil || c.New == nil || c.Old.Status != c.New.Status }
	return []reconcile.Watch{
		k.toSelf(api.ManagedCluster, statusChanged).Hub(), k.toSelf(api.AddOn, isWorkManager).Hub(),
		k.toSelf(api.SpokeClusterClaim, always), k.toSelf(api.Node, statusChanged),
	}
}

// describe keeps what the hub shows of a joined cluster up to date.
func (k *klusterlet) describe(kube.Key) error {
	cluster := k.Hub.Get(api.ManagedCluster, k.self)
	conditions := api.ConditionsOf(cluster)
	if !cluster.Live() || !conditions.IsTrue(api.Joined) || conditions.Get(api.ClockSynced).Status == api.False {
		return nil
	}
	return reconcile.Err(k.Hub.SetStatus(cluster, k.described(cluster)))
}

// described returns the cluster's status with its resources and Kubernetes version, and with its
// claims once the add-on runs that makes them on a real cluster.
func (k *klusterlet) described(cluster *kube.Object) *kube.Part {
	return kube.Edit(cluster.Status, func(s *api.ClusterStatus) {
		if nodes := k.API.List(api.Node, ""); len(nodes) > 0 {
			resources := kube.As[nodeResources](nodes[0].Status)
			s.Allocatable, s.Capacity = resources.Allocatable, resources.Capacity
		}
		s.Version.Kubernetes = valueOf(k.API.Get(api.SpokeClusterClaim, kube.Key{Name: api.KubeVersionClaim}))
		if k.workManagerRuns() {
			s.Claims = k.shownClaims()
		}
	})
}

// shownClaims returns the platform's own claims, and then the first of the others, each by name.
func (k *klusterlet) shownClaims() []api.Claim {
	var reserved, custom []api.Claim
	for _, o := range k.API.List(api.SpokeClusterClaim, "") {
		switch {
		case hasLabel(o, api.SpokeOnlyLabel):
		case o.Name == "id.k8s.io", strings.HasSuffix(o.Name, "openshift.io"), strings.HasSuffix(o.Name, "open-cluster-management.io"):
			reserved = append(reserved, api.Claim{Name: o.Name, Value: valueOf(o)})
		case len(custom) < maxCustomClaims:
			custom = append(custom, api.Claim{Name: o.Name, Value: valueOf(o)})
		}
	}
	return append(reserved, custom...)
}
