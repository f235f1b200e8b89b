package placement

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/kube"
)

const decisionSize = 100

// globalSet is the key that makes the cluster set of that name, which every hub has.
var globalSet = kube.Key{Name: "global"}

// filter is a Placement, compiled.
type filter struct {
	spec             *api.PlacementSpec
	sets, predicates []labels.Selector
}

func (p placer) filterOf(placement *kube.Object) filter {
	f := filter{spec: kube.As[api.PlacementSpec](placement.Spec)}
	f.predicates = kube.Memo(placement.Spec, func() (selectors []labels.Selector) {
		for _, predicate := range f.spec.Predicates {
			selectors = append(selectors, api.Selector(predicate.Required.LabelSelector))
		}
		return selectors
	})
	for _, b := range p.API.List(api.ClusterSetBinding, placement.Namespace) {
		set := p.API.Get(api.ClusterSet, kube.Key{Name: kube.As[api.ClusterSetBindingSpec](b.Spec).ClusterSet})
		if set == nil || len(f.spec.ClusterSets) > 0 && !slices.Contains(f.spec.ClusterSets, set.Name) {
			continue
		}
		if selector := kube.As[api.ClusterSetSpec](set.Spec).Selector; selector.Type == "LabelSelector" {
			f.sets = append(f.sets, api.Selector(selector.LabelSelector))
		} else {
			f.sets = append(f.sets, labels.SelectorFromValidatedSet(labels.Set{api.ClusterGroup + "/clusterset": set.Name}))
		}
	}
	return f
}

// until returns how long the cluster stays selected: zero if it is not.
func (f filter) until(cluster *kube.Object) clock.Time {
	matches := func(s labels.Selector) bool { return s.Matches(labels.Set(cluster.Labels)) }
	if !cluster.Live() || !slices.ContainsFunc(f.sets, matches) || len(f.predicates) > 0 && !slices.ContainsFunc(f.predicates, matches) {
		return 0
	}
	until := clock.Never
	for _, taint := range kube.As[api.ClusterSpec](cluster.Spec).Taints {
		if taint.Effect != "PreferNoSelect" {
			until = min(until, f.tolerates(taint))
		}
	}
	return until
}

func (f filter) tolerates(taint api.Taint) (until clock.Time) {
	for _, t := range f.spec.Tolerations {
		switch {
		case t.Effect != "" && t.Effect != taint.Effect, t.Key != "" && t.Key != taint.Key, t.Operator != "Exists" && t.Value != taint.Value:
		case t.Seconds == nil:
			return clock.Never
		default:
			until = max(until, taint.TimeAdded.Add(time.Duration(*t.Seconds)*time.Second))
		}
	}
	return until
}

func (p placer) placementsConcerned(c kube.Change, add func(kube.Key)) {
	if !reconcile.NotStatus(c) {
		return
	}
	for _, placement := range p.API.List(api.Placement, "") {
		if f := p.filterOf(placement); f.until(c.Old) != f.until(c.New) {
			add(placement.Key())
		}
	}
}

func (p placer) decidePlacement(key kube.Key) (time.Duration, error) {
	if key == globalSet {
		spec := api.ClusterSetSpec{Selector: api.ClusterSetSelector{Type: "LabelSelector", LabelSelector: &metav1.LabelSelector{}}}
		return 0, p.API.Ensure(api.ClusterSet.New("", key.Name).WithSpec(kube.Of(spec)))
	}
	placement := p.API.Get(api.Placement, key)
	if !placement.Live() {
		return 0, nil
	}
	f, next, decisions := p.filterOf(placement), clock.Never, binding.Decisions(p.API, key)
	var names []string
	for _, cluster := range p.API.List(api.ManagedCluster, "") {
		if until := f.until(cluster); until > p.Now() {
			names, next = append(names, cluster.Name), min(next, until)
		}
	}
	names = capped(names, f.spec.NumberOfClusters, func(name string) bool {
		return slices.ContainsFunc(decisions, func(d *kube.Object) bool { return api.DecidedBy(d)[name] })
	})
	if err := p.writeDecisions(placement, names, decisions); err != nil {
		return 0, err
	}
	status, reason, message := api.True, "AllDecisionsScheduled", "All cluster decisions scheduled"
	if len(f.sets) == 0 {
		status, reason, message = api.False, api.NoSetBindings, "No valid ManagedClusterSetBindings found in placement namespace"
	} else if len(names) == 0 {
		status, reason, message = api.False, "NoManagedClusterMatched", "No ManagedCluster matches any of the cluster predicate"
	}
	_, err := p.API.SetStatus(placement, kube.Edit(placement.Status, func(s *api.PlacementStatus) {
		s.Selected, s.Conditions = len(names), s.Conditions.Set(p.Now(), api.PlacementSatisfied, status, reason, message)
	}))
	if next == clock.Never {
		return 0, err
	}
	return p.Left(next), err
}

func (p placer) writeDecisions(placement *kube.Object, names []string, existing []*kube.Object) error {
	for i := range max(1, (len(names)+decisionSize-1)/decisionSize) {
		wanted := api.PlacementDecision.New(placement.Namespace, fmt.Sprintf("%s-decision-%d", placement.Name, i+1)).
			OwnedBy(placement).WithLabels(map[string]string{api.PlacementLabel: placement.Name})
		if err := p.API.Ensure(wanted); err != nil {
			return err
		}
		status := api.DecisionStatus{Decisions: []api.Decision{}}
		for _, name := range names[i*decisionSize : min(len(names), (i+1)*decisionSize)] {
			status.Decisions = append(status.Decisions, api.Decision{Cluster: name})
		}
		if _, err := p.API.SetStatus(cmp.Or(p.API.Get(api.PlacementDecision, wanted.Key()), wanted), kube.Of(status)); err != nil {
			return err
		}
		existing = slices.DeleteFunc(existing, func(o *kube.Object) bool { return o.Name == wanted.Name })
	}
	return p.API.Delete(existing...)
}
