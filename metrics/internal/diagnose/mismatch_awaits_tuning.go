package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/history"
)

// awaitsTuning finds a policy that waits for what an ignored Tuned would make: a MachineConfig, or the node's Profile.
func awaitsTuning(m mismatch) *symptom {
	c := m.policy.cluster
	for _, ignored := range c.Ignored {
		lacked := ignored.Why != history.Duplicated && slices.ContainsFunc(ignored.Profiles, m.awaitsOnNode)
		if !lacked && !slices.ContainsFunc(ignored.Makes, m.awaits) {
			continue
		}
		if s := c.tuningSymptom(ignored); s != nil {
			return s.effect(unmet, "Policy %s is not met.", m.policy.Name)
		}
	}
	return nil
}

func (m mismatch) awaitsOnNode(profile string) bool {
	return m.Object.Kind == tuned.Profile.Name && strings.HasSuffix(m.Field, "tunedProfile") && strings.Trim(m.Wanted, `"`) == profile
}
