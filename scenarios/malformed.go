package scenarios

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewMalformed tells of the selectors that no fleet could meet, and that a hub takes without a word.
// Those of a Placement, and a CGU's clusterLabelSelectors, are left to the run: their own conditions say so.
func (l *loader) reviewMalformed() {
	for _, m := range append(l.hubObjects(), l.hubPatches()...) {
		switch {
		case api.PlacementRule.Describes(m.APIVersion, m.Kind):
			spec := kube.As[api.RuleSpec](m.Spec)
			if len(spec.Clusters) == 0 {
				l.reviewWellFormed(m, spec.ClusterSelector, "spec", "clusterSelector")
			}
		case api.ClusterSet.Describes(m.APIVersion, m.Kind):
			selector := kube.As[api.ClusterSetSpec](m.Spec).Selector
			if selector.Type == "LabelSelector" {
				l.reviewWellFormed(m, selector.LabelSelector, "spec", "clusterSelector", "labelSelector")
			}
		case api.CGU.Describes(m.APIVersion, m.Kind):
			for i, text := range kube.As[api.CGUSpec](m.Spec).ClusterSelector {
				if strings.Count(text, "=") > 1 || strings.ContainsAny(text, "!, ") {
					l.remarkMalformed(m, fields.Path{"spec", "clusterSelector", i}, fmt.Sprintf("%.100q is not one label", text), "Write it as KEY=VALUE, or use clusterLabelSelectors.")
				}
			}
		}
	}
}

func (l *loader) reviewWellFormed(m manifest.Manifest, s *metav1.LabelSelector, path ...any) {
	terms := byLabels(s).terms
	for i, term := range terms {
		_, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: terms[i : i+1]})
		if err == nil || isTemplated(term.Key) || slices.ContainsFunc(term.Values, isTemplated) {
			continue
		}
		within, try := fields.Path{"matchLabels", term.Key}, "Write a label's key and value as Kubernetes allows them."
		if i >= len(s.MatchLabels) {
			within, try = fields.Path{"matchExpressions", i - len(s.MatchLabels)}, "The operators are In and NotIn, with values, and Exists and DoesNotExist, without."
		}
		l.remarkMalformed(m, slices.Concat(path, within), fmt.Sprintf("%.300s", err), try)
	}
}

func (l *loader) remarkMalformed(m manifest.Manifest, path fields.Path, cause, try string) {
	l.remark(m, remark{
		class: result.ClassRejected, fails: true, path: path, try: try,
		before: "In ", after: ", a selector is malformed, so it can select no cluster of any fleet: " + cause + ".",
	})
}
