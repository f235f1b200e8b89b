package stock

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/kube"
)

var kubernetesClaim = kube.Key{Name: "kubeversion.open-cluster-management.io"}

// Upgraded returns the writes that bring what an SNO says of its version to another one, its ClusterVersion aside.
func Upgraded(sno kube.Reader, version string) (writes machine.Writes) {
	for _, operator := range sno.List(api.ClusterOperator, "") {
		writes.Report(operator, operatorAt(operator.Status, version))
	}
	kubernetes := kubernetesOf(version)
	for _, node := range sno.List(api.Node, "") {
		patch := map[string]any{"nodeInfo": map[string]any{"kubeletVersion": kubernetes}}
		writes.Report(node, kube.OfTree(kube.MergePatch(node.Status.Tree(), patch)))
	}
	if claim := sno.Get(api.SpokeClusterClaim, kubernetesClaim); claim != nil {
		writes.Ensure(sno, api.SpokeClusterClaim, claim.WithSpec(kube.OfTree(map[string]any{"value": kubernetes})))
	}
	return writes
}

// operatorAt returns a ClusterOperator's status at a version. The fleet shares it.
func operatorAt(status *kube.Part, version string) *kube.Part {
	if status == nil {
		return nil
	}
	return machine.Shared(status, version, func() *kube.Part {
		versions := []any{map[string]any{"name": "operator", "version": version}}
		return kube.OfTree(kube.With[any](status.Map(), "versions", versions))
	})
}

// ReleaseImage returns the usual name of a release's image, for one whose image nothing tells.
func ReleaseImage(version string) string {
	return "quay.io/openshift-release-dev/ocp-release:" + version + "-x86_64"
}
