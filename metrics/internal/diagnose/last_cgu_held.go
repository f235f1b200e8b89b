package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// talmPatience is well over the longest that TALM takes to look at a CGU again.
const talmPatience = 15 * judge.Minute

// cguHeld explains an unfinished CGU that no policy holds up at the end.
func cguHeld(c cluster) *symptom {
	held := c.heldBy()
	if held == nil {
		return nil
	}
	cgu, name := held.CGU, c.run.nameOfCGU(held.CGU.Object)
	if cgu.State == history.Created {
		return c.run.untouched(cgu)
	}
	metAt := cgu.T
	if p := c.Policy(cgu.Policy); p != nil {
		metAt = p.Changed[history.AtRoot]
	}
	var s *symptom
	switch root := c.run.Roots[cgu.Policy]; {
	case root != nil && root.TALM.Soak > 0 && metAt+root.TALM.Soak > c.endOf(cgu):
		s = cause(liveness, cgu.T, "%s did not get past policy %s, whose soak-seconds hold it for %s.", name, cgu.Policy, root.TALM.Soak).
			seen("the policy has been Compliant since %s", metAt).
			try("Shorten the soak, or give the CGU and the scenario more time.")
	case cgu.State == history.TimedOut && metAt > cgu.T:
		s = cause(liveness, cgu.T, "%s timed out at policy %s, which turned Compliant only afterwards.", name, cgu.Policy).
			seen("it timed out at %s, and the root's entry changed at %s", cgu.T, metAt).
			try("A CGU that timed out is not tried again: delete it, and make another with a longer timeout.")
	case cgu.State == history.TimedOut:
		s = cause(liveness, cgu.T, "%s timed out before TALM saw that the cluster was through.", name).
			try("A CGU that timed out is not tried again: delete it, and make another with a longer timeout.")
	case c.run.Now-max(metAt, cgu.T) < talmPatience:
		s = cause(liveness, cgu.T, "%s was still under way when the run ended.", name).try(laterDeadline)
	default:
		s = cause(liveness, cgu.T, "%s did not get through, although no policy holds it up now.", name).
			seen("it has not moved since %s, and its policy has been Compliant since %s", cgu.T, metAt).
			try("Check that TALM runs.")
	}
	if c.Flaps() > 0 {
		s.seen("lapses of the cluster's Available: %d", c.Flaps())
	}
	return s.on(cgu.Object, "status")
}

// endOf returns when a CGU timed out on the cluster, or else when the run ended.
func (c cluster) endOf(cgu history.CGU) history.Time {
	if cgu.State == history.TimedOut {
		return cgu.T
	}
	return c.run.Now
}

// untouched is for a CGU to which TALM has written no status.
func (d *diagnosis) untouched(cgu history.CGU) *symptom {
	s := cause(liveness, cgu.T, "%s has had no status from TALM since it was made.", d.nameOfCGU(cgu.Object)).
		seen("it was made at %s", cgu.T).
		try("Check that TALM runs.")
	if d.Now-cgu.T < talmPatience && !d.Header.NoTALM {
		s.try(laterDeadline)
	}
	return d.blameCGU(s, cgu.Object)
}
