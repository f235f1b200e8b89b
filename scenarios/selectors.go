package scenarios

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// selector is one way in which an object picks clusters. A list of names is a selector on the label "name".
type selector struct {
	path  fields.Path
	terms []metav1.LabelSelectorRequirement
}

const nameLabel = "name"

func byLabels(s *metav1.LabelSelector, path ...any) selector {
	found := selector{path: path}
	if s == nil {
		return found
	}
	for _, key := range kube.Keys(s.MatchLabels) {
		found.terms = append(found.terms, metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpIn, Values: []string{s.MatchLabels[key]}})
	}
	found.terms = append(found.terms, s.MatchExpressions...)
	return found
}

func byNames(names []string, path ...any) selector {
	return selector{path, []metav1.LabelSelectorRequirement{{Key: nameLabel, Operator: metav1.LabelSelectorOpIn, Values: names}}}
}

func (s selector) compile() labels.Selector {
	return api.Selector(&metav1.LabelSelector{MatchExpressions: s.terms})
}

// selectorsOf returns an object's alternatives.
func selectorsOf(m manifest.Manifest) (all []selector) {
	switch {
	case api.PlacementRule.Describes(m.APIVersion, m.Kind):
		spec := kube.As[api.RuleSpec](m.Spec)
		if len(spec.Clusters) == 0 {
			return []selector{byLabels(spec.ClusterSelector, "spec", "clusterSelector")}
		}
		var names []string
		for _, ref := range spec.Clusters {
			names = append(names, ref.Name)
		}
		return []selector{byNames(names, "spec", "clusters")}
	case api.Placement.Describes(m.APIVersion, m.Kind):
		for i, predicate := range kube.As[api.PlacementSpec](m.Spec).Predicates {
			all = append(all, byLabels(predicate.Required.LabelSelector, "spec", "predicates", i, "requiredClusterSelector", "labelSelector"))
		}
		if all == nil {
			return []selector{byLabels(nil, "spec")}
		}
	case api.ClusterSet.Describes(m.APIVersion, m.Kind):
		return []selector{byLabels(kube.As[api.ClusterSetSpec](m.Spec).Selector.LabelSelector, "spec", "clusterSelector", "labelSelector")}
	case api.CGU.Describes(m.APIVersion, m.Kind):
		return selectorsOfCGU(kube.As[api.CGUSpec](m.Spec))
	}
	return all
}

// selectorsOfCGU leaves out the clusters that it names: TALM itself refuses a name that no cluster has.
func selectorsOfCGU(spec *api.CGUSpec) (all []selector) {
	for i := range spec.ClusterLabelSelectors {
		all = append(all, byLabels(&spec.ClusterLabelSelectors[i], "spec", "clusterLabelSelectors", i))
	}
	for i, text := range spec.ClusterSelector {
		key, value, _ := strings.Cut(text, "=")
		all = append(all, byLabels(&metav1.LabelSelector{MatchLabels: map[string]string{key: value}}, "spec", "clusterSelector", i))
	}
	return all
}

// reviewSelectors tells of the terms that name a label which no cluster ever has. Where a placement picks no
// cluster at all the run says so, and only a slip is added here: a fleet is often a sample of the real one.
func (l *loader) reviewSelectors() {
	known := l.labelsInUse()
	for _, m := range l.hubObjects() {
		selectors := selectorsOf(m)
		idle := (m.Kind == api.PlacementRule.Name || m.Kind == api.Placement.Name) && !slices.ContainsFunc(selectors, l.picksAny)
		for _, s := range selectors {
			for _, term := range s.terms {
				l.reviewTerm(m, s.path, known.lacks(term), idle)
			}
		}
	}
}

func (l *loader) reviewTerm(m manifest.Manifest, path fields.Path, lacking []unmatched, idle bool) {
	for _, u := range lacking {
		r := remark{class: result.ClassReference, path: path, after: "."}
		switch {
		case u.meant != "":
			r.before, r.try = fmt.Sprintf("No cluster has the label %.200s, which is named in ", u.label), fmt.Sprintf("Did you mean %s?", u.meant)
		case idle:
			continue
		default:
			r.before = "A label that no cluster has is named in "
			r.try = fmt.Sprintf("The first is %.200s. If it is spelt rightly, add a group that has it.", u.label)
		}
		l.remark(m, r)
	}
}

// picksAny goes by the labels with which clusters arrive.
func (l *loader) picksAny(s selector) bool {
	compiled := s.compile()
	for i := range l.Members {
		if compiled.Matches(arriving{l.Members[i].Name, l.Members[i].Labels}) {
			return true
		}
	}
	return false
}

// unmatched is a label that no cluster has, and the one that it may be a slip of.
type unmatched struct{ label, meant string }

func (known labelsInUse) lacks(term metav1.LabelSelectorRequirement) (lacking []unmatched) {
	values, used := known[term.Key]
	switch {
	case isTemplated(term.Key) || strings.HasPrefix(term.Key, "feature.open-cluster-management.io/"):
		return nil
	case !used:
		return []unmatched{{term.Key, yamlfile.SlipOf(term.Key, kube.Keys(known))}}
	case values[anyValue]:
		return nil
	}
	for _, value := range term.Values {
		if values[value] || isTemplated(value) {
			continue
		}
		u := unmatched{label: term.Key + "=" + value}
		if meant := slipInLetters(value, values); meant != "" {
			u.meant = term.Key + "=" + meant
		}
		lacking = append(lacking, u)
	}
	return lacking
}

// slipInLetters takes no value for a slip of one with other digits, such as the next zone or version.
func slipInLetters(value string, values map[string]bool) string {
	const most = 100 // beyond that the values are the clusters' own, and each is near some other
	if len(values) > most || len(value) < 3 {
		return ""
	}
	digits := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), " ")
	}
	alike := slices.DeleteFunc(kube.Keys(values), func(other string) bool { return digits(other) != digits(value) })
	return yamlfile.SlipOf(value, alike)
}
