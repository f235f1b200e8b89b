package registration

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const rolePrefix = "open-cluster-management:managedcluster:"

// The roles that every klusterlet has in its own namespace.
var (
	registrationRole = api.NewClusterRole(rolePrefix+"registration",
		api.Allow("get list watch update", api.Lease.Group, api.Lease.Plural),
		api.Allow("get list watch", api.AddOn.Group, api.AddOn.Plural),
		api.Allow("patch update", api.AddOn.Group, api.AddOn.Plural+"/status"),
	)
	workRole = api.NewClusterRole(rolePrefix+"work",
		api.Allow("create patch update", "", api.Event.Plural),
		api.Allow("get list watch update patch", api.ManifestWork.Group, api.ManifestWork.Plural),
		api.Allow("patch update", api.ManifestWork.Group, api.ManifestWork.Plural+"/status"),
	)
)

// rightsControllers give an accepted cluster its rights on the hub, and renew its certificate.
func rightsControllers(env *reconcile.Env) []reconcile.Controller {
	return []reconcile.Controller{
		keeper(env, rightsOf, api.ClusterRole, api.ClusterRoleBinding, api.RoleBinding),
		approver(env, "AutoApprovedByHubCSRApprovingController", "The cluster's agent asks for its own certificate again.", request.isRenewal),
	}
}

func rightsOf(cluster *kube.Object) []*kube.Object {
	if !kube.As[api.ClusterSpec](cluster.Spec).HubAcceptsClient {
		return nil
	}
	name, group := rolePrefix+cluster.Name, api.Group(api.ClusterGroupOf(cluster.Name))
	role := api.NewClusterRole(name,
		api.Allow("create get list watch", api.CSR.Group, api.CSR.Plural),
		api.Allow("renew", "register.open-cluster-management.io", api.ManagedCluster.Plural+"/clientcertificates"),
		api.Allow("get list update watch", api.ClusterGroup, api.ManagedCluster.Plural, cluster.Name),
		api.Allow("patch update", api.ClusterGroup, api.ManagedCluster.Plural+"/status", cluster.Name),
	)
	own := ofCluster(cluster, role, api.NewRoleBinding("", name, name, group),
		api.NewRoleBinding(cluster.Name, name+":registration", registrationRole.Name, group),
		api.NewRoleBinding(cluster.Name, name+":work", workRole.Name, group))
	return append([]*kube.Object{registrationRole, workRole}, own...)
}
