package registration

import (
	"sync"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// bootstrapControllers make all that an import stores for a cluster, and approve its first certificate.
func bootstrapControllers(env *reconcile.Env) []reconcile.Controller {
	return []reconcile.Controller{
		keeper(env, importOf, api.ServiceAccount, api.ClusterRole, api.ClusterRoleBinding, api.Secret, api.ManifestWork),
		approver(env, "AutoApprovedByCSRController", "The request comes from the cluster's bootstrap account.", request.isFirst),
	}
}

// importFiles has the sizes of a real import Secret, and no token.
var importFiles = sync.OnceValue(func() *kube.Part {
	return kube.Of(api.SecretFields{Data: map[string]api.Bytes{
		"crds.yaml": api.BytesOf([]byte("# " + api.StandIn(39))), api.ImportManifests: api.BytesOf([]byte("# " + api.StandIn(20))),
	}})
})

func klusterletWork(cluster string) kube.Key {
	return kube.Key{Namespace: cluster, Name: cluster + "-klusterlet"}
}

func importOf(cluster *kube.Object) []*kube.Object {
	name := cluster.Name
	role := "system:open-cluster-management:managedcluster:bootstrap:" + name
	secret := api.Secret.New(name, api.ImportSecret(name))
	secret.Rest = importFiles()
	work := klusterletWork(name)
	return ofCluster(cluster,
		api.ServiceAccount.New(name, api.BootstrapAccount(name)), api.NewClusterRole(role, api.BootstrapRules...),
		api.NewRoleBinding("", role, role, api.Account(name, api.BootstrapAccount(name))), secret,
		api.ManifestWork.New(name, work.Name+"-crds").WithSpec(klusterletCRD()), api.ManifestWork.New(name, work.Name).WithSpec(klusterletManifests()),
	)
}
