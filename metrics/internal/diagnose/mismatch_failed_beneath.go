package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// support says that what a policy checks in one kind depends on the health of others.
type support struct {
	kind string
	// checks tells the mismatches that do.
	checks func(history.Mismatch) bool
	on     []string
}

var makeMachineConfigs = []string{"PerformanceProfile", "Profile", "KubeletConfig", "ContainerRuntimeConfig"}

var supports = []support{
	{api.MachineConfigPool.Name, lacksSource, makeMachineConfigs},
	{api.MachineConfig.Name, lacksGenerated, makeMachineConfigs},
}

// generatedNames are parts of the names of MachineConfigs that controllers make.
var generatedNames = []string{"50-performance-", "50-nto-", "-generated-"}

func namesGenerated(text string) bool {
	return slices.ContainsFunc(generatedNames, func(part string) bool { return strings.Contains(text, part) })
}

func lacksSource(m history.Mismatch) bool {
	return strings.Contains(m.Field, "configuration") && namesGenerated(m.Field+m.Wanted)
}

func lacksGenerated(m history.Mismatch) bool {
	return m.Problem == history.Missing && namesGenerated(m.Object.Name)
}

// failedBeneath follows a mismatch down to an object that ended unhealthy: its own, or one that it depends on.
func failedBeneath(m mismatch) *symptom {
	c := m.policy.cluster
	found := c.UnhealthyAs(m.Object)
	if found == nil || !m.InStatus() {
		found = m.unhealthySupport()
	}
	if found == nil {
		return nil
	}
	return c.unhealthySymptom(found).effect(unmet, "Policy %s is not met.", m.policy.Name)
}

func (m mismatch) unhealthySupport() *history.Unhealthy {
	for _, s := range supports {
		if s.kind != m.Object.Kind || !s.checks(m.Mismatch) {
			continue
		}
		for _, u := range m.policy.cluster.Unhealthy {
			if slices.Contains(s.on, u.Object.Kind) && !awaitsProfile(m.policy.cluster.Cluster, u) {
				return u
			}
		}
	}
	return nil
}
