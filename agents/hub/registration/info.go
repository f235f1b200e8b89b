package registration

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// infoControllers keep each cluster's ManagedClusterInfo, and the roles by which people are given the cluster.
func infoControllers(env *reconcile.Env) []reconcile.Controller {
	return []reconcile.Controller{
		keeper(env, rolesForPeople, api.ClusterRole),
		{Reconcile: reconcile.Once(func(key kube.Key) error { return mirror(env, key) }), Watches: []reconcile.Watch{
			reconcile.Self(api.ManagedCluster), reconcile.Self(api.Namespace), reconcile.Mapped(api.ClusterInfo, reconcile.NamespaceAsName),
		}},
	}
}

func rolesForPeople(cluster *kube.Object) []*kube.Object {
	role := func(name, verbs string) *kube.Object {
		return api.NewClusterRole("open-cluster-management:"+name+":"+cluster.Name, api.Allow(verbs, api.ClusterGroup, api.ManagedCluster.Plural, cluster.Name))
	}
	return ofCluster(cluster, role("admin", "create get list watch update patch delete"), role("view", "get list watch"))
}

// mirror copies a cluster's labels and conditions into its ManagedClusterInfo, and the way to its API back.
func mirror(env *reconcile.Env, key kube.Key) error {
	cluster, infoKey := api.LiveCluster(env.API, key.Name), kube.Key{Namespace: key.Name, Name: key.Name}
	if cluster == nil {
		return nil
	}
	wanted := api.ClusterInfo.New(key.Name, key.Name).OwnedBy(cluster)
	wanted.Labels = cluster.Labels
	if err := env.API.Ensure(wanted); err != nil {
		return err
	}
	info := env.API.Get(api.ClusterInfo, infoKey)
	if info == nil { // its watch will tell of it
		return nil
	}
	next := info.Copy()
	next.Labels = cluster.Labels
	info, err := env.API.Save(info, next)
	if err != nil {
		return err
	}
	status := kube.As[api.InfoStatus](info.Status)
	conditions := api.ConditionsOf(cluster)
	if own := status.Conditions.Get(api.InfoSynced); own.Type != "" {
		conditions = append(api.Conditions{own}, conditions...)
	}
	if _, err := env.API.SetStatus(info, kube.Edit(info.Status, func(s *api.InfoStatus) { s.Conditions = conditions })); err != nil {
		return err
	}
	way := status.Distribution.OpenShift.ClientConfig
	if way.URL == "" {
		return nil
	}
	return reconcile.Err(env.API.Save(cluster, cluster.WithSpec(kube.Edit(cluster.Spec, func(s *api.ClusterSpec) { s.ClientConfigs = []api.ClientConfig{way} }))))
}
