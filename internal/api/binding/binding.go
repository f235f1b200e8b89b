// Package binding follows PlacementBindings from root policies to placement decisions. The
// propagator acts on its answers, and the observer holds any propagator to them. Every question
// is answered from an index, because TALM adds a binding for each cluster and policy.
package binding

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// wide is the index value of a rule that lists too many clusters to index under each.
const wide, wideFrom = "*", 101

func decidedIndex(kind *kube.Kind) *kube.Index {
	return &kube.Index{Kind: kind, Values: func(o *kube.Object) []string {
		if decided := api.DecidedBy(o); len(decided) < wideFrom {
			return decided
		}
		return []string{wide}
	}}
}

func qualified(namespace, kind, name string) string { return namespace + "/" + kind + "/" + name }

var (
	byCluster   = [...]*kube.Index{decidedIndex(api.PlacementRule), decidedIndex(api.PlacementDecision)}
	byPlacement = &kube.Index{Kind: api.PlacementBinding, Values: func(o *kube.Object) []string {
		ref := Of(o).PlacementRef
		return []string{qualified(o.Namespace, ref.Kind, ref.Name)}
	}}
	bySubject = &kube.Index{Kind: api.PlacementBinding, Values: func(o *kube.Object) (values []string) {
		for _, subject := range Of(o).Subjects {
			values = append(values, qualified(o.Namespace, subject.Kind, subject.Name))
		}
		return values
	}}
	decisionsOf = &kube.Index{Kind: api.PlacementDecision, Values: func(o *kube.Object) []string {
		return []string{qualified(o.Namespace, api.Placement.Name, o.Labels[api.PlacementLabel])}
	}}
)

// Of returns a PlacementBinding's fields.
func Of(binding *kube.Object) *api.Binding { return kube.As[api.Binding](binding.Rest) }

// Decisions returns the PlacementDecisions of a Placement.
func Decisions(hub kube.Reader, placement kube.Key) []*kube.Object {
	return hub.Find(decisionsOf, qualified(placement.Namespace, api.Placement.Name, placement.Name))
}

// Selection is what the bindings say of one policy and one cluster.
type Selection struct {
	// Listed: some binding selects the cluster. Bound: one that is not restricted does.
	Listed, Bound bool
	// Override is the remediationAction that a selecting binding imposes.
	Override string
}

// Select looks at one policy and one cluster. It starts from the side with less to follow: a policy has a binding
// for each cluster that TALM is at, and a cluster a placement for each of its policies.
func Select(hub kube.Reader, root kube.Key, cluster string) Selection {
	deciders := 0
	for _, index := range byCluster {
		deciders += hub.Count(index, cluster) + hub.Count(index, wide)
	}
	if hub.Count(bySubject, qualified(root.Namespace, api.Policy.Name, root.Name)) <= deciders {
		return selectFromPolicy(hub, root, cluster)
	}
	return selectFromCluster(hub, root, cluster)
}

func selectFromPolicy(hub kube.Reader, root kube.Key, cluster string) (s Selection) {
	lists := func(decider *kube.Object) bool { return api.DecidedBy(decider).Has(cluster) }
	for _, route := range Routes(hub, root) {
		switch placement := Placement(hub, route.Binding); {
		case placement == nil:
		case placement.Kind == api.PlacementRule.Name && lists(placement),
			placement.Kind == api.Placement.Name && slices.ContainsFunc(Decisions(hub, placement.Key()), lists):
			s.add(Of(route.Binding))
		}
	}
	return s
}

func selectFromCluster(hub kube.Reader, root kube.Key, cluster string) (s Selection) {
	for _, index := range byCluster {
		for _, decider := range append(hub.Find(index, cluster), hub.Find(index, wide)...) {
			if decider.Namespace != root.Namespace || !api.DecidedBy(decider).Has(cluster) {
				continue
			}
			for _, o := range bindingsOf(hub, decider, true) {
				if b := Of(o); binds(hub, b, root) {
					s.add(b)
				}
			}
		}
	}
	return s
}

// add takes a binding that selects the cluster. The order of bindings does not show, even if they spell enforce differently.
func (s *Selection) add(b *api.Binding) {
	s.Listed = true
	s.Bound = s.Bound || b.SubFilter == ""
	if api.Enforces(b.Overrides.RemediationAction) {
		s.Override = max(s.Override, b.Overrides.RemediationAction)
	}
}

