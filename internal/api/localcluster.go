package api

// LocalCluster is the name under which a hub manages itself, and a label that only that cluster has.
const LocalCluster = "local-cluster"

// LocalClusterLabels returns the labels by which a selector can tell the hub before it has joined.
// Like any cluster it then gets cloud, clusterID and those of its version.
func LocalClusterLabels() map[string]string {
	return map[string]string{
		LocalCluster:                    "true",
		"name":                          LocalCluster,
		"vendor":                        "OpenShift",
		"velero.io/exclude-from-backup": "true",
	}
}

// The set of every cluster. A stock hub binds it in GlobalNamespace, beside a Placement of the same name.
const (
	GlobalClusterSet = "global"
	GlobalNamespace  = "open-cluster-management-global-set"
)

// HubStatusKinds are the kinds that only a hub has, and whose status its controllers write.
var HubStatusKinds = []string{
	PolicySet.Name, PlacementRule.Name, Placement.Name, PlacementDecision.Name, CGU.Name, ManagedCluster.Name, AddOn.Name, View.Name, Action.Name,
	ClusterInstance.Name, AgentClusterInstall.Name, ImageClusterInstall.Name, ClusterDeployment.Name, ClusterPool.Name,
}
