package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// planUnapproved says why nobody approves the InstallPlan that a mismatch waits for.
func planUnapproved(m mismatch) *symptom {
	p := m.policy
	if m.Problem == history.NotServed || p.root.TALM.Templated != "" { // those are told of by their providers, and by the template
		return nil
	}
	return m.throughOperators(func(s subscription) *symptom {
		if s.Plan != api.RequiresApproval {
			return nil
		}
		if skipped := s.skipped(); skipped != nil {
			return s.at("spec.installPlanApproval", skipped)
		}
		found := p.whyUnapproved(s)
		if found == nil {
			return nil
		}
		return s.at("spec.installPlanApproval", found.seen("it has waited for %s since %s", s.Pending, s.Since))
	})
}

// whyUnapproved returns nil where a CGU is at the policy, and should have approved.
func (p policy) whyUnapproved(s subscription) *symptom {
	manual := s.neighbour(func(other *history.Subscription) bool { return other.Manual })
	isAtIt := func(e *judge.Episode) bool { return e.CGU.Policy == p.Name && e.CGU.State != history.Complete }
	switch {
	case !s.Manual && manual.Manual:
		return cause(liveness, s.Since, "%s waits for an approval that nobody gives: one InstallPlan covers its namespace, and %s there is Manual.", s.Object, manual.Object).
			try("Give each operator a namespace of its own, or the same installPlanApproval.")
	case p.root.Enforced:
		return cause(liveness, s.Since, "The InstallPlan of %s stays RequiresApproval: it is Manual, and policy %s enforces by itself, so TALM passes it by and approves nothing for it.", s.Object, p.Name).
			try("Set installPlanApproval to Automatic, or make the policy inform and give it a wave.")
	case s.Installed == "" || p.cluster.AnyRollout(isAtIt):
		return nil
	}
	return cause(liveness, s.Since, "%s has an upgrade from %s to %s that nobody approves: it is Manual, and no CGU is at policy %s any more.", s.Object, s.Installed, s.Pending, p.Name).
		try("Each hop needs an approval, and TALM moves on at the first AtLatestKnown. Run another CGU, or hold TALM at the policy with the annotation ran.openshift.io/soak-seconds.")
}
