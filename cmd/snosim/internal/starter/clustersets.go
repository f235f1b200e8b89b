package starter

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

// supplyBindings gives a namespace of Placements a cluster set binding if it has none: that often lives in another repository.
// It then narrows each Placement to the clusters of its sets.
func (d *draft) supplyBindings() {
	for _, p := range d.placements {
		if p.Kind != api.Placement.Name {
			continue
		}
		namespace := d.namespaceOf(p.Manifest)
		sets := kube.As[api.PlacementSpec](p.Spec).ClusterSets
		bound := d.boundIn(namespace)
		switch {
		case bound == nil && sets == nil:
			sets = []string{api.GlobalClusterSet}
			d.bind(namespace, sets)
		case bound == nil:
			d.bind(namespace, sets)
		case sets == nil:
			sets = bound
		}
		p.alternatives = d.within(p.alternatives, sets)
	}
}

// boundIn returns the sets that the folders bind in a namespace.
func (d *draft) boundIn(namespace string) (sets []string) {
	if namespace == api.GlobalNamespace {
		sets = append(sets, api.GlobalClusterSet)
	}
	for _, m := range d.policies {
		if api.ClusterSetBinding.Describes(m.APIVersion, m.Kind) && d.namespaceOf(m) == namespace {
			sets = append(sets, m.Name)
		}
	}
	return sets
}

func (d *draft) bind(namespace string, sets []string) {
	for _, name := range sets {
		if d.setNamed(name) == nil && name != api.GlobalClusterSet && name != api.DefaultClusterSet {
			d.supply(api.ClusterSet.New("", name))
		}
		d.supply(api.ClusterSetBinding.New(namespace, name).WithSpec(kube.Of(api.ClusterSetBindingSpec{ClusterSet: name})))
	}
}

func (d *draft) supply(o *kube.Object) {
	if !slices.ContainsFunc(d.supplied, func(other *kube.Object) bool { return other.Kind == o.Kind && other.Key() == o.Key() }) {
		d.supplied = append(d.supplied, o)
	}
}

func (d *draft) setNamed(name string) *kube.Object {
	at := slices.IndexFunc(d.policies, func(m manifest.Manifest) bool {
		return api.ClusterSet.Describes(m.APIVersion, m.Kind) && m.Name == name
	})
	if at < 0 {
		return nil
	}
	return d.policies[at].Object
}

// within returns each alternative once for each set, with what that set asks of its members.
func (d *draft) within(alternatives []labels.Requirements, sets []string) (narrowed []labels.Requirements) {
	if slices.Contains(sets, api.GlobalClusterSet) {
		return alternatives
	}
	for _, name := range sets {
		membership := having(api.ClusterSetLabel, name)
		if set := d.setNamed(name); set != nil && kube.As[api.ClusterSetSpec](set.Spec).Selector.Type == "LabelSelector" {
			membership = requirementsOf(kube.As[api.ClusterSetSpec](set.Spec).Selector.LabelSelector)
		}
		for _, requirements := range alternatives {
			narrowed = append(narrowed, slices.Concat(requirements, membership))
		}
	}
	return narrowed
}
