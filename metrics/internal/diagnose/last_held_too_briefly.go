package diagnose

import "github.com/snosim/snosim/internal/result"

func heldTooBriefly(c cluster) *symptom {
	if state, _ := c.Assess(); state == result.Stalled {
		return nil
	}
	return cause(unexplained, c.Since, "The run ended before the cluster had stayed compliant for long enough.").try(laterDeadline)
}
