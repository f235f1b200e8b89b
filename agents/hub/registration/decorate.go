package registration

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// defaulted returns a copy of the cluster with what the hub's webhook adds: a set, and the time of each taint.
func (r *registrar) defaulted(cluster *kube.Object) *kube.Object {
	next := cluster.Copy()
	if next.Labels[api.ClusterSetLabel] == "" {
		next.Labels = kube.With(next.Labels, api.ClusterSetLabel, api.DefaultClusterSet)
	}
	next.Spec = kube.Edit(cluster.Spec, func(s *api.ClusterSpec) {
		s.Taints = slices.Clone(s.Taints)
		for i := range s.Taints {
			if s.Taints[i].TimeAdded == 0 {
				s.Taints[i].TimeAdded = r.Now()
			}
		}
	})
	return next
}

// decorated returns an accepted cluster with its finalizer, its name as a label, and the taint of its availability.
func (r *registrar) decorated(cluster *kube.Object) *kube.Object {
	next := r.defaulted(cluster)
	if !slices.Contains(next.Finalizers, finalizer) {
		next.Finalizers = append(slices.Clip(next.Finalizers), finalizer)
		next.Labels = kube.Union(map[string]string{"name": cluster.Name}, next.Labels)
		next.Annotations = kube.With(next.Annotations, "open-cluster-management/created-via", "other")
	}
	wanted := taintOf(cluster)
	next.Spec = kube.Edit(next.Spec, func(s *api.ClusterSpec) {
		s.Taints = slices.DeleteFunc(slices.Clone(s.Taints), func(t api.Taint) bool {
			return t.Key != wanted && (t.Key == api.Unreachable || t.Key == api.Unavailable)
		})
		if wanted != "" && !slices.ContainsFunc(s.Taints, func(t api.Taint) bool { return t.Key == wanted }) {
			s.Taints = append(s.Taints, api.Taint{Key: wanted, Effect: "NoSelect", TimeAdded: r.Now()})
		}
	})
	return next
}

func taintOf(cluster *kube.Object) string {
	switch api.ConditionsOf(cluster).Get(api.Available).Status {
	case api.True:
		return ""
	case api.False:
		return api.Unavailable
	}
	return api.Unreachable
}
