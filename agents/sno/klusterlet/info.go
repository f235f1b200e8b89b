package klusterlet

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

var caBundle = api.BytesOf([]byte(api.StandIn(5)))

// infoController is the part of the work-manager add-on that fills in the ManagedClusterInfo.
func (k *klusterlet) infoController() reconcile.Controller {
	return reconcile.Controller{Reconcile: reconcile.Once(k.inform), Watches: []reconcile.Watch{
		k.toSelf(api.ClusterInfo, always).Hub(), k.toSelf(api.AddOn, isWorkManager).Hub(), k.toSelf(api.SpokeClusterClaim, always), k.toSelf(api.Node, always),
	}}
}

func (k *klusterlet) inform(kube.Key) error {
	info := k.Hub.Get(api.ClusterInfo, kube.Key{Namespace: k.Cluster, Name: k.Cluster})
	if !info.Live() || !k.workManagerRuns() {
		return nil
	}
	claim := func(name string) string { return valueOf(k.API.Get(api.SpokeClusterClaim, kube.Key{Name: name})) }
	var nodes []api.InfoNode
	for _, node := range k.API.List(api.Node, "") {
		nodes = append(nodes, api.InfoNode{Name: node.Name, Labels: node.Labels, Capacity: kube.As[nodeResources](node.Status).Capacity})
	}
	return reconcile.Err(k.Hub.SetStatus(info, kube.Edit(info.Status, func(s *api.InfoStatus) {
		s.KubeVendor, s.CloudVendor = claim(api.ProductClaim), api.CloudOf(claim(api.PlatformClaim))
		s.ClusterID, s.Version = claim(api.IDClaim), claim(api.KubeVersionClaim)
		s.ConsoleURL, s.Nodes = claim("consoleurl.cluster.open-cluster-management.io"), nodes
		s.Distribution = api.Distribution{Type: "OCP", OpenShift: api.OpenShiftInfo{
			Version: claim(api.VersionClaim), ClientConfig: api.ClientConfig{URL: claim("apiserverurl.openshift.io"), CABundle: caBundle},
		}}
		s.Conditions = s.Conditions.Set(k.Now(), api.InfoSynced, api.True, api.InfoSynced, "Managed cluster info is synced")
	})))
}
