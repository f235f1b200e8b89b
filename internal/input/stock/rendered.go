package stock

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

func isMachineConfig(o *kube.Object) bool { return api.MachineConfig.Describes(o.APIVersion, o.Kind) }

func isPool(o *kube.Object) bool { return api.MachineConfigPool.Describes(o.APIVersion, o.Kind) }

func decidesRendering(o *kube.Object) bool { return isMachineConfig(o) || isPool(o) }

// rendered returns the objects as the install leaves them: each pool has rendered its MachineConfigs,
// and each Node has booted into its pool's. So none of them costs a reboot later.
func rendered(objects []*kube.Object) []*kube.Object {
	objects = slices.Clone(objects)
	configs := slices.DeleteFunc(slices.Clone(objects), func(o *kube.Object) bool { return !isMachineConfig(o) })
	slices.SortFunc(configs, func(a, b *kube.Object) int { return a.Key().Compare(b.Key()) })
	var made []*kube.Object
	for i, pool := range objects {
		if !isPool(pool) {
			continue
		}
		configuration := api.Render(pool, configs)
		pool = pool.WithSpec(kube.Edit(pool.Spec, func(s *api.MachinePoolSpec) { s.Configuration = configuration }))
		objects[i] = pool.WithStatus(kube.Edit(pool.Status, func(s *api.MachinePoolStatus) { s.Configuration = configuration }))
		if !slices.ContainsFunc(configs, func(o *kube.Object) bool { return o.Name == configuration.Name }) {
			made = append(made, stored(api.MachineConfig.New("", configuration.Name)))
		}
		for j, node := range objects {
			if isNode(node) && api.InPool(pool, node.Labels) {
				objects[j] = booted(node, configuration.Name)
			}
		}
	}
	return append(objects, made...)
}

func booted(node *kube.Object, config string) *kube.Object {
	return node.WithAnnotations(map[string]string{api.CurrentConfig: config, api.DesiredConfig: config, api.DaemonState: "Done", api.DaemonReason: ""})
}
