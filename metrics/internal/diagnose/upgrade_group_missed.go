package diagnose

import (
	"cmp"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// groupMissed finds a cluster that is stuck in a step of a group upgrade that says Completed.
func groupMissed(c cluster) *symptom {
	held := c.heldBy()
	if held == nil || held.User == nil || held.User.Group == nil {
		return nil
	}
	return c.missedBy(held.User.Group)
}

// missedBy returns nil unless a group upgrade is Completed, and did not get the cluster through.
func (c cluster) missedBy(g *judge.GroupUpgrade) *symptom {
	step, rollout := g.Missed(c.Cluster)
	if g.State != history.Complete || !g.Selects(c.Cluster) || step == nil {
		return nil
	}
	actions := strings.Join(step.Actions, ", ")
	var s *symptom
	switch {
	case rollout == nil:
		s = cause(falseSuccess, g.Ended, "Its step %s never came to the cluster.", actions).
			try("A step takes only the clusters that the hub has then, and that bear the label of the action before it, such as lcm.openshift.io/ibgu-prep-completed.")
		c.run.blameCGU(s, g.Object)
	case rollout.Start == judge.Unset:
		s = cause(falseSuccess, rollout.CGU.T, "Its step %s timed out before it came to the cluster's batch.", actions).
			try("A cluster that fails holds its batch until that batch's time is over. Give the step a longer timeout, or a higher maxConcurrency.")
		c.run.blameCGU(s, g.Object)
	case c.StageFailedDuring(rollout) != nil:
		s = c.failureOfStage(c.StageFailedDuring(rollout))
	case c.stage() == away:
		s = cause(falseSuccess, rollout.Start, "The cluster did not get through its step %s, and is not Available.", actions).
			try("Bring the cluster back, and look at its ImageBasedUpgrade.")
		c.run.blameCGU(s, g.Object)
	default:
		s = cmp.Or(stageHeld(c), c.whyWorkUnfinished(rollout))
	}
	s.Class = falseSuccess
	s.Message = g.Object.String() + " reports Completed, yet " + strings.ToLower(s.Message[:1]) + s.Message[1:]
	s.Source = cmp.Or(s.Source, c.run.Header.Sources[history.SourceKey("", g.Object)].String())
	return s.seen("it has said so since %s, as it does even if every cluster fails", g.Ended)
}
