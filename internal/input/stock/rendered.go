package stock

import (
	"slices"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/kube"
)

// renderKinds are those that decide what a pool renders, and those that are made on the way.
var renderKinds = kube.NewKinds(machine.Sources, []*kube.Kind{
	api.MachineConfig, api.MachineConfigPool, api.Node, api.ClusterVersion, tuned.PerformanceProfile, tuned.Tuned, tuned.RuntimeClass,
})

func renderKindOf(o *kube.Object) *kube.Kind {
	for _, kind := range renderKinds {
		if kind.Describes(o.APIVersion, o.Kind) {
			return kind
		}
	}
	return nil
}

func decidesRendering(o *kube.Object) bool { return renderKindOf(o) != nil && !isNode(o) }

// bootstrap is a cluster before its first boot.
type bootstrap struct {
	*kube.Store
	objects []*kube.Object
}

func newBootstrap(objects []*kube.Object) *bootstrap {
	b := &bootstrap{Store: kube.NewStore(renderKinds), objects: slices.Clone(objects)}
	for _, o := range objects {
		if kind := renderKindOf(o); kind != nil {
			b.Apply(kube.Change{Kind: kind, Old: b.Get(kind, o.Key()), New: o})
		}
	}
	return b
}

func (b *bootstrap) put(o *kube.Object) {
	kind := renderKindOf(o)
	old := b.Get(kind, o.Key())
	if old == nil {
		o = stored(o)
		b.objects = append(b.objects, o)
	} else {
		b.objects[slices.Index(b.objects, old)] = o
	}
	b.Apply(kube.Change{Kind: kind, Old: old, New: o})
}

// take makes the writes that bear on a pool. A status, and a node's Profile, wait for the running operators.
func (b *bootstrap) take(writes machine.Writes) {
	for _, w := range writes {
		kind := renderKindOf(w.Object)
		switch {
		case kind == nil, w.Verb == kube.UpdateStatus:
		case w.Verb == kube.Delete:
			b.objects = slices.DeleteFunc(b.objects, func(o *kube.Object) bool { return o == w.Object })
			b.Apply(kube.Change{Kind: kind, Old: w.Object})
		default:
			b.put(w.Object)
		}
	}
}

// rendered returns the objects as the install leaves them: the operators have generated their MachineConfigs, each
// pool has rendered its own, and each Node has booted into its pool's. So none of them costs a reboot later.
func (in *Install) rendered(objects []*kube.Object) []*kube.Object {
	b := newBootstrap(objects)
	for _, node := range b.List(api.Node, "") {
		if machine.PoolOf(b, node) != nil {
			b.put(booted(node, "")) // it has a daemon from here on
		}
	}
	b.take(tuned.WorkOn(b, clock.Epoch).Prompt)
	b.take(tuned.WorkOn(b, clock.Epoch).Tuned)
	b.take(machine.Generate(b, in.Admission, clock.Epoch))
	for _, pool := range b.List(api.MachineConfigPool, "") {
		rendering := machine.RenderAnew(b, pool)
		var writes machine.Writes
		writes.Ensure(b, api.MachineConfig, rendering.Config)
		b.take(writes)
		pool = pool.WithSpec(kube.Edit(pool.Spec, func(s *api.MachinePoolSpec) { s.Configuration = rendering.Configuration }))
		b.put(pool.WithStatus(kube.Edit(pool.Status, func(s *api.MachinePoolStatus) { s.Configuration = rendering.Configuration })))
	}
	for _, node := range b.List(api.Node, "") {
		if pool := machine.PoolOf(b, node); pool != nil {
			b.put(booted(node, kube.As[api.MachinePoolSpec](pool.Spec).Configuration.Name))
		}
	}
	return b.objects
}

func booted(node *kube.Object, config string) *kube.Object {
	node = node.WithAnnotations(map[string]string{api.CurrentConfig: config, api.DesiredConfig: config, api.DaemonState: machine.Done, api.DaemonReason: ""})
	node.Annotations = kube.Without(node.Annotations, api.PostConfigAction)
	return node
}

// Unrenderable returns why a pool could not render one of the install's objects, or "".
func (in *Install) Unrenderable(o *kube.Object) string {
	if !api.MachineConfig.Describes(o.APIVersion, o.Kind) {
		return ""
	}
	b := newBootstrap(in.contents().all)
	if len(machine.PoolsTaking(b, o.Labels)) == 0 {
		return ""
	}
	return machine.Unrenderable(b, o)
}
