package sim

import (
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
)

// Without an Explain, a policy of that kind would stall with no field to show for it.
func TestEachTemplateKindHasAControllerThatExplains(t *testing.T) {
	t.Parallel()
	agents := snoAgents(operators.NewSet(nil))
	for _, row := range api.TemplateKinds {
		if !slices.ContainsFunc(agents, func(a reconcile.Agent) bool { return a.Name == row.Controller && a.Explain != nil }) {
			t.Errorf("%s: no agent of an SNO is named %q and has an Explain", row.Name, row.Controller)
		}
		if rechecks[row.Name] == nil {
			t.Errorf("%s has no recheck, so its word would be taken", row.Name)
		}
	}
}
