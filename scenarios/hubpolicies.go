package scenarios

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/stockhub"
	"github.com/snosim/snosim/internal/result"
)

// addHub completes advice to let the hub manage itself.
const addHub = "add {name: local-cluster, install: hub} to the fleet"

var hubLabels = labels.Set(api.LocalClusterLabels())

// singlesOutHub reports whether a selector asks for the hub by its name or its label.
func (s selector) singlesOutHub() bool {
	return slices.ContainsFunc(s.terms, func(term metav1.LabelSelectorRequirement) bool {
		wanted := term.Operator == metav1.LabelSelectorOpIn && slices.Contains(term.Values, hubLabels[term.Key])
		return wanted && term.Key == nameLabel || term.Key == api.LocalCluster && (wanted || term.Operator == metav1.LabelSelectorOpExists)
	})
}

func (s selector) matchesHub() bool { return s.compile().Matches(hubLabels) }

// placed is an enabled policy, with the alternatives of all the placements that it is bound to.
type placed struct {
	manifest.Manifest
	selectors []selector
}

// placedPolicies returns the policies that a binding ties to a placement, in the order of their bindings.
func (l *loader) placedPolicies() (policies []*placed) {
	var all []manifest.Manifest
	for _, o := range stockhub.GlobalPlacement() {
		all = append(all, manifest.Manifest{Object: o})
	}
	all = append(all, l.hubObjects()...)
	byRef, known := indexByRef(all), map[history.Ref]*placed{}
	for _, m := range all {
		if !api.PlacementBinding.Describes(m.APIVersion, m.Kind) {
			continue
		}
		b := binding.Of(m.Object)
		placement, exists := byRef[history.Ref{Kind: b.PlacementRef.Kind, Namespace: m.Namespace, Name: b.PlacementRef.Name}]
		if !exists {
			continue
		}
		for _, policy := range manifest.EnabledPolicies(m.Object, m.Namespace, byRef) {
			p := known[policy.Ref()]
			if p == nil {
				p = &placed{Manifest: policy}
				known[policy.Ref()] = p
				policies = append(policies, p)
			}
			p.selectors = append(p.selectors, selectorsOf(placement)...)
		}
	}
	return policies
}

// reviewHubPolicies tells of the policies that a real hub would place on itself, if this one does not manage itself.
// A group that has the hub's label stands in for it.
func (l *loader) reviewHubPolicies() {
	if l.hubMember() != nil {
		l.reviewLocalCluster()
		return
	}
	if l.picksAny(byLabels(&metav1.LabelSelector{MatchLabels: map[string]string{api.LocalCluster: "true"}})) || l.memberNames().Has(api.LocalCluster) {
		return
	}
	for _, policy := range l.placedPolicies() {
		if slices.ContainsFunc(policy.selectors, selector.singlesOutHub) {
			l.remark(policy.Manifest, remark{
				class: result.ClassUnmodelled, fails: true, try: sentence(addHub),
				before: "The fleet lacks the hub's own cluster, local-cluster, so what is placed on it did not run there: ", after: ".",
			})
		} else if slices.ContainsFunc(policy.selectors, selector.matchesHub) {
			l.supply(policy.Manifest, "The hub does not manage itself here. A default hub does, as local-cluster, whose labels match the placement of ",
				". To test that too, "+addHub+".")
		}
	}
}

// indexByRef keeps the last of several objects of one name.
func indexByRef(all []manifest.Manifest) map[history.Ref]manifest.Manifest {
	byRef := map[history.Ref]manifest.Manifest{}
	for _, m := range all {
		byRef[m.Ref()] = m
	}
	return byRef
}
