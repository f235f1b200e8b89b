package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// upgradeOverstated finds the clusters that an upgrade left behind while it reported success, whatever else is the
// matter with them. It is a warning once a later upgrade has made up for it.
func upgradeOverstated(sc scope) (found []*symptom) {
	if sc.cluster == nil {
		return nil
	}
	c := cluster{sc.cluster, sc.run}
	add := func(s *symptom, madeUp bool) {
		if madeUp {
			s.warning().seen("a later upgrade made up for it")
		}
		found = append(found, s)
	}
	for _, e := range c.Episodes {
		if e.LeftOut != nil && e.User != nil && e.User.State == history.Complete {
			add(c.droppedFrom(e), c.MadeUp(e))
		}
	}
	for _, g := range sc.run.GroupUpgrades {
		s := c.missedBy(g)
		if s == nil {
			continue
		}
		switch step, rollout := g.Missed(c.Cluster); {
		case rollout != nil:
			add(s, c.MadeUp(rollout))
		case c.needs(step, g.Seed):
			add(s, false)
		}
	}
	return found
}

// needs reports whether a step that passed the cluster over would have had something to do there.
func (c cluster) needs(step *history.GroupStep, seed string) bool {
	onSeed, idle := c.Platform().Version == seed, c.Stage().Stage == string(api.StageIdle)
	switch api.GroupAction(step.Actions[0]) {
	case api.ActionPrep, api.ActionUpgrade:
		return !onSeed
	case api.ActionRollback:
		return onSeed
	}
	return !idle && c.Stage().State != "" && !slices.ContainsFunc(c.Episodes, func(e *judge.Episode) bool { return e.Outcome == judge.Failed })
}
