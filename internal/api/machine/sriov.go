package machine

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// The kinds that SR-IOV's daemon reads. It runs on a node that has a SriovNetworkNodeState.
var (
	SriovPolicy    = kube.NewKind("sriovnetwork.openshift.io/v1", "SriovNetworkNodePolicy", "", true)
	SriovNodeState = kube.NewKind("sriovnetwork.openshift.io/v1", "SriovNetworkNodeState", "", true)
)

// What that daemon writes on its Node.
const (
	SriovState     = "sriovnetwork.openshift.io/state"
	RebootRequired = "Reboot_Required"
	Idle           = "Idle"
	// HasIOMMU stands for the host's boot loader, in which the daemon has set the arguments. No real Node has it.
	HasIOMMU = "snosim.io/iommu-arguments"
)

type sriovPolicySpec struct {
	DeviceType   string            `json:"deviceType"`
	VFs          int               `json:"numVfs"`
	NodeSelector map[string]string `json:"nodeSelector"`
}

// AwaitingIOMMU returns the policies that want vfio-pci on a node which booted without the kernel arguments for it.
func AwaitingIOMMU(cluster kube.Reader, node *kube.Object) (policies []history.Ref) {
	for _, policy := range cluster.List(SriovPolicy, "") {
		spec := kube.As[sriovPolicySpec](policy.Spec)
		wants := spec.DeviceType == "vfio-pci" && spec.VFs > 0 && labels.ValidatedSetSelector(spec.NodeSelector).Matches(labels.Set(node.Labels))
		if wants && cluster.Get(SriovNodeState, kube.Key{Namespace: policy.Namespace, Name: node.Name}) != nil {
			policies = append(policies, history.RefOf(policy))
		}
	}
	if policies == nil || hasIOMMU(cluster, node) {
		return nil
	}
	return policies
}

func hasIOMMU(cluster kube.Reader, node *kube.Object) bool {
	var arguments []string
	if config := cluster.Get(api.MachineConfig, kube.Key{Name: node.Annotations[api.CurrentConfig]}); config != nil {
		for _, line := range settingsOf(config.Spec).texts(kernelArguments) {
			arguments = append(arguments, strings.Fields(line)...)
		}
	}
	return node.Annotations[HasIOMMU] != "" || slices.Contains(arguments, "intel_iommu=on") && slices.Contains(arguments, "iommu=pt")
}
