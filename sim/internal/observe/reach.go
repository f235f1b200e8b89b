package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

func (o *Observer) reach(root kube.Key) *history.Reach {
	reach := &history.Reach{Policy: api.ReplicaName(root), Bindings: o.bindings[root]}
	for _, route := range binding.Routes(o.hub, root) {
		reach.Routes = append(reach.Routes, o.route(route.Binding))
	}
	return reach
}

func (o *Observer) route(placementBinding *kube.Object) history.Route {
	named := binding.Of(placementBinding).PlacementRef
	route := history.Route{
		Binding:    history.RefOf(placementBinding),
		Placement:  history.Ref{Kind: named.Kind, Namespace: placementBinding.Namespace, Name: named.Name},
		Restricted: binding.Of(placementBinding).SubFilter != "",
	}
	placement := binding.Placement(o.hub, placementBinding)
	if placement == nil {
		route.Missing = true
		return route
	}
	route.Edited = placement.Generation > 1
	conditions := kube.As[api.PlacementStatus](placement.Status).Conditions
	route.Reason = conditions.Get(api.PlacementSatisfied).Reason
	if conditions.IsTrue(api.PlacementMisconfigured) {
		route.Misconfigured = conditions.Get(api.PlacementMisconfigured).Message
	}
	asked, selectors := askedBy(placement)
	route.Selector = cmp.Or(asked, "no label")
	for _, selector := range selectors {
		route.Near = cmp.Or(route.Near, o.nearLabel(selector))
	}
	return route
}

// askedBy returns in words what a Placement or a PlacementRule asks of clusters, and its label selectors.
func askedBy(placement *kube.Object) (asked string, selectors []*metav1.LabelSelector) {
	if placement.Kind == api.PlacementRule.Name {
		spec := kube.As[api.RuleSpec](placement.Spec)
		parts := describeSelector("", spec.ClusterSelector)
		for _, cluster := range spec.Clusters {
			parts = append(parts, "the cluster "+cluster.Name)
		}
		for _, condition := range spec.ClusterConditions {
			parts = append(parts, "the condition "+condition.Type+"="+condition.Status)
		}
		if spec.ClusterReplicas != nil && *spec.ClusterReplicas == 0 {
			parts = append(parts, "clusterReplicas 0")
		}
		return strings.Join(parts, ", "), append(selectors, spec.ClusterSelector)
	}
	spec := kube.As[api.PlacementSpec](placement.Spec)
	if spec.NumberOfClusters != nil && *spec.NumberOfClusters == 0 {
		return "numberOfClusters 0", nil
	}
	var alternatives []string
	for _, predicate := range spec.Predicates {
		required := predicate.Required
		parts := describeSelector("", required.LabelSelector)
		parts = append(parts, describeSelector("the claim ", &metav1.LabelSelector{MatchExpressions: required.ClaimSelector.MatchExpressions})...)
		parts = append(parts, required.CELSelector.Expressions...)
		alternatives = append(alternatives, strings.Join(parts, " and "))
		selectors = append(selectors, required.LabelSelector)
	}
	return strings.Join(alternatives, "; or "), selectors
}

func describeSelector(prefix string, selector *metav1.LabelSelector) []string {
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return nil
	}
	if _, err := metav1.LabelSelectorAsSelector(selector); err != nil {
		return []string{prefix + "what no selector can (" + err.Error() + ")"}
	}
	return []string{prefix + metav1.FormatLabelSelector(selector)}
}

// nearLabel returns a label of the fleet whose key, or else whose value, is one slip from what a selector asks for.
func (o *Observer) nearLabel(selector *metav1.LabelSelector) string {
	if selector == nil {
		return ""
	}
	wanted := map[string][]string{}
	for key, value := range selector.MatchLabels {
		wanted[key] = []string{value}
	}
	for _, requirement := range selector.MatchExpressions {
		if requirement.Operator == metav1.LabelSelectorOpIn || requirement.Operator == metav1.LabelSelectorOpExists {
			wanted[requirement.Key] = requirement.Values
		}
	}
	for _, cluster := range o.oneOfEachGroup() {
		for _, key := range kube.Keys(wanted) {
			if near := nearAmong(cluster.Labels, key, wanted[key]); near != "" {
				return near
			}
		}
	}
	return ""
}

func (o *Observer) oneOfEachGroup() (clusters []*kube.Object) {
	seen := map[*plan.Group]bool{}
	for _, m := range o.plan.Members {
		if seen[m.Group] {
			continue
		}
		if cluster := o.hub.Get(api.ManagedCluster, kube.Key{Name: m.Name}); cluster != nil {
			seen[m.Group] = true
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}

func nearAmong(labels map[string]string, key string, values []string) string {
	if have, has := labels[key]; has {
		slip := slices.ContainsFunc(values, func(value string) bool { return isSlip(value, have) })
		if slip && !slices.Contains(values, have) {
			return key + "=" + have
		}
		return ""
	}
	for _, other := range kube.Keys(labels) {
		if isSlip(key, other) {
			return other + "=" + labels[other]
		}
	}
	return ""
}

func isSlip(a, b string) bool {
	near := levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b)) <= min(2, len(a)/4)
	return yamlfile.SameDigits(a, b) && (near || len(a) > 2 && yamlfile.SlipOf(a, []string{b}) != "")
}
