package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// deadlocked reports whether the cluster is in a fight that goes on, and that no CGU's end may stop.
func (c *Cluster) deadlocked() bool {
	return c.before == nil && c.Unfinished() == nil && slices.ContainsFunc(c.Rewritings, func(w Rewriting) bool {
		return w.Last.Count >= history.Endless && c.GoesOn(w)
	})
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
