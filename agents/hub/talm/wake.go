package talm

import (
	"slices"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// bySelector is no cluster's name.
const bySelector = "*"

// unfinished finds the CGUs that have not ended: by each cluster that they name, and by bySelector if they have a selector.
var unfinished = &kube.Index{Kind: api.CGU, Values: func(cgu *kube.Object) []string {
	if kube.As[api.CGUStatus](cgu.Status).Ended() {
		return nil
	}
	spec := kube.As[api.CGUSpec](cgu.Spec)
	if hasSelector(spec) {
		return append(unique(spec.Clusters), bySelector)
	}
	return unique(spec.Clusters)
}}

// upgradesOf adds the CGUs that a Policy's change wakes.
func (m manager) upgradesOf(c kube.Change, add func(kube.Key)) {
	policy := c.Latest()
	switch {
	case api.IsReplica(policy):
	case m.Release.WakeOnCopies:
		if key := upgradeOf(policy); key.Name != "" && !reconcile.NotStatus(c) {
			add(key)
		}
	default:
		selecting := m.API.Find(unfinished, bySelector)
		api.ChangedEntries(c, func(cluster string, _ *api.RootEntry) {
			for _, cgu := range append(m.API.Find(unfinished, cluster), selecting...) {
				spec := kube.As[api.CGUSpec](cgu.Spec)
				if slices.Contains(spec.ManagedPolicies, policy.Name) && m.covers(spec, cluster) {
					add(cgu.Key())
				}
			}
		})
	}
}

func (m manager) covers(spec *api.CGUSpec, name string) bool {
	if slices.Contains(spec.Clusters, name) {
		return true
	}
	cluster := m.API.Get(api.ManagedCluster, kube.Key{Name: name})
	selectors, err := spec.Selectors()
	return cluster != nil && err == nil && selectors.Match(cluster)
}
