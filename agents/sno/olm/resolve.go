package olm

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/kube"
)

// step is a bundle that a resolution chose for a Subscription.
type step struct {
	*catalog.Bundle
	subscription *subscription
	origin       api.Origin
	// offered is nil if the bundle is made up.
	offered *catalog.Package
	// replaces is nil for a first install.
	replaces *kube.Object
}

// id is how the resolver's messages name it.
func (s *step) id() string {
	source := s.subscription.source
	return source.Name + "/" + source.Namespace + "/" + s.origin.Channel + "/" + s.Name
}

// resolve makes the namespace's next InstallPlan, or tells every Subscription there why it cannot.
func (n *namespace) resolve() (time.Duration, error) {
	subscriptions := slices.DeleteFunc(slices.Clone(n.subscriptions), n.isBare)
	if !slices.ContainsFunc(subscriptions, (*subscription).isOpen) {
		return 0, nil
	}
	for _, source := range n.catalogs {
		switch state := api.CatalogState(source); {
		case state == unreachable:
			const cause = "failed to list bundles: rpc error: code = Unavailable desc = connection error"
			n.fail(subscriptions, api.ResolutionPrevented, fmt.Sprintf("error using catalogsource %s: %s", source.Key(), cause))
			return 0, nil
		case state != api.CatalogReady && serves(source):
			return 0, nil
		}
	}
	steps, objection := n.solve(subscriptions)
	if objection != "" {
		n.fail(subscriptions, api.Unsatisfiable, "constraints not satisfiable: "+objection)
		return 0, nil
	}
	for _, s := range subscriptions {
		s.status.Conditions = s.status.Conditions.Without(api.ResolutionFailed)
	}
	fresh := slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return s.subscription.status.CurrentCSV == s.Name })
	if len(fresh) == 0 {
		return 0, nil
	}
	if !slices.ContainsFunc(fresh, (*step).isRedirected) {
		if left := n.Wait(kube.Key{Name: n.name}, "resolve", n.resolvingTakes(fresh[0])); left > 0 {
			return left, nil
		}
	}
	for _, s := range fresh {
		n.disclose(s)
	}
	return 0, n.propose(steps, fresh)
}

// isOpen reports whether it gives a reason to resolve. One that waits for its plan gives none, even with a newer catalog.
func (s *subscription) isOpen() bool {
	return s.status.State != api.UpgradePending || s.status.InstallPlanRef.Name == ""
}

// isRedirected reports whether the step follows from a new channel or source. OLM hears of that edit at once,
// where it learns of a new index only later.
func (s *step) isRedirected() bool {
	if s.replaces == nil {
		return false
	}
	before := api.OriginOf(s.replaces)
	return before.Source != s.origin.Source || before.Channel != s.origin.Channel
}

func (n *namespace) resolvingTakes(first *step) time.Duration {
	takes := n.Takes(timing.InstallPlan, "resolve", first.subscription.Name)
	if first.replaces != nil && api.OriginOf(first.replaces).Image != first.origin.Image {
		takes += n.Takes(timing.Catalog, first.subscription.source.Name) // its pod is replaced, while it stays READY
	}
	return takes
}

// fail leaves each state alone, so a policy on the state can stay Compliant.
func (n *namespace) fail(subscriptions []*subscription, reason, message string) {
	for _, s := range subscriptions {
		s.status.Conditions = s.status.Conditions.Set(n.Now(), api.ResolutionFailed, api.True, reason, message)
	}
}

// solve returns what each Subscription would install next, or the first set of constraints that cannot hold together.
func (n *namespace) solve(subscriptions []*subscription) (steps []*step, objection string) {
	for _, s := range subscriptions {
		next, lack := n.choose(s)
		if lack != "" {
			return nil, fmt.Sprintf("%s, subscription %s exists", lack, s.Name)
		}
		if next == nil {
			continue
		}
		objection = n.clash(next, steps)
		if objection != "" {
			return nil, objection
		}
		steps = append(steps, next)
	}
	return steps, ""
}

// clash objects to a second operator from one package.
func (n *namespace) clash(next *step, chosen []*step) string {
	s := next.subscription
	beside := func(id string, why string) string {
		return strings.Join([]string{
			fmt.Sprintf("subscription %s exists", s.Name), fmt.Sprintf("subscription %s requires %s", s.Name, next.id()),
			fmt.Sprintf("%s and %s originate from package %s", next.id(), id, next.Package), why,
		}, ", ")
	}
	for _, other := range chosen {
		if other.Package == next.Package && other.id() != next.id() {
			return beside(other.id(), fmt.Sprintf("subscription %s exists", other.subscription.Name))
		}
	}
	if next.replaces != nil {
		return ""
	}
	for _, csv := range n.API.List(api.CSV, n.name) {
		if api.PackageOf(csv) != next.Package {
			continue
		}
		why := fmt.Sprintf("clusterserviceversion %s exists and is not referenced by a subscription", csv.Name)
		for _, other := range n.subscriptions {
			if other.status.InstalledCSV == csv.Name {
				why = fmt.Sprintf("subscription %s exists", other.Name)
			}
		}
		return beside("@existing/"+n.name+"//"+csv.Name, why)
	}
	return ""
}
