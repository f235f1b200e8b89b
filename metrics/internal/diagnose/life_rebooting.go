package diagnose

import "github.com/snosim/snosim/internal/history"

// rebooting finds a cluster that is away because its node has not come back from a reboot.
func rebooting(c cluster) *symptom {
	if c.Update.Stage != history.Rebooting {
		return nil
	}
	return c.unavailable(c.rebootingSymptom())
}

func (c cluster) rebootingSymptom() *symptom {
	s := cause(liveness, c.Update.T, "The node had not come back from a reboot when the run ended.").
		seen("it began at %s", c.Update.T).
		try(laterDeadline)
	if last := len(c.Reboots) - 1; last >= 0 && c.Reboots[last].Causes != nil {
		s.seen("it was for %s", Objects(c.Reboots[last].Causes))
	}
	return s
}
