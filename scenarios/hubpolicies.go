package scenarios

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// hubCluster is the name under which a default hub manages itself, and a label that only it has.
const hubCluster = "local-cluster"

var hubLabels = labels.Set{hubCluster: "true", nameLabel: hubCluster, "vendor": "OpenShift"}

// singlesOutHub reports whether a selector asks for the hub by its name or its label.
func (s selector) singlesOutHub() bool {
	return slices.ContainsFunc(s.terms, func(term metav1.LabelSelectorRequirement) bool {
		wanted := term.Operator == metav1.LabelSelectorOpIn && slices.Contains(term.Values, hubLabels[term.Key])
		return wanted && term.Key == nameLabel || term.Key == hubCluster && (wanted || term.Operator == metav1.LabelSelectorOpExists)
	})
}

func (s selector) matchesHub() bool { return s.compile().Matches(hubLabels) }

// reviewHubPolicies tells of the policies that a real hub would place on itself. A group that has the hub's label stands in for it.
func (l *loader) reviewHubPolicies() {
	if l.picksAny(byLabels(&metav1.LabelSelector{MatchLabels: map[string]string{hubCluster: "true"}})) || l.memberNames().Has(hubCluster) {
		return
	}
	all := l.hubObjects()
	byRef := indexByRef(all)
	for _, m := range all {
		if !api.PlacementBinding.Describes(m.APIVersion, m.Kind) {
			continue
		}
		b := binding.Of(m.Object)
		placement, exists := byRef[history.Ref{Kind: b.PlacementRef.Kind, Namespace: m.Namespace, Name: b.PlacementRef.Name}]
		if !exists {
			continue
		}
		selectors := selectorsOf(placement)
		for _, policy := range enabledSubjects(m, byRef) {
			if slices.ContainsFunc(selectors, selector.singlesOutHub) {
				l.remark(policy, remark{
					class: result.ClassUnmodelled, fails: true, try: "Test the hub's own policies on a real hub. To test the rest here, leave them out.",
					before: "The hub's own cluster, local-cluster, is not modelled, so what is placed on it did not run there: ", after: ".",
				})
			} else if slices.ContainsFunc(selectors, selector.matchesHub) {
				l.supply(policy, "The hub does not manage itself here. A default hub does, as local-cluster, whose labels match the placement of ", ".")
			}
		}
	}
}

func enabledSubjects(m manifest.Manifest, byRef map[history.Ref]manifest.Manifest) (policies []manifest.Manifest) {
	var names []string
	for _, subject := range binding.Of(m.Object).Subjects {
		if subject.Kind == api.Policy.Name {
			names = append(names, subject.Name)
		} else if set, exists := byRef[history.Ref{Kind: subject.Kind, Namespace: m.Namespace, Name: subject.Name}]; exists {
			names = append(names, kube.As[api.PolicySetSpec](set.Spec).Policies...)
		}
	}
	for _, name := range names {
		policy, exists := byRef[history.Ref{Kind: api.Policy.Name, Namespace: m.Namespace, Name: name}]
		if exists && !kube.As[api.PolicySpec](policy.Spec).Disabled {
			policies = append(policies, policy)
		}
	}
	return policies
}

// indexByRef keeps the last of several objects of one name.
func indexByRef(all []manifest.Manifest) map[history.Ref]manifest.Manifest {
	byRef := map[history.Ref]manifest.Manifest{}
	for _, m := range all {
		byRef[m.Ref()] = m
	}
	return byRef
}
