package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cguOutlasted finds a CGU that was still moving when its time ran out.
func cguOutlasted(r rollout) *symptom {
	passed := slices.Index(r.CGU.Order, r.CGU.Policy)
	if r.CGU.State != history.TimedOut || r.Start == judge.Unset || passed < 1 || !r.merelyUnmet() {
		return nil
	}
	took, atLast := r.CGU.T-r.Start, r.CGU.T-r.Reached
	if atLast > took/4 {
		return nil
	}
	return r.blame(cause(liveness, r.CGU.T, "%s ran out of time while it was still moving through its %d policies.", r.run.nameOfCGU(r.CGU.Object), len(r.CGU.Order)).
		seen("it passed %d of them in %s, and had been at %s for %s", passed, r.Reached-r.Start, r.CGU.Policy, atLast).
		try("TALM takes one policy at a time: merge policies, or use a CGU with a longer timeout."))
}
