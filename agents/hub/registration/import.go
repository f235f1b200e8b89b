package registration

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Importer puts a klusterlet on a cluster once it is installed, or has an auto-import Secret.
var Importer = reconcile.Agent{Name: "cluster-import", Start: func(env *reconcile.Env) []reconcile.Controller {
	leavesWorks := func(c kube.Change) bool {
		return !c.New.Live() && len(env.API.List(api.ManifestWork, c.Latest().Name)) > 0
	}
	imports := reconcile.Controller{
		Reconcile: reconcile.Once(func(key kube.Key) error { return importCluster(env, key) }),
		Watches: []reconcile.Watch{
			reconcile.Self(api.ManagedCluster), reconcile.Mapped(api.ClusterDeployment, reconcile.NamespaceAsName).Where(reconcile.NotStatus),
			reconcile.Mapped(api.Secret, reconcile.NamespaceAsName).Where(func(c kube.Change) bool { return c.Latest().Name == api.AutoImportSecret }),
		},
	}
	if env.FullFootprint {
		imports.Watches = append(imports.Watches, reconcile.Mapped(api.ManifestWork, reconcile.NamespaceAsName))
	}
	return withFootprint(env, bootstrapControllers, imports, reconcile.Controller{
		Reconcile: reconcile.Once(func(key kube.Key) error { return dropWorks(env, key.Name) }),
		Watches:   []reconcile.Watch{reconcile.Self(api.ManagedCluster).Where(leavesWorks)},
	})
}}

func importCluster(env *reconcile.Env, key kube.Key) error {
	cluster := env.API.Get(api.ManagedCluster, key)
	conditions := api.ConditionsOf(cluster)
	if !cluster.Live() || conditions.IsTrue(api.ImportSucceeded) {
		return nil
	}
	deployment := env.API.Get(api.ClusterDeployment, kube.Key{Namespace: key.Name, Name: key.Name})
	status, reason, message := api.False, api.WaitingForImport, "Wait for importing"
	runs := conditions.IsTrue(api.Available)
	if env.FullFootprint {
		runs = api.ConditionsOf(env.API.Get(api.ManifestWork, klusterletWork(key.Name))).IsTrue(api.WorkAvailable)
	}
	switch {
	case runs:
		status, reason, message = api.True, "ManagedClusterImported", "Import succeeded"
	case deployment != nil && kube.As[api.DeploymentSpec](deployment.Spec).Installed,
		env.API.Get(api.Secret, kube.Key{Namespace: key.Name, Name: api.AutoImportSecret}) != nil:
		reason, message = "ManagedClusterImporting", "Importing resources are applied, wait for resources be available"
	}
	return reconcile.Err(api.SetConditions(env.API, cluster, conditions.Set(env.Now(), api.ImportSucceeded, status, reason, message)))
}

// dropWorks deletes the ManifestWorks of a cluster that leaves the hub. It does not wait for the klusterlet, which goes too.
func dropWorks(env *reconcile.Env, cluster string) error {
	if env.API.Get(api.ManagedCluster, kube.Key{Name: cluster}).Live() {
		return nil
	}
	if err := env.API.Delete(env.API.List(api.ManifestWork, cluster)...); err != nil {
		return err
	}
	for _, work := range env.API.List(api.ManifestWork, cluster) {
		if err := env.API.RemoveFinalizer(work, api.WorkFinalizer); err != nil {
			return err
		}
	}
	return nil
}
