package diagnose

import "github.com/snosim/snosim/internal/history"

// misconfigured finds a broken Placement of a policy that reached clusters all the same: by another, or before it broke.
func misconfigured(hub scope) (found []*symptom) {
	for _, reach := range hub.run.Reaches {
		for _, route := range reach.Routes {
			if reach.Bindings > 0 && route.Misconfigured != "" {
				found = append(found, hub.run.from(misconfiguration(route).on(route.Placement, ""), reach.Policy, route.Placement))
			}
		}
	}
	return found
}

func misconfiguration(route history.Route) *symptom {
	return cause(rejected, 0, "%s is misconfigured: %.400s", route.Placement, route.Misconfigured).try("Mend what its condition names.")
}
