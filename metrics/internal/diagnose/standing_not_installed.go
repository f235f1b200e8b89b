package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// notInstalled finds the Subscriptions that come to nothing. A policy that does not check their status is met all the same.
func notInstalled(sc scope) (found []*symptom) {
	if sc.cluster == nil || sc.stuck && sc.cluster.BeforeRemoval() != nil {
		return nil
	}
	c := cluster{sc.cluster, sc.run}
	lasted := func(s *history.Subscription) bool { return !sc.run.CutShort() || sc.run.Now-s.Since >= unremarkable }
	for _, s := range c.subscriptions(lasted) {
		fault := s.unresolved()
		if !sc.stuck { // on a stuck cluster, the rest may only be waiting for what it is stuck on
			fault = cmp.Or(fault, s.ungrouped(), s.held(), s.waiting())
		}
		runsAsItCame := s.Given && s.Installed != "" && c.Wanting(s.Object) == nil
		if fault != nil && !runsAsItCame {
			found = append(found, fault)
		}
	}
	return found
}

// waiting warns of an install or an upgrade that somebody may yet see to.
func (s subscription) waiting() *symptom {
	if skipped := s.skipped(); skipped != nil {
		return s.at("spec.installPlanApproval", skipped)
	}
	var why string
	switch {
	case s.Installed != "" && s.Plan == api.RequiresApproval && !s.Pinned:
		return s.at("", cause(falseSuccess, s.Since, "The operator of %s stays at %s, and no policy says so: nobody approved its upgrade to %s.", s.Object, s.Installed, s.Pending).
			try("%s", s.howToApprove()).warning())
	case s.Installed != "":
		return nil
	case s.Plan == api.RequiresApproval:
		why = "nobody approved its InstallPlan"
	case s.Reason == api.ResolutionPrevented:
		why = "a catalog does not answer"
	default:
		return nil
	}
	return s.at("", cause(falseSuccess, s.Since, "The operator of %s was never installed, and no policy says so: %s.", s.Object, why).
		try("Have its policy check status.state: AtLatestKnown. TALM approves a plan only while that policy is not met.").warning())
}

func (s subscription) howToApprove() string {
	if s.ListsLater {
		return "Its OperatorPolicy lists a later version, and OLM goes there only through " + s.Pending + ". List each hop in versions, and check their spelling."
	}
	return "For TALM to approve it, have its policy check status.state: AtLatestKnown, and soak. An OperatorPolicy needs upgradeApproval: Automatic."
}
