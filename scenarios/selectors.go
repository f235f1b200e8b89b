package scenarios

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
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
