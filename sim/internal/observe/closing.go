package observe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// Close records what only the end of a run can tell, and returns the largest objects.
func (o *Observer) Close() []result.ObjectSize {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closeRefusals()
	o.closeUserCGUs()
	o.closeWorks()
	o.closeStored()
	for _, cluster := range kube.Keys(o.fleet) {
		w := o.fleet[cluster]
		if w.lease.Renewed > 0 {
			o.emit(cluster, new(w.lease))
		}
		if w.removing {
			o.leftovers(cluster)
		}
	}
	for _, policy := range o.hub.List(api.Policy, "") {
		if o.isUsers(policy) {
			o.emit("", o.reach(policy.Key()))
		}
	}
	largest := slices.SortedFunc(maps.Values(o.largest), func(a, b result.ObjectSize) int {
		return cmp.Or(b.Bytes*a.Limit-a.Bytes*b.Limit, strings.Compare(a.Kind, b.Kind), strings.Compare(a.Object, b.Object))
	})
	return largest[:min(len(largest), 12)]
}

// isUsers leaves out replicas, TALM's copies, and the policies that somebody else keeps on an external hub.
func (o *Observer) isUsers(policy *kube.Object) bool {
	if api.IsReplica(policy) || policy.Labels[api.CopyOfLabel] != "" {
		return false
	}
	return o.isOurs(policy)
}

// isOurs leaves out what somebody else keeps on an external hub.
func (o *Observer) isOurs(object *kube.Object) bool {
	return o.plan.Hub != "external" || object.Labels[api.RunLabel] != ""
}

// leftovers records a cluster's objects that are being deleted. Its ClusterInstance waits for the others, and comes last.
func (o *Observer) leftovers(cluster string) {
	left := []*kube.Object{o.hub.Get(api.ManagedCluster, kube.Key{Name: cluster})}
	for _, kind := range o.hub.Stored() {
		if kind.Namespaced && !kind.Is(api.ClusterInstance) {
			left = append(left, o.hub.List(kind, cluster)...)
		}
	}
	for _, object := range append(left, o.hub.List(api.ClusterInstance, cluster)...) {
		if object != nil && object.Deleting() {
			o.emit(cluster, &history.Leftover{Object: history.RefOf(object), Finalizers: strings.Join(object.Finalizers, ", ")})
		}
	}
}
