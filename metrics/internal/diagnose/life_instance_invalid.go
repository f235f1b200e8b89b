package diagnose

import "github.com/snosim/snosim/internal/api"

func instanceInvalid(c cluster) *symptom {
	instance := c.Instance
	if instance.Status != api.False {
		return nil
	}
	return cause(reference, instance.T, "The ClusterInstance fails at %s: %s.", instance.Condition, instance.Message).
		on(instance.Object, "").
		try("Mend what the message names, or create it.")
}
