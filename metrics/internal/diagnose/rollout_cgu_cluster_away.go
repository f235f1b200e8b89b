package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cguClusterAway finds a CGU whose time for a cluster ran out during an outage, from which the cluster is back.
func cguClusterAway(r rollout) *symptom {
	if !r.merelyUnmet() || !timedOutAway(r.Cluster, r.Episode) {
		return nil
	}
	return r.blame(cause(liveness, r.Outage.Start, "%s timed out while the cluster was not Available.", r.run.nameOfCGU(r.CGU.Object)).
		seen("it was away from %s to %s, and timed out at %s", r.Outage.Start, r.Outage.End, r.CGU.T).
		try("The cluster is back, and a CGU that timed out is not tried again: make another."))
}

// timedOutAway reports whether the cluster's last outage took up the end, or most, of its turn.
func timedOutAway(c *judge.Cluster, e *judge.Episode) bool {
	if e.CGU.State != history.TimedOut || e.Start == judge.Unset || c.Flaps == 0 || c.Outage.Start > e.CGU.T {
		return false
	}
	if c.Outage.End == judge.Unset || c.Outage.End >= e.CGU.T {
		return true
	}
	return c.Outage.End-max(c.Outage.Start, e.Start) > (e.CGU.T-e.Start)/2
}
