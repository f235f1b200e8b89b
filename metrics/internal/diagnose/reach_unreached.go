package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// deadEnd is where the routes of some policies break.
type deadEnd struct {
	// why is the end of a sentence about them.
	why      *symptom
	link     history.Ref
	policies []string
	// near: its selector is one slip from the clusters' labels.
	near bool
}

// unreached finds the policies that were never bound, although there were clusters to bind.
// Each broken link is an error. The selectors that match nothing are one warning.
func unreached(hub scope) (found []*symptom) {
	run := hub.run
	if !run.AnyManaged() {
		return nil
	}
	var unmatched []*deadEnd
	for _, end := range run.deadEnds() {
		if end.why.Severity == result.Error {
			found = append(found, run.tellDeadEnd(end))
		} else {
			unmatched = append(unmatched, end)
		}
	}
	if unmatched != nil {
		found = append(found, run.foldUnmatched(unmatched))
	}
	return found
}

func (d *diagnosis) deadEnds() (ends []*deadEnd) {
	for _, reach := range d.Reaches {
		definition := d.Defined[reach.Policy]
		if reach.Bindings > 0 || definition != nil && definition.Disabled {
			continue
		}
		end := brokenLink(reach.Routes)
		at := slices.IndexFunc(ends, func(other *deadEnd) bool { return other.why.Message == end.why.Message && other.link == end.link })
		if at < 0 || end.link.Kind == "" {
			at, ends = len(ends), append(ends, end)
		}
		ends[at].policies = append(ends[at].policies, reach.Policy)
	}
	return ends
}

func (d *diagnosis) tellDeadEnd(end *deadEnd) *symptom {
	s := *end.why
	s.Message = reachNoCluster(end.policies) + ": " + s.Message
	return d.from(s.on(end.link, ""), end.policies[0], end.link)
}

// foldUnmatched tells of one selector, a likely slip if there is one, and lists them all.
func (d *diagnosis) foldUnmatched(ends []*deadEnd) *symptom {
	first := ends[max(0, slices.IndexFunc(ends, func(end *deadEnd) bool { return end.near }))]
	s := d.tellDeadEnd(first)
	s.comesLast = true
	if len(ends) == 1 {
		return s
	}
	var all []string
	for _, end := range ends {
		all = append(all, end.policies...)
		s.seen("%s: %s", strings.Join(end.policies, ", "), end.why.Message)
	}
	s.Message = fmt.Sprintf("%s, as %d placements select none. %s", reachNoCluster(all), len(ends), first.why.Message)
	return s
}

func reachNoCluster(policies []string) string {
	const mostNamed = 3
	switch {
	case len(policies) == 1:
		return "Policy " + policies[0] + " reaches no cluster"
	case len(policies) > mostNamed:
		return fmt.Sprintf("Each of %d policies (%s and more) reaches no cluster", len(policies), strings.Join(policies[:mostNamed], ", "))
	}
	return fmt.Sprintf("Each of %d policies (%s) reaches no cluster", len(policies), strings.Join(policies, ", "))
}

// brokenLink follows a policy's routes to where they break. A dangling name is an error; a selector
// that matches nothing may be meant for other sites.
func brokenLink(routes []history.Route) *deadEnd {
	if len(routes) == 0 {
		return &deadEnd{why: cause(reference, 0, "no PlacementBinding in its namespace names it.").try("Check the subjects of your PlacementBindings.")}
	}
	if !slices.ContainsFunc(routes, func(r history.Route) bool { return !r.Restricted }) {
		why := cause(reference, 0, "%s has subFilter: restricted, which binds no cluster by itself, and no other binding names it.", routes[0].Binding).
			try("Drop the subFilter, or add a binding without one.")
		return &deadEnd{why: why, link: routes[0].Binding}
	}
	routes = slices.DeleteFunc(slices.Clone(routes), func(r history.Route) bool { return r.Restricted })
	for _, route := range routes {
		if end := danglingRoute(route); end != nil {
			return end
		}
	}
	route := routes[len(routes)-1]
	if at := slices.IndexFunc(routes, func(r history.Route) bool { return r.Near != "" }); at >= 0 {
		route = routes[at]
		why := cause(reference, 0, "%s selects none of them (it asks for %s, and they have %s).", route.Placement, route.Selector, route.Near).
			try("If it is meant for this fleet, spell the label alike in both.")
		return &deadEnd{why: why.warning(), link: route.Placement, near: true}
	}
	why := cause(reference, 0, "%s selects none of them (it asks for %s).", route.Placement, route.Selector).
		try("If it is meant for this fleet, mend it, or give a site or a group the labels that it asks for.")
	return &deadEnd{why: why.warning(), link: route.Placement}
}

func danglingRoute(route history.Route) *deadEnd {
	end := &deadEnd{link: route.Placement}
	switch {
	case route.Missing:
		end.link = route.Binding
		end.why = cause(reference, 0, "%s names the %s %s, which does not exist.", route.Binding, route.Placement.Kind, route.Placement.Name).
			try("Create it, or mend placementRef.")
	case route.Misconfigured != "":
		end.why = misconfiguration(route)
	case route.Reason == api.NoSetBindings:
		end.why = cause(reference, 0, "%s has no ManagedClusterSetBinding in its namespace.", route.Placement).
			try("Add a ManagedClusterSetBinding for the set global to its namespace.")
	case route.Reason == api.NoIntersection:
		end.why = cause(reference, 0, "%s names no cluster set that is bound to its namespace.", route.Placement).
			try("Mend its clusterSets, or add a ManagedClusterSetBinding for one of them to its namespace.")
	case route.Reason == api.AllSetsEmpty:
		end.why = cause(reference, 0, "%s may choose only from cluster sets that hold none of them.", route.Placement).warning().
			try("If it is meant for this fleet, give the group the label cluster.open-cluster-management.io/clusterset.")
	default:
		return nil
	}
	return end
}
