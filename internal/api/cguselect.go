package api

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/kube"
)

// AnyOf selects the clusters that one of its selectors does.
type AnyOf []labels.Selector

// Match reports whether one of the selectors takes the cluster.
func (selectors AnyOf) Match(cluster *kube.Object) bool {
	return slices.ContainsFunc(selectors, func(s labels.Selector) bool { return s.Matches(labels.Set(cluster.Labels)) })
}

// Selectors returns a CGU's selectors as TALM reads them.
func (s *CGUSpec) Selectors() (selectors AnyOf, err error) {
	for _, text := range s.ClusterSelector {
		key, value, _ := strings.Cut(text, "=") // a bare key wants the empty value
		if !strings.Contains(value, "=") {
			selectors = append(selectors, labels.SelectorFromValidatedSet(labels.Set{key: value}))
		}
	}
	for i := range s.ClusterLabelSelectors {
		selector, err := metav1.LabelSelectorAsSelector(&s.ClusterLabelSelectors[i])
		if err != nil {
			return nil, err
		}
		selectors = append(selectors, selector)
	}
	return selectors, nil
}
