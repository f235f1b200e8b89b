package sim

import (
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/input/access"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim/internal/fault"
)

// What the run follows comes from the agents' watches, and what it asks leave for from a list.
func TestThePermissionCheckCoversEveryWatch(t *testing.T) {
	t.Parallel()
	scenario, err := scenarios.Load("load-270", scenarios.Options{Clusters: 1, Policies: []string{}, Set: []string{"footprint=full"}})
	testkit.Check(t, err)
	r := &run{Plan: plan.Open(scenario.Plan), clock: &clock.Stepped{}, hub: &hub{}}
	served := access.Known(r.Plan)
	needs := access.Needs(r.Plan, served)
	onHub := watchedBy(r.newSite(fault.Hub), r.hubAgents()...).own
	fromSNOs := watchedBy(r.newSite(""), snoAgents(r.Rules)...).onHub
	for _, scope := range append(hubScopes(served, onHub, true), snoScopes(fromSNOs, "sno1")...) {
		need := access.Need{Group: scope.Kind.Group, Resource: scope.Kind.Plural, Verb: "watch"}
		if !slices.Contains(needs, need) {
			t.Errorf("nothing asks for %s", need)
		}
	}
}
