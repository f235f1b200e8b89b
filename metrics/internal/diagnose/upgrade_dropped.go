package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// dropped finds a cluster that TALM took out of its plan, because its pre-caching or its backup failed.
func dropped(c cluster) *symptom {
	held := c.heldBy()
	if held == nil || held.CGU.State != history.LeftOut {
		return nil
	}
	return c.droppedFrom(held)
}

// droppedFrom is a false success once the CGU says that it succeeded.
func (c cluster) droppedFrom(e *judge.Episode) *symptom {
	job, field := "pre-caching", "status.precaching"
	if e.LeftOut.Reason == history.BackingUp {
		job, field = "backup", "status.backup"
	}
	s := cause(lifecycle, e.LeftOut.T, "%s leaves the cluster out, because its %s failed.", c.run.nameOfCGU(e.CGU.Object), job)
	if e.User != nil && e.User.State == history.Complete {
		s = cause(falseSuccess, e.LeftOut.T, "%s reports success, and dropped the cluster, because its %s failed.", e.CGU.Object, job)
	}
	s.seen("TALM has it as %s since %s", e.LeftOut.Message, e.LeftOut.T).
		seen("the cluster is at %s", c.Platform().Version).
		try("TALM goes on without such a cluster, and says so only in %s. Mend its Job, and make another CGU for it.", field)
	for _, outage := range c.Outages {
		if outage.Start <= e.LeftOut.T && (outage.End == judge.Unset || outage.End >= e.LeftOut.T) {
			s.seen("it had not been Available since %s", outage.Start).
				try("An enabled CGU gives up a cluster that is away, and says so only in %s. Pre-cache while it is disabled, and make another CGU for this cluster.", field)
		}
	}
	return c.run.from(s.on(e.CGU.Object, field), "", e.CGU.Object)
}
