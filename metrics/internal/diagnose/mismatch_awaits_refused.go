package diagnose

import "github.com/snosim/snosim/internal/api"

// awaitsRefused finds a policy that waits for a generated object which the SNO refuses, or for the pool to get it.
func awaitsRefused(m mismatch) *symptom {
	c := m.policy.cluster
	inPool := m.Object.Kind == api.MachineConfigPool.Name && lacksSource(m.Mismatch)
	if !inPool && !m.awaits(c.Update.Object) {
		return nil
	}
	if s := c.generatedRefusal(); s != nil {
		return s.effect(unmet, "Policy %s is not met.", m.policy.Name)
	}
	return nil
}
