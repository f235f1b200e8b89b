package diagnose

import "github.com/snosim/snosim/internal/history"

// behindPause finds a policy that waits for a paused pool to be updated.
func behindPause(m mismatch) *symptom {
	c := m.policy.cluster
	if c.Update.Stage != history.Paused || m.Object != c.Update.Object || !m.InStatus() {
		return nil
	}
	return c.pausedSymptom().effect(unmet, "Policy %s is not met.", m.policy.Name)
}
