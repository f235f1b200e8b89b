package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

func cguSpentBlocked(r rollout) *symptom {
	u := r.run.UserCGU(r.CGU.Object)
	if r.CGU.State != history.TimedOut || u == nil || !r.merelyUnmet() {
		return nil
	}
	return r.run.spentBlocked(u)
}

// spentBlocked explains a CGU that timed out after it had waited for its blockers for most of its time.
func (d *diagnosis) spentBlocked(u *judge.UserCGU) *symptom {
	if u.Blocked <= u.Timeout/2 {
		return nil
	}
	s := cause(ordering, u.T, "%s timed out, because its clock ran while it waited for its blockingCRs.", u.Object).
		seen("it was blocked for %s, and its timeout is %s", u.Blocked, u.Timeout).
		try("Add the wait to its remediationStrategy.timeout, or enable it only when its blockers are through.")
	return d.blameCGU(s, u.Object)
}
