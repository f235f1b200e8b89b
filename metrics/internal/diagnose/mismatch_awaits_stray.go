package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// awaitsStray finds a policy that waits for the node's pool to get what went to another, or to none.
func awaitsStray(m mismatch) *symptom {
	c := m.policy.cluster
	for _, stray := range c.Strays {
		if slices.ContainsFunc(stray.Makes, m.awaits) {
			return c.straySymptom(stray).effect(unmet, "Policy %s is not met.", m.policy.Name)
		}
	}
	return nil
}

// awaits reports whether the mismatch is the want of a MachineConfig, on the cluster or among a pool's sources.
func (m mismatch) awaits(config history.Ref) bool {
	if m.Object.Kind != api.MachineConfigPool.Name {
		return m.Problem == history.Missing && m.Object == config
	}
	return strings.Contains(m.Wanted, `"`+config.Name+`"`) || strings.Contains(m.Field, "="+config.Name+"]")
}