// bindingsOf returns the bindings that use a PlacementRule, a Placement or a PlacementDecision.
func bindingsOf(hub kube.Reader, o *kube.Object, ifPlacementExists bool) []*kube.Object {
	kind, name := o.Kind, o.Name
	if kind == api.PlacementDecision.Name {
		kind, name = api.Placement.Name, o.Labels[api.PlacementLabel]
		if ifPlacementExists && hub.Get(api.Placement, kube.Key{Namespace: o.Namespace, Name: name}) == nil {
			return nil
		}
	}
	return hub.Find(byPlacement, qualified(o.Namespace, kind, name))
}

func binds(hub kube.Reader, b *api.Binding, root kube.Key) bool {
	return slices.ContainsFunc(b.Subjects, func(subject api.Ref) bool {
		if subject.Kind != api.PolicySet.Name {
			return subject.Kind == api.Policy.Name && subject.Name == root.Name
		}
		set := setSpec(hub.Get(api.PolicySet, kube.Key{Namespace: root.Namespace, Name: subject.Name}))
		return slices.Contains(set.Policies, root.Name)
	})
}

// PolicyNames returns the policies that a binding names, itself or through sets. setNamed returns nil for a set that does not exist.
func PolicyNames(binding *kube.Object, setNamed func(string) *kube.Object) (names []string) {
	for _, subject := range Of(binding).Subjects {
		switch subject.Kind {
		case api.PolicySet.Name:
			names = append(names, setSpec(setNamed(subject.Name)).Policies...)
		case api.Policy.Name:
			names = append(names, subject.Name)
		}
	}
	return names
}

func setSpec(set *kube.Object) *api.PolicySetSpec {
	if set == nil {
		return &api.PolicySetSpec{}
	}
	return kube.As[api.PolicySetSpec](set.Spec)
}

// Route is one way in which a policy is bound.
type Route struct {
	Binding *kube.Object
	// Set is the PolicySet that it passes through, if any.
	Set string
}

// OfSet returns the bindings of a PolicySet.
func OfSet(hub kube.Reader, set kube.Key) []*kube.Object {
	return hub.Find(bySubject, qualified(set.Namespace, api.PolicySet.Name, set.Name))
}

// Routes returns every way in which a policy is bound.
func Routes(hub kube.Reader, root kube.Key) (routes []Route) {
	for _, b := range hub.Find(bySubject, qualified(root.Namespace, api.Policy.Name, root.Name)) {
		routes = append(routes, Route{Binding: b})
	}
	for _, set := range hub.List(api.PolicySet, root.Namespace) {
		if slices.Contains(setSpec(set).Policies, root.Name) {
			for _, b := range OfSet(hub, set.Key()) {
				routes = append(routes, Route{b, set.Name})
			}
		}
	}
	return routes
}

// Placement returns the PlacementRule or Placement that a binding names, or nil.
func Placement(hub kube.Reader, binding *kube.Object) *kube.Object {
	ref := Of(binding).PlacementRef
	for _, kind := range [...]*kube.Kind{api.PlacementRule, api.Placement} {
		if ref.Kind == kind.Name {
			return hub.Get(kind, kube.Key{Namespace: binding.Namespace, Name: ref.Name})
		}
	}
	return nil
}

// Decided calls visit for each cluster that a binding's placement lists, in no order.
func Decided(hub kube.Reader, binding *kube.Object, visit func(cluster string)) {
	deciders := []*kube.Object{Placement(hub, binding)}
	if ref := Of(binding).PlacementRef; ref.Kind == api.Placement.Name {
		deciders = Decisions(hub, kube.Key{Namespace: binding.Namespace, Name: ref.Name})
	}
	for _, decider := range deciders {
		for _, cluster := range api.DecidedBy(decider) {
			visit(cluster)
		}
	}
}

// Candidates returns, sorted, the clusters that any route of a policy lists.
func Candidates(hub kube.Reader, root kube.Key) []string {
	clusters := map[string]bool{}
	for _, route := range Routes(hub, root) {
		Decided(hub, route.Binding, func(cluster string) { clusters[cluster] = true })
	}
	return kube.Keys(clusters)
}
