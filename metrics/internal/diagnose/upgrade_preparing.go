package diagnose

import "github.com/snosim/snosim/internal/history"

// preparing finds a CGU that has not come past its pre-caching or its backup.
func preparing(c cluster) *symptom {
	held := c.heldBy()
	if held == nil || held.CGU.State != history.Waiting {
		return nil
	}
	job := map[string]string{history.PreCaching: "pre-caching", history.BackingUp: "backup"}[held.CGU.Reason]
	if job == "" {
		return nil
	}
	s := cause(liveness, held.CGU.T, "%s has not begun, because the %s of its clusters has not ended.", held.CGU.Object, job).
		seen("it has waited since %s", held.CGU.T).
		try("The slowest cluster holds all, and one that is not Available is waited for while the CGU is disabled. Enable it, or give the scenario a later deadline.")
	s.follows = true
	return c.run.blameCGU(s, held.CGU.Object)
}
