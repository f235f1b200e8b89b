package sim

import (
	"slices"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

// kindSet is a few kinds, each once, in the order in which they were added.
type kindSet []*kube.Kind

func (s kindSet) has(kind *kube.Kind) bool { return slices.ContainsFunc(s, kind.Is) }

func (s kindSet) with(kinds ...*kube.Kind) kindSet {
	s = slices.Clip(s)
	for _, kind := range kinds {
		if !s.has(kind) {
			s = append(s, kind)
		}
	}
	return s
}

func (s kindSet) without(kind *kube.Kind) kindSet { return slices.DeleteFunc(slices.Clone(s), kind.Is) }

// watched holds the kinds that some agents' watches name. A watch of every kind names none.
type watched struct {
	// own are on the cluster that the agents run on. onHub are those that an SNO's agents watch on the hub.
	own, onHub kindSet
}

// watchedBy starts the agents, with no cluster to reach, and reads their controllers' watches.
func watchedBy(site *reconcile.Site, agents ...reconcile.Agent) (w watched) {
	for _, agent := range agents {
		for _, controller := range agent.Start(&reconcile.Env{Site: site}) {
			for _, watch := range controller.Watches {
				switch {
				case watch.Kind == nil:
				case watch.OnHub:
					w.onHub = w.onHub.with(watch.Kind)
				default:
					w.own = w.own.with(watch.Kind)
				}
			}
		}
	}
	return w
}

// chatty reports whether a kind changes so often on the hub that only a watch that names it hears of it.
func chatty(kind *kube.Kind) bool { return kind.Is(api.Lease) || kind.Is(api.Event) }

// readByRun are the built-in kinds that the timeline, and the shards' meeting, read with no watch.
var readByRun = kindSet{api.Namespace, api.ConfigMap}

// hubScopes returns what the hub's cache follows: every custom kind, because a template may read
// any, and the built-in kinds that the run reads or that a watch names.
func hubScopes(served kube.Kinds, named kindSet, external bool) (scopes []remote.Scope) {
	for _, kind := range readByRun.with(named...) {
		if !kind.Builtin {
			continue
		}
		scope := remote.Scope{Kind: kind}
		// A real hub has many that are not snosim's to read. But its own controllers make namespaces and leases for the fleet.
		if external && !kind.Is(api.Namespace) && !kind.Is(api.Lease) {
			scope.Labels = api.RunLabel
		}
		scopes = append(scopes, scope)
	}
	for _, kind := range served {
		if !kind.Builtin {
			scopes = append(scopes, remote.Scope{Kind: kind})
		}
	}
	return scopes
}

// snoScopes returns an SNO's own objects on the hub: those in its namespace, its CSRs, and the others of its name.
func snoScopes(kinds kindSet, cluster string) (scopes []remote.Scope) {
	for _, kind := range kinds {
		switch {
		case kind.Namespaced:
			scopes = append(scopes, remote.Scope{Kind: kind, Namespace: cluster})
		case kind.Is(api.CSR):
			scopes = append(scopes, remote.Scope{Kind: kind, Labels: api.OfClusterLabel + "=" + cluster})
		default:
			scopes = append(scopes, remote.Scope{Kind: kind, Name: cluster})
		}
	}
	return scopes
}

// snoOf returns the cluster whose snoScopes would hold the changed object.
func snoOf(c kube.Change) string { return api.ClusterWatching(c.Kind, c.Latest()) }
