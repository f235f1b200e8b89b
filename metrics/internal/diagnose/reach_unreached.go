package diagnose

import (
	"fmt"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// unreached finds the policies that were never bound, although there were clusters to bind.
func unreached(hub scope) (found []*symptom) {
	run := hub.run
	if !run.AnyManaged() {
		return nil
	}
	for _, reach := range run.Reaches {
		definition := run.Defined[reach.Policy]
		if reach.Bindings > 0 || definition != nil && definition.Disabled {
			continue
		}
		s, link := brokenLink(reach.Routes)
		s.Message = fmt.Sprintf("Policy %s reaches no cluster: %s", reach.Policy, s.Message)
		found = append(found, run.from(s.on(link, ""), reach.Policy, link))
	}
	return found
}

// brokenLink follows a policy's routes to where they break. A dangling name is an error; a selector
// that matches nothing may be meant for other sites.
func brokenLink(routes []history.Route) (*symptom, history.Ref) {
	if len(routes) == 0 {
		return cause(reference, 0, "no PlacementBinding in its namespace names it.").try("Check the subjects of your PlacementBindings."), history.Ref{}
	}
	for _, route := range routes {
		switch {
		case route.Missing:
			return cause(reference, 0, "%s names the %s %s, which does not exist.", route.Binding, route.Placement.Kind, route.Placement.Name).
				try("Create it, or mend placementRef."), route.Binding
		case route.Reason == api.NoSetBindings:
			return cause(reference, 0, "%s has no ManagedClusterSetBinding in its namespace.", route.Placement).
				try("Add a ManagedClusterSetBinding for the set global to its namespace."), route.Placement
		}
	}
	last := routes[len(routes)-1]
	return cause(reference, 0, "%s selects none of them (it asks for %s).", last.Placement, last.Selector).warning().
		try("If it is meant for this fleet, give the group these labels: snosim init FOLDER works them out."), last.Placement
}
