package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cguNotCome finds a cluster whose batch never began. What holds the earlier batch up is another cluster's finding.
func cguNotCome(r rollout) *symptom {
	timedOut := r.CGU.State == history.TimedOut && r.Start == judge.Unset
	if !timedOut && r.CGU.Reason != history.EarlierBatch {
		return nil
	}
	name := r.run.nameOfCGU(r.CGU.Object)
	s := cause(ordering, r.CGU.T, "%s is at an earlier batch, and has not come to the cluster's.", name).try(laterDeadline)
	if timedOut {
		s = cause(ordering, r.CGU.T, "%s timed out before it came to the cluster's batch.", name).
			seen("%s", r.CGU.Message).
			try("Give it a longer timeout, or a higher maxConcurrency.")
	}
	if holder := r.run.holderOf(r.CGU.Object); holder != "" {
		s.seen("%s is in an earlier batch, and did not get through", holder).try("Mend what holds the earlier batch up.")
		s.follows = true
	}
	return r.blame(s)
}

// holderOf returns the first cluster that a CGU began and did not finish, or "".
func (d *diagnosis) holderOf(cgu history.Ref) string {
	holder, known := d.holders[cgu]
	if known {
		return holder
	}
	held := func(e *judge.Episode) bool {
		return e.CGU.Object == cgu && e.Start != judge.Unset && e.End == judge.Unset
	}
	for _, c := range d.Clusters {
		if c.AnyRollout(held) {
			holder = c.Name
			break
		}
	}
	d.holders[cgu] = holder
	return holder
}
