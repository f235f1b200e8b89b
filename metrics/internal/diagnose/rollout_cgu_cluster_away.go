package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cguClusterAway finds a CGU whose time for a cluster ran out during an outage, from which the cluster is back.
func cguClusterAway(r rollout) *symptom {
	outage := fatalOutage(r.Cluster, r.Episode)
	if outage == nil || !r.merelyUnmet() {
		return nil
	}
	return r.blame(cause(liveness, outage.Start, "%s timed out while the cluster was not Available.", r.run.nameOfCGU(r.CGU.Object)).
		seen("it was away from %s to %s, and timed out at %s", outage.Start, outage.End, r.CGU.T).
		try("The cluster is back, and a CGU that timed out is not tried again: make another."))
}

// fatalOutage returns the outage that took up the end, or most, of a turn that timed out; or nil.
func fatalOutage(c *judge.Cluster, e *judge.Episode) *judge.Span {
	if e.CGU.State != history.TimedOut || e.Start == judge.Unset {
		return nil
	}
	for _, outage := range c.Outages {
		lasted := outage.End == judge.Unset || outage.End >= e.CGU.T
		tookMost := outage.End-max(outage.Start, e.Start) > (e.CGU.T-e.Start)/2
		if outage.Start <= e.CGU.T && (lasted || tookMost) {
			return &outage
		}
	}
	return nil
}
