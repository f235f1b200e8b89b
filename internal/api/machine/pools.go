package machine

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Selectors are a pool's own. One that is absent or empty selects nothing.
type Selectors struct{ Configs, Nodes labels.Selector }

// SelectorsOf returns those of a pool.
func SelectorsOf(pool *kube.Object) Selectors {
	return kube.Memo(pool.Spec, func() Selectors {
		spec := kube.As[api.MachinePoolSpec](pool.Spec)
		return Selectors{Configs: strict(spec.ConfigSelector), Nodes: strict(spec.NodeSelector)}
	})
}

func strict(selector *metav1.LabelSelector) labels.Selector {
	if compiled := api.Selector(selector); !compiled.Empty() {
		return compiled
	}
	return labels.Nothing()
}

func poolsWhere(cluster kube.Reader, wanted func(pool *kube.Object) bool) []*kube.Object {
	return slices.DeleteFunc(cluster.List(api.MachineConfigPool, ""), func(pool *kube.Object) bool { return !wanted(pool) })
}

// PoolsOver returns the pools that select a node with these labels.
func PoolsOver(cluster kube.Reader, node labels.Set) []*kube.Object {
	return poolsWhere(cluster, func(pool *kube.Object) bool { return SelectorsOf(pool).Nodes.Matches(node) })
}

// PoolsTaking returns the pools that select a MachineConfig with these labels.
func PoolsTaking(cluster kube.Reader, config labels.Set) []*kube.Object {
	return poolsWhere(cluster, func(pool *kube.Object) bool { return SelectorsOf(pool).Configs.Matches(config) })
}

type poolSelector struct {
	Written *metav1.LabelSelector `json:"machineConfigPoolSelector"`
}

// PoolsSelectedBy returns the pools that a KubeletConfig or a ContainerRuntimeConfig is for.
func PoolsSelectedBy(cluster kube.Reader, config *kube.Object) []*kube.Object {
	selector := kube.Memo(config.Spec, func() labels.Selector { return strict(kube.As[poolSelector](config.Spec).Written) })
	return poolsWhere(cluster, func(pool *kube.Object) bool { return selector.Matches(labels.Set(pool.Labels)) })
}

// HasDaemon tells a machine from a Node object that a policy made for one which is not simulated.
func HasDaemon(node *kube.Object) bool {
	notes := node.Annotations
	return notes[api.CurrentConfig] != "" || notes[api.DesiredConfig] != "" || notes[api.DaemonState] != ""
}

// Nodes returns those that have a daemon.
func Nodes(cluster kube.Reader) []*kube.Object {
	return slices.DeleteFunc(cluster.List(api.Node, ""), func(node *kube.Object) bool { return !HasDaemon(node) })
}

// PoolOf returns the one pool that configures a node, or nil. master comes before a custom pool, and that before
// worker. A node that two custom pools select is left alone.
func PoolOf(cluster kube.Reader, node *kube.Object) *kube.Object {
	var master, custom, worker *kube.Object
	for _, pool := range PoolsOver(cluster, node.Labels) {
		switch {
		case pool.Name == Master:
			master = pool
		case pool.Name == Worker:
			worker = pool
		case custom != nil:
			return nil
		default:
			custom = pool
		}
	}
	return cmp.Or(master, custom, worker)
}
