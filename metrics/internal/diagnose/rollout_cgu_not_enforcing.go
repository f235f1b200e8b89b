package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cguNotEnforcing finds a CGU at a policy that never turned to enforce on the SNO.
func cguNotEnforcing(r rollout) *symptom {
	p := r.Policy(r.CGU.Policy)
	if p == nil || !p.Probe.OnlyInformed || p.Compliant() || !r.merelyUnmet() {
		return nil
	}
	arrivedCopy := func(other *judge.Policy) bool {
		return other != p && r.Original(other.Name) == p.Name && other.Changed[history.AtSpoke] > 0
	}
	if slices.ContainsFunc(r.Policies, arrivedCopy) {
		return nil
	}
	s := cause(staleStatus, r.Reached, "%s came to policy %s, and its enforcing never reached the SNO.", r.run.nameOfCGU(r.CGU.Object), p.Name).
		on(r.CGU.Object, "status").
		seen("it came to the policy at %s, and the SNO's Policy has only ever informed", r.Reached).
		try("TALM enforces through a placement and a binding of its own. Follow them: the placement controller, the propagator, then spec sync.")
	return r.run.from(s, p.Name, history.Ref{})
}
