package placement

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// matches are the clusters that one version of a rule selects, so that a change costs no look at the whole fleet.
type matches struct {
	spec  *kube.Part
	names []string // sorted
	// stale are the clusters that have changed since.
	stale []string
}

// bySelector is the index value of the rules that name no cluster.
const bySelector = "*"

var (
	clustersByName = kube.LabelIndex(api.ManagedCluster, "name")
	rulesByCluster = &kube.Index{Kind: api.PlacementRule, Values: func(o *kube.Object) (names []string) {
		spec := kube.As[api.RuleSpec](o.Spec)
		for _, cluster := range spec.Clusters {
			names = append(names, cluster.Name)
		}
		if names == nil && (spec.ClusterReplicas == nil || *spec.ClusterReplicas > 0) {
			return []string{bySelector}
		}
		return names
	}}
)

func (p placer) rulesConcerned(c kube.Change, add func(kube.Key)) {
	rules := append(p.API.Find(rulesByCluster, bySelector), p.API.Find(rulesByCluster, c.Latest().Labels["name"])...)
	if c.Old != nil && c.Old.Labels["name"] != c.Latest().Labels["name"] {
		rules = append(rules, p.API.Find(rulesByCluster, c.Old.Labels["name"])...)
	}
	for _, rule := range rules {
		if ruleSelects(rule, c.Old) != ruleSelects(rule, c.New) {
			if m := p.matches[rule.Key()]; m != nil {
				m.stale = append(m.stale, c.Latest().Name)
			}
			add(rule.Key())
		}
	}
}

func ruleSelects(rule, cluster *kube.Object) bool {
	if !cluster.Live() {
		return false
	}
	spec := kube.As[api.RuleSpec](rule.Spec)
	for _, wanted := range spec.ClusterConditions {
		if status := api.ConditionsOf(cluster).Get(wanted.Type).Status; status != "" && status != wanted.Status {
			return false
		}
	}
	if len(spec.Clusters) > 0 {
		return slices.ContainsFunc(spec.Clusters, func(ref api.Ref) bool { return ref.Name == cluster.Labels["name"] })
	}
	return kube.Memo(rule.Spec, func() labels.Selector { return api.Selector(spec.ClusterSelector) }).Matches(labels.Set(cluster.Labels))
}

// selected returns the clusters that a rule selects, sorted.
func (p placer) selected(rule *kube.Object) (names []string) {
	if m := p.matches[rule.Key()]; m != nil && m.spec == rule.Spec {
		for _, name := range m.stale {
			at, listed := slices.BinarySearch(m.names, name)
			if selects := ruleSelects(rule, p.API.Get(api.ManagedCluster, kube.Key{Name: name})); selects && !listed {
				m.names = slices.Insert(m.names, at, name)
			} else if listed && !selects {
				m.names = slices.Delete(m.names, at, at+1)
			}
		}
		m.stale = nil
		return slices.Clone(m.names)
	}
	spec := kube.As[api.RuleSpec](rule.Spec)
	var candidates []*kube.Object
	for _, ref := range spec.Clusters {
		candidates = append(candidates, p.API.Find(clustersByName, ref.Name)...)
	}
	wholeFleet := len(spec.Clusters) == 0 && (spec.ClusterReplicas == nil || *spec.ClusterReplicas > 0)
	if wholeFleet {
		candidates = p.API.List(api.ManagedCluster, "")
	}
	for _, cluster := range candidates {
		if ruleSelects(rule, cluster) {
			names = append(names, cluster.Name)
		}
	}
	if wholeFleet {
		p.matches[rule.Key()] = &matches{spec: rule.Spec, names: slices.Clone(names)}
	}
	return names
}

// ownSchedulers are the schedulerNames of the rules that the hub decides. Any other is left to that scheduler.
var ownSchedulers = []string{"", "default", "mcm"}

func (p placer) decideRule(key kube.Key) error {
	rule := p.API.Get(api.PlacementRule, key)
	if !rule.Live() {
		delete(p.matches, key)
		return nil
	}
	if !slices.Contains(ownSchedulers, kube.As[api.RuleSpec](rule.Spec).SchedulerName) {
		return nil
	}
	names := capped(p.selected(rule), kube.As[api.RuleSpec](rule.Spec).ClusterReplicas, api.DecidedBy(rule).Has)
	status := api.RuleStatus{Decisions: slices.Grow([]api.RuleDecision(nil), len(names))}
	for _, name := range names {
		status.Decisions = append(status.Decisions, api.RuleDecision{Cluster: name, Namespace: name})
	}
	if rule.Status == nil && status.Decisions == nil {
		return nil
	}
	return reconcile.Err(p.API.SetStatus(rule, kube.Of(status)))
}

// capped sorts the names and keeps at most limit of them, earlier picks first.
func capped(names []string, limit *int, picked func(string) bool) []string {
	slices.Sort(names)
	if names = slices.Compact(names); limit == nil || len(names) <= *limit {
		return names
	}
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(api.StatusOf(picked(b)), api.StatusOf(picked(a))) })
	return slices.Sorted(slices.Values(names[:max(0, *limit)]))
}
