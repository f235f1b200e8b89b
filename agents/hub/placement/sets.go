package placement

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stockhub"
	"github.com/snosim/snosim/internal/kube"
)

// global is the key of a stock hub's own binding and Placement, which are of the set of that name.
var global = kube.Key{Namespace: api.GlobalNamespace, Name: api.GlobalClusterSet}

const byLabelSelector = "LabelSelector"

func stockWatches() (watches []reconcile.Watch) {
	concerned := func(c kube.Change, add func(kube.Key)) {
		if o := c.Latest(); c.Kind.Is(api.ClusterSet) || o.Key() == global || o.Name == global.Namespace {
			add(global)
		}
	}
	for _, kind := range [...]*kube.Kind{api.ClusterSet, api.ClusterSetBinding, api.Placement, api.Namespace} {
		watches = append(watches, reconcile.Watch{Kind: kind, Keys: concerned})
	}
	return watches
}

// stockHub makes the sets global and default again when they are deleted, and so the global Placement
// and its binding for as long as their namespace exists.
func (p placer) stockHub(kube.Key) error {
	err := p.API.Ensure(stockhub.ClusterSets()...)
	if err != nil || !p.API.Get(api.Namespace, kube.Key{Name: global.Namespace}).Live() {
		return err
	}
	return p.API.Ensure(stockhub.GlobalPlacement()...)
}

// scope is the cluster sets that a Placement draws from.
type scope struct {
	// bound counts the sets that are bound to its namespace, whether or not it names them.
	bound     int
	names     []string
	selectors api.AnyOf
	// broken: one of the sets has a malformed selector.
	broken bool
}

func (p placer) scopeOf(placement *kube.Object) (s scope) {
	named := kube.As[api.PlacementSpec](placement.Spec).ClusterSets
	for _, b := range p.API.List(api.ClusterSetBinding, placement.Namespace) {
		set := p.API.Get(api.ClusterSet, kube.Key{Name: b.Name})
		// A real hub's webhook refuses a binding whose name is not that of its set.
		if set == nil || kube.As[api.ClusterSetBindingSpec](b.Spec).ClusterSet != b.Name {
			continue
		}
		s.bound++
		if len(named) > 0 && !slices.Contains(named, set.Name) {
			continue
		}
		selector, err := membersOf(set)
		if err != nil {
			s.broken = true
			continue
		}
		s.names, s.selectors = append(s.names, set.Name), append(s.selectors, selector)
	}
	return s
}

func membersOf(set *kube.Object) (labels.Selector, error) {
	if selector := kube.As[api.ClusterSetSpec](set.Spec).Selector; selector.Type == byLabelSelector {
		return metav1.LabelSelectorAsSelector(selector.LabelSelector) // an absent one selects nothing
	}
	return labels.SelectorFromValidatedSet(labels.Set{api.ClusterSetLabel: set.Name}), nil
}

// holds reports whether a cluster, which may be nil, is in one of the sets.
func (s scope) holds(cluster *kube.Object) bool {
	return cluster.Live() && s.selectors.Match(cluster)
}
