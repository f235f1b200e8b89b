package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// noPolicy finds a cluster that none of the policies was ever bound to.
func noPolicy(c cluster) *symptom {
	if !c.run.HasPolicies || slices.ContainsFunc(c.Policies, func(p *judge.Policy) bool { return p.WasBound }) {
		return nil
	}
	if len(c.run.Roots) == 0 {
		return cause(advice, c.Joined(), "Every policy is disabled or deleted, so the cluster was checked against nothing.").
			try("Set spec.disabled to false in the policies that the run is to test.")
	}
	unreached := c.run.unreached
	if len(unreached) == 0 {
		return cause(reference, c.Joined(), "No policy is bound to the cluster.").
			try("Give the group the labels that the placements select: snosim init FOLDER works them out.")
	}
	firstError := slices.IndexFunc(unreached, func(s *symptom) bool { return s.Severity == result.Error })
	blamed := *unreached[max(0, firstError)]
	blamed.Severity, blamed.comesLast = result.Error, false
	return blamed.effect(falseSuccess, "No policy reaches the cluster.")
}
