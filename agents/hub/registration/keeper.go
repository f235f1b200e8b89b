package registration

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// keeper makes the objects that each cluster has on the hub, and makes again those of the kinds that are deleted.
// They go with the cluster, or with its namespace.
func keeper(env *reconcile.Env, objectsOf func(cluster *kube.Object) []*kube.Object, kinds ...*kube.Kind) reconcile.Controller {
	keep := func(key kube.Key) error {
		cluster := api.LiveCluster(env.API, key.Name)
		if cluster == nil {
			return nil
		}
		return env.API.Ensure(objectsOf(cluster)...)
	}
	newSpec := func(c kube.Change) bool { return c.Old == nil || c.New != nil && c.Old.Generation != c.New.Generation }
	watches := []reconcile.Watch{reconcile.Self(api.ManagedCluster).Where(newSpec), reconcile.Self(api.Namespace)}
	for _, kind := range kinds {
		watches = append(watches, reconcile.Mapped(kind, clusterOfLabel).Where(reconcile.Deleted))
	}
	return reconcile.Controller{Reconcile: reconcile.Once(keep), Watches: watches}
}

func clusterOfLabel(o *kube.Object) kube.Key { return kube.Key{Name: o.Labels[api.OfClusterLabel]} }

// ofCluster labels objects as a cluster's, and ties those outside its namespace to it.
func ofCluster(cluster *kube.Object, objects ...*kube.Object) []*kube.Object {
	label := map[string]string{api.OfClusterLabel: cluster.Name}
	for i, o := range objects {
		objects[i] = o.WithLabels(label)
		if o.Namespace == "" {
			objects[i] = objects[i].OwnedBy(cluster)
		}
	}
	return objects
}
