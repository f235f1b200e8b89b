// Package placement models the controllers that decide which clusters a PlacementRule and a
// Placement select, and that make the cluster sets of a stock hub.
package placement

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on the hub.
var Agent = reconcile.Agent{Name: "placement", Start: start}

type placer struct {
	*reconcile.Env
	matches map[kube.Key]*matches
	// judged holds, for each Placement with CEL expressions, what they last said of each cluster.
	judged map[kube.Key]map[string]judgement
}

func start(env *reconcile.Env) []reconcile.Controller {
	p := placer{env, map[kube.Key]*matches{}, map[kube.Key]map[string]judgement{}}
	placements := func(_ kube.Change, add func(kube.Key)) {
		for _, o := range env.API.List(api.Placement, "") {
			add(o.Key())
		}
	}
	return []reconcile.Controller{
		{Hop: timing.Placement, Reconcile: reconcile.Once(p.decideRule), Watches: []reconcile.Watch{
			reconcile.Self(api.PlacementRule).Where(reconcile.NotStatus), {Kind: api.ManagedCluster, Keys: p.rulesConcerned},
		}},
		{Reconcile: reconcile.Once(p.stockHub), Initial: []kube.Key{global}, Watches: stockWatches()},
		{Hop: timing.Placement, Reconcile: p.decidePlacement, Watches: []reconcile.Watch{
			reconcile.Self(api.Placement).Where(reconcile.NotStatus), {Kind: api.ManagedCluster, Keys: p.placementsConcerned},
			{Kind: api.ClusterSet, Keys: placements}, {Kind: api.ClusterSetBinding, Keys: placements},
		}},
	}
}
