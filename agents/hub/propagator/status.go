package propagator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/kube"
)

func (p *propagator) statusWatches() []reconcile.Watch {
	marker := func(add func(kube.Key)) func(kube.Key, string) {
		return func(root kube.Key, cluster string) {
			if p.stale[root] == nil {
				p.stale[root] = map[string]bool{}
			}
			p.stale[root][cluster] = true
			add(root)
		}
	}
	watches := []reconcile.Watch{{Kind: api.Policy, Keys: func(c kube.Change, add func(kube.Key)) {
		switch policy := c.Latest(); {
		case api.IsReplica(policy):
			if c.Old == nil || c.New == nil || api.StateOf(c.Old) != api.StateOf(c.New) {
				marker(add)(api.RootOf(policy.Name), policy.Namespace)
			}
		case reconcile.NotStatus(c) || c.Writer != p.API.Identity:
			for _, cluster := range append(p.clustersOf(policy.Key()), "") {
				marker(add)(policy.Key(), cluster)
			}
		}
	}}}
	for _, kind := range binding.Kinds {
		watches = append(watches, reconcile.Watch{Kind: kind, Keys: func(c kube.Change, add func(kube.Key)) {
			if !p.Release.RootAtOnce {
				p.forStatus.Affected(p.API, c, marker(add))
			}
		}})
	}
	return watches
}

func (p *propagator) syncRootStatus(key kube.Key) error {
	p.forStatus.Drained()
	root, stale := p.API.Get(api.Policy, key), p.stale[key]
	if root.Live() {
		entry, status := func(cluster string) *api.RootEntry { return p.entry(root, cluster) }, api.RootStatusOf(root)
		if p.Release.RootAtOnce { // entries come and go only in the main pass
			entry = func(cluster string) *api.RootEntry {
				if _, listed := status.Search(cluster); !listed {
					return nil
				}
				return p.entryOfReplica(key, cluster)
			}
		}
		if err := p.writeRootStatus(root, kube.Keys(kube.Without(stale, "")), stale[""] && !p.Release.RootAtOnce, entry); err != nil {
			return err
		}
	}
	if delete(p.stale, key); root == nil {
		delete(p.tallies, key)
	}
	return nil
}

// entry returns a cluster's entry in the root's status, or nil if it should have none.
func (p *propagator) entry(root *kube.Object, cluster string) *api.RootEntry {
	if !p.selection(root, cluster).Listed {
		return nil
	}
	return p.entryOfReplica(root.Key(), cluster)
}

func (p *propagator) entryOfReplica(root kube.Key, cluster string) *api.RootEntry {
	return &api.RootEntry{Cluster: cluster, Namespace: cluster, Compliant: api.StateOf(p.API.Get(api.Policy, replicaKey(root, cluster)))}
}

// writeRootStatus merges the entries of some clusters, which are sorted, into the status.
func (p *propagator) writeRootStatus(root *kube.Object, clusters []string, placements bool, entry func(cluster string) *api.RootEntry) error {
	before := api.RootStatusOf(root)
	status := api.RootStatus{Placement: before.Placement, Clusters: make([]*api.RootEntry, 0, len(before.Clusters)+len(clusters))}
	if placements {
		status.Placement = p.placements(root.Key())
	}
	done, counts := 0, p.countsOf(root)
	for _, cluster := range clusters {
		at, listed := before.Search(cluster)
		status.Clusters, done = append(status.Clusters, before.Clusters[done:at]...), at
		if e := entry(cluster); e != nil {
			status.Clusters = append(status.Clusters, e)
			counts[e.Compliant]++
		}
		if listed {
			counts[before.Clusters[at].Compliant]--
			done++
		}
	}
	status.Clusters = append(status.Clusters, before.Clusters[done:]...)
	if status.Compliant = overall(counts); status.Same(before) {
		return nil
	}
	stored, err := p.API.SetStatus(root, kube.Of(status))
	if err == nil {
		p.tallies[root.Key()] = &tally{stored.Status, counts}
	}
	return err
}

// tally counts the entries of one version of a root's status by state, which saves a look at all of them for the next.
type tally struct {
	of     *kube.Part
	counts map[api.State]int
}

func (p *propagator) countsOf(root *kube.Object) map[api.State]int {
	if last := p.tallies[root.Key()]; last != nil && last.of == root.Status {
		return kube.Copy(last.counts)
	}
	counts := map[api.State]int{}
	for _, e := range api.RootStatusOf(root).Clusters {
		counts[e.Compliant]++
	}
	return counts
}

func overall(counts map[api.State]int) api.State {
	state, empty := api.Compliant, true
	for _, other := range kube.Keys(counts) {
		if counts[other] > 0 {
			state, empty = api.Worse(state, other), false
		}
	}
	if empty {
		return ""
	}
	return state
}

func (p *propagator) placements(root kube.Key) (placements []api.RootPlacement) {
	for _, route := range binding.Routes(p.API, root) {
		placement := api.RootPlacement{PlacementBinding: route.Binding.Name, PolicySet: route.Set}
		switch o := binding.Placement(p.API, route.Binding); {
		case o == nil:
		case o.Kind == api.PlacementRule.Name:
			placement.PlacementRule = o.Name
		default:
			placement.Placement = o.Name
		}
		placements = append(placements, placement)
	}
	slices.SortFunc(placements, func(a, b api.RootPlacement) int {
		return cmp.Or(strings.Compare(a.PlacementBinding, b.PlacementBinding), strings.Compare(a.PolicySet, b.PolicySet))
	})
	return placements
}
