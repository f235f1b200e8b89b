package binding

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Kinds are those whose changes can alter a Selection.
var Kinds = []*kube.Kind{api.PlacementBinding, api.PlacementRule, api.Placement, api.PlacementDecision, api.PolicySet}

// Follower follows changes for one queue of work. The zero value is ready.
type Follower struct {
	// swept holds each cluster, with a namespace of roots, all of whose policies were visited since the last Drained.
	swept map[kube.Key]bool
}

// Drained tells that some of the visits so far have been acted on, and so may be needed again.
func (f *Follower) Drained() { f.swept = nil }

// Affected calls visit, in no order, for each policy and cluster whose Selection a change may have
// altered; and with an empty cluster for each policy whose Routes it may have altered.
func (f *Follower) Affected(hub kube.Reader, c kube.Change, visit func(root kube.Key, cluster string)) {
	whole := func(binding *kube.Object, roots []kube.Key) {
		for _, root := range roots {
			visit(root, "")
			Decided(hub, binding, func(cluster string) { visit(root, cluster) })
		}
	}
	switch {
	case c.Kind.Is(api.PlacementBinding):
		for _, version := range versions(c) {
			whole(version, subjects(hub, version))
		}
	case c.Kind.Is(api.PolicySet) && (c.Old == nil || c.New == nil || !c.Old.Spec.Equal(c.New.Spec)):
		for _, version := range versions(c) {
			for _, b := range OfSet(hub, version.Key()) {
				whole(b, keysIn(version.Namespace, setSpec(version).Policies))
			}
		}
	case c.Kind.Is(api.Placement) && (c.Old == nil || c.New == nil):
		for _, b := range bindingsOf(hub, c.Latest(), false) {
			whole(b, subjects(hub, b))
		}
	case c.Kind.Is(api.PlacementRule) || c.Kind.Is(api.PlacementDecision):
		f.redecided(hub, c, visit)
	}
}

func (f *Follower) redecided(hub kube.Reader, c kube.Change, visit func(root kube.Key, cluster string)) {
	var roots []kube.Key
	for _, b := range bindingsOf(hub, c.Latest(), false) {
		roots = append(roots, subjects(hub, b)...)
	}
	if c.Old == nil || c.New == nil {
		for _, root := range roots {
			visit(root, "")
		}
	}
	before, after := api.DecidedBy(c.Old), api.DecidedBy(c.New)
	eachRoot := func(cluster string) {
		for _, root := range roots {
			visit(root, cluster)
		}
	}
	after.EachNotIn(before, eachRoot)
	before.EachNotIn(after, func(cluster string) {
		eachRoot(cluster)
		f.dropped(hub, c.Old.Namespace, cluster, visit)
	})
}

// dropped covers a binding that went at the same time, and so can no longer be followed.
// The end of a CGU drops a cluster once for each of its policies.
func (f *Follower) dropped(hub kube.Reader, namespace, cluster string, visit func(root kube.Key, cluster string)) {
	sweep := kube.Key{Namespace: namespace, Name: cluster}
	if f.swept[sweep] {
		return
	}
	if f.swept == nil {
		f.swept = map[kube.Key]bool{}
	}
	f.swept[sweep] = true
	for _, replica := range hub.List(api.Policy, cluster) {
		if root := api.RootOf(replica.Name); root.Namespace == namespace {
			visit(root, cluster)
		}
	}
}

func versions(c kube.Change) []*kube.Object {
	return slices.DeleteFunc([]*kube.Object{c.Old, c.New}, func(o *kube.Object) bool { return o == nil })
}

func subjects(hub kube.Reader, binding *kube.Object) []kube.Key {
	names := PolicyNames(binding, func(name string) *kube.Object {
		return hub.Get(api.PolicySet, kube.Key{Namespace: binding.Namespace, Name: name})
	})
	return keysIn(binding.Namespace, names)
}

func keysIn(namespace string, names []string) (keys []kube.Key) {
	for _, name := range names {
		keys = append(keys, kube.Key{Namespace: namespace, Name: name})
	}
	return keys
}
