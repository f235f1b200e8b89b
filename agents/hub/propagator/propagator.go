// Package propagator models governance-policy-propagator: it gives each selected cluster a replica
// of a root Policy, with hub templates resolved, and sums the replicas up in the root's status.
package propagator

import (
	"fmt"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on the hub.
var Agent = reconcile.Agent{Name: "propagator", Start: start}

// Assumed costs. A root's status is rewritten whole, so a large fleet's changes are coalesced.
const (
	replicaCost   = 20 * time.Millisecond
	rootEntryCost = time.Millisecond
)

var replicasByRoot = kube.LabelIndex(api.Policy, api.RootPolicyLabel)

type propagator struct {
	*reconcile.Env
	inputs inputs
	// stale holds, by root, the clusters whose entries need a look; "" stands for its placements.
	stale   map[kube.Key]map[string]bool
	tallies map[kube.Key]*tally
	// Each of the two queues follows the bindings by itself.
	forReplicas, forStatus binding.Follower
}

func start(env *reconcile.Env) []reconcile.Controller {
	p := &propagator{Env: env, stale: map[kube.Key]map[string]bool{}, tallies: map[kube.Key]*tally{}}
	replicate := reconcile.Controller{Hop: timing.Propagate, Workers: 10, Cost: replicaCost, Reconcile: reconcile.Once(p.syncReplica)}
	queue := func(root kube.Key, cluster string, add func(kube.Key)) {
		if cluster != "" {
			add(replicaKey(root, cluster))
		}
	}
	if env.Release.RootAtOnce {
		replicate.Workers, replicate.Reconcile = 1, reconcile.Once(p.syncRoot)
		replicate.Extra = func(root kube.Key) time.Duration { return p.entries(root) * replicaCost / 5 }
		queue = func(root kube.Key, _ string, add func(kube.Key)) { add(root) }
	}
	replicate.Watches = []reconcile.Watch{{Keys: func(c kube.Change, add func(kube.Key)) {
		visit := func(root kube.Key, cluster string) { queue(root, cluster, add) }
		p.inputs.readers(c, func(replica kube.Key) { visit(api.RootOf(replica.Name), replica.Namespace) })
		if !c.Kind.Is(api.Policy) {
			p.forReplicas.Affected(env.API, c, visit)
		} else if reconcile.NotStatus(c) && (c.Writer != env.API.Identity || c.New == nil) {
			p.pairsOf(c.Latest(), visit)
		}
	}}}
	return []reconcile.Controller{
		replicate,
		{
			Hop: timing.RootStatus, Workers: 5, Cost: replicaCost, Reconcile: reconcile.Once(p.syncRootStatus),
			Extra:   func(root kube.Key) time.Duration { return p.entries(root) * rootEntryCost },
			Watches: p.statusWatches(),
		},
		{Hop: timing.RootStatus, Reconcile: reconcile.Once(p.syncSet), Watches: p.setWatches()},
		{Reconcile: reconcile.Once(p.deleteStray), Watches: []reconcile.Watch{
			reconcile.Self(api.Policy).Where(func(c kube.Change) bool { return p.isStray(c.New) }),
		}},
	}
}

func (p *propagator) entries(root kube.Key) time.Duration {
	return time.Duration(len(api.RootStatusOf(p.API.Get(api.Policy, root)).Clusters))
}

func replicaKey(root kube.Key, cluster string) kube.Key {
	return kube.Key{Namespace: cluster, Name: api.ReplicaName(root)}
}

// pairsOf visits the root and cluster of a replica, or all the clusters of a root.
func (p *propagator) pairsOf(policy *kube.Object, visit func(root kube.Key, cluster string)) {
	switch {
	case api.IsReplica(policy):
		visit(api.RootOf(policy.Name), policy.Namespace)
	case !p.isStray(p.API.Get(api.Policy, policy.Key())): // one that is gone takes along any replicas that it got
		visit(policy.Key(), "")
		for _, cluster := range p.clustersOf(policy.Key()) {
			visit(policy.Key(), cluster)
		}
	}
}

// isStray reports whether a policy, which may be nil, is a root in a cluster's namespace. That is for replicas only.
func (p *propagator) isStray(policy *kube.Object) bool {
	return policy != nil && !api.IsReplica(policy) && p.API.Get(api.ManagedCluster, kube.Key{Name: policy.Namespace}) != nil
}

func (p *propagator) deleteStray(key kube.Key) error {
	if policy := p.API.Get(api.Policy, key); p.isStray(policy) {
		return p.API.Delete(policy)
	}
	return nil
}

// clustersOf returns the clusters that a root has a replica on, is bound to or lists.
func (p *propagator) clustersOf(root kube.Key) []string {
	clusters := map[string]bool{}
	for _, cluster := range binding.Candidates(p.API, root) {
		clusters[cluster] = true
	}
	for _, replica := range p.API.Find(replicasByRoot, api.ReplicaName(root)) {
		clusters[replica.Namespace] = true
	}
	for _, entry := range api.RootStatusOf(p.API.Get(api.Policy, root)).Clusters {
		clusters[entry.Cluster] = true
	}
	return kube.Keys(clusters)
}

// syncRoot is the pass of a release that handles all of a root's clusters at once. It writes the
// replicas, then registers watches, and only then removes orphans and writes the status.
func (p *propagator) syncRoot(key kube.Key) (failure error) {
	p.forReplicas.Drained()
	root, clusters := p.API.Get(api.Policy, key), p.clustersOf(key)
	var orphans []*kube.Object
	unwritten := map[string]bool{}
	for _, cluster := range clusters {
		if selection := p.selection(root, cluster); !selection.Bound {
			orphans = append(orphans, p.API.Get(api.Policy, replicaKey(key, cluster)))
			p.inputs.set(replicaKey(key, cluster), nil)
		} else if err := p.writeReplica(root, cluster, selection); err != nil {
			unwritten[cluster], failure = true, err
		}
	}
	if err := p.inputs.register(p.Env, key); err != nil {
		return fmt.Errorf("could not get the placement decisions: %w", err)
	}
	if err := p.API.Delete(orphans...); err != nil || !root.Live() {
		return err
	}
	if err := p.writeRootStatus(root, clusters, true, func(cluster string) *api.RootEntry {
		if unwritten[cluster] {
			return &api.RootEntry{Cluster: cluster, Namespace: cluster, Compliant: api.NonCompliant}
		}
		return p.entry(root, cluster)
	}); err != nil {
		return err
	}
	return failure
}

// syncReplica is the pass of a release whose work item is one policy on one cluster.
func (p *propagator) syncReplica(key kube.Key) error {
	p.forReplicas.Drained()
	root := p.API.Get(api.Policy, api.RootOf(key.Name))
	selection := p.selection(root, key.Namespace)
	if !selection.Bound {
		p.inputs.set(key, nil)
		return p.API.Delete(p.API.Get(api.Policy, key))
	}
	if err := p.writeReplica(root, key.Namespace, selection); err != nil {
		return err
	}
	return p.inputs.register(p.Env, root.Key())
}

func (p *propagator) selection(root *kube.Object, cluster string) binding.Selection {
	if !root.Live() || kube.As[api.PolicySpec](root.Spec).Disabled {
		return binding.Selection{}
	}
	return binding.Select(p.API, root.Key(), cluster)
}
