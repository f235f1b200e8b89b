package operators

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// WithMachineConfigs returns the objects that a cluster is installed with, and the MachineConfigs that the rules of
// operators without a package make of them. Those are rendered before the first boot.
func (s *Set) WithMachineConfigs(objects []*kube.Object) []*kube.Object {
	all := slices.Clone(objects)
	for _, operator := range s.All {
		if operator.Package != "" {
			continue
		}
		for _, rule := range operator.Rules {
			for _, trigger := range objects {
				if rule.When.Matches(trigger) {
					all = rule.addMachineConfigs(all, trigger)
				}
			}
		}
	}
	return all
}

func (r *Rule) addMachineConfigs(objects []*kube.Object, trigger *kube.Object) []*kube.Object {
	for _, tree := range r.Create {
		if !api.MachineConfig.Describes(kube.Text(tree, "apiVersion"), kube.Text(tree, "kind")) {
			continue
		}
		tree = kube.Expand(tree, "${cluster}", trigger)
		i := slices.IndexFunc(objects, func(o *kube.Object) bool {
			return o.Kind == api.MachineConfig.Name && o.Name == kube.Text(tree, "metadata", "name")
		})
		if i >= 0 {
			tree = kube.Map(kube.MergePatch(objects[i].Tree(), tree))
		}
		config, err := kube.FromTree(tree)
		switch {
		case err != nil: // the run tells of a rule that cannot create its object
		case i >= 0:
			objects[i] = config
		default:
			objects = append(objects, config)
		}
	}
	return objects
}
