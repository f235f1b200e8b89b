package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
)

// pending quotes a policy that waits for something other than a Policy.
func pending(p policy) *symptom {
	if !p.isPending() {
		return nil
	}
	why := "a dependency is not met"
	for _, text := range p.Probe.Messages {
		if said := message.ParseCompliance(text); said.State == api.Pending {
			why = said.Detail
			break
		}
	}
	return p.blame(cause(ordering, p.since(), "Policy %s stays Pending: %s.", p.Name, why).
		try("Check that the dependency exists on the cluster, and can reach the state asked for."))
}
