package scenarios

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewClusterSets tells of the clusters that are in none of the sets which the input binds, if it binds any.
func (l *loader) reviewClusterSets() {
	moves := func(m manifest.Manifest) bool { return m.Kind == api.ManagedCluster.Name && len(m.Labels) > 0 }
	bound := l.boundSets()
	if bound == nil || slices.ContainsFunc(slices.Concat(l.hubObjects(), l.hubPatches(), l.madeOnHub()), moves) {
		return
	}
	for i := range l.Members {
		member := &l.Members[i]
		holds := func(set labels.Selector) bool { return set.Matches(arriving{member.Name, member.Labels}) }
		if member.Install != history.SelfManaged && !slices.ContainsFunc(bound, holds) {
			l.remark(manifest.Manifest{Object: api.ManagedCluster.New("", member.Name), At: member.Group.At}, remark{
				class: result.ClassReference, try: "Check the label " + api.ClusterSetLabel + ", and the ManagedClusterSetBindings.",
				before: "No Placement can select ", after: ", for want of a place in a cluster set that is bound.",
			})
		}
	}
}

// boundSets returns how each set that exists and is bound picks its members.
func (l *loader) boundSets() (bound []labels.Selector) {
	byLabel := func(name string) labels.Selector {
		return labels.SelectorFromValidatedSet(labels.Set{api.ClusterSetLabel: name})
	}
	all := slices.Concat(l.hubObjects(), l.madeOnHub())
	sets := map[string]labels.Selector{api.GlobalClusterSet: labels.Everything(), api.DefaultClusterSet: byLabel(api.DefaultClusterSet)}
	for _, m := range all {
		if !api.ClusterSet.Describes(m.APIVersion, m.Kind) {
			continue
		}
		sets[m.Name] = byLabel(m.Name)
		if selector := kube.As[api.ClusterSetSpec](m.Spec).Selector; selector.Type == "LabelSelector" {
			sets[m.Name] = api.Selector(selector.LabelSelector)
		}
	}
	for _, m := range all {
		binds := api.ClusterSetBinding.Describes(m.APIVersion, m.Kind)
		switch {
		case binds && isTemplated(m.Name):
			bound = append(bound, labels.Everything())
		case binds && sets[m.Name] != nil:
			bound = append(bound, sets[m.Name])
		case m.Namespace == api.GlobalNamespace: // the hub's own binding is there
			bound = append(bound, sets[api.GlobalClusterSet])
		}
	}
	return bound
}
