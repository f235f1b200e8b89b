package diagnose

import "github.com/snosim/snosim/internal/history"

func installRefused(c cluster) *symptom {
	refusal := c.refusal(func(r history.Refused) bool { return r.OnHub })
	if refusal == nil {
		return nil
	}
	return c.run.rejection(*refusal).effect(liveness, "The cluster was never installed.")
}
