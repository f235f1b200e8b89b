package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// noPolicy finds a cluster that none of the policies was ever bound to.
func noPolicy(c cluster) *symptom {
	disabled := func(p *judge.Policy) bool { return c.run.Defined[p.Name] != nil && c.run.Defined[p.Name].Disabled }
	wasInForce := func(p *judge.Policy) bool { return p.WasBound && !disabled(p) }
	if !c.NeedsPolicy() || slices.ContainsFunc(c.Policies, wasInForce) {
		return nil
	}
	if len(c.run.Roots) == 0 || slices.ContainsFunc(c.Policies, disabled) {
		return c.checkedAgainstNothing()
	}
	unreached := c.run.unreached
	if len(unreached) == 0 {
		return cause(reference, c.Joined(), "No policy is bound to the cluster.").
			try("Give its site or its group the labels that a placement selects.")
	}
	firstError := slices.IndexFunc(unreached, func(s *symptom) bool { return s.Severity == result.Error })
	blamed := *unreached[max(0, firstError)]
	blamed.Severity, blamed.comesLast = result.Error, false
	return blamed.effect(falseSuccess, "No policy reaches the cluster.")
}

// checkedAgainstNothing joins the finding of loading, if that has said already that all policies are disabled.
func (c cluster) checkedAgainstNothing() *symptom {
	for _, r := range c.run.Header.Remarks {
		if r.Error && r.Field == "spec.disabled" {
			return remarkSymptom(r)
		}
	}
	return cause(advice, c.Joined(), "Each of the cluster's policies is disabled or deleted, so it was checked against nothing.").
		try("Set spec.disabled to false in the policies that the run is to test.")
}
