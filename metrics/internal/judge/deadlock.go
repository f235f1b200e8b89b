package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// deadlocked reports whether the cluster is in a fight that goes on, and has outlasted all else that was under way.
func (c *Cluster) deadlocked() bool {
	return c.before == nil && c.freeSince != Unset && slices.ContainsFunc(c.Rewritings, func(w Rewriting) bool {
		return w.Last.Count >= history.Endless && w.Last.T >= c.freeSince+ShortestHold && c.GoesOn(w)
	})
}

// followFight keeps freeSince, on a cluster that has a fight.
func (c *Cluster) followFight() {
	switch {
	case len(c.Rewritings) == 0:
	case c.underWay():
		c.freeSince = Unset
	case c.freeSince == Unset:
		c.freeSince = c.run.Now
	}
}

// underWay reports whether something has begun that may stop a fight, or that the result should tell the end of.
func (c *Cluster) underWay() bool {
	return c.Unfinished() != nil || c.updatesBesideFight() || c.atWork() || c.Platform().State != history.Complete ||
		slices.ContainsFunc(c.Policies, func(p *Policy) bool { return p.Behind != nil })
}

// nodeFightShown is how long a fight over a node's configuration takes to show the reboots that it causes.
const nodeFightShown = 30 * Minute

// updatesBesideFight reports whether the node has an update that will end. One that a fight keeps causing never does.
func (c *Cluster) updatesBesideFight() bool {
	causes := func(w Rewriting) bool {
		isKind := func(kind *kube.Kind) bool { return kind.Name == w.Last.Object.Kind }
		return w.Last.T >= w.First+nodeFightShown && slices.ContainsFunc(tuned.NodeInputs, isKind)
	}
	return c.Update.Stage != "" && c.Update.Stage != history.Paused && !slices.ContainsFunc(c.Rewritings, causes)
}

// releaseDeadlocked lets the run wait again for the clusters whose fight is over. It returns how many of the others are stalled.
func (run *Run) releaseDeadlocked() (stalled int) {
	for c := range run.deadlocked {
		switch state, hold := c.Assess(); {
		case !c.deadlocked():
			delete(run.deadlocked, c)
			run.holdFor(c, state, hold)
		case state == result.Stalled:
			stalled++
		}
	}
	return stalled
}

// holdFor keeps the run going until the cluster's state has held, unless it is known never to.
func (run *Run) holdFor(c *Cluster, state string, hold history.Time) {
	if c.deadlocked() {
		run.deadlocked[c] = true
		return
	}
	run.LastNews = run.Now
	if state != result.Stalled {
		run.progress.HoldsUntil = max(run.progress.HoldsUntil, c.Since+hold)
	}
}

// Deadlocked reports whether the last Progress counted the cluster so.
func (run *Run) Deadlocked(cluster string) bool { return run.deadlocked[run.byName[cluster]] }
