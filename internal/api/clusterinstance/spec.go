// Package clusterinstance holds a ClusterInstance's spec as the SiteConfig operator decodes it,
// and the checks of the operator's webhook.
//
// Users' templates see these types, so their field names are the operator's own. So is the choice
// of named string types, which a function that takes a string refuses until toString has converted them.
package clusterinstance

import (
	"cmp"

	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/snosim/snosim/internal/kube"
)

// Spec is the spec of a ClusterInstance.
type Spec struct {
	ClusterName            string              `json:"clusterName"`
	BaseDomain             string              `json:"baseDomain"`
	ClusterImageSetNameRef string              `json:"clusterImageSetNameRef"`
	PullSecretRef          LocalRef            `json:"pullSecretRef"`
	SSHPublicKey           string              `json:"sshPublicKey,omitempty"`
	ClusterType            ClusterType         `json:"clusterType,omitempty"`
	CPUArchitecture        CPUArchitecture     `json:"cpuArchitecture,omitempty"`
	CPUPartitioning        CPUPartitioningMode `json:"cpuPartitioningMode,omitempty"`
	PlatformType           PlatformType        `json:"platformType,omitempty"`
	NetworkType            string              `json:"networkType,omitempty"`
	HoldInstallation       bool                `json:"holdInstallation,omitempty"`
	InstallConfigOverrides string              `json:"installConfigOverrides,omitempty"`
	IgnitionConfigOverride string              `json:"ignitionConfigOverride,omitempty"`
	AdditionalNTPSources   []string            `json:"additionalNTPSources,omitempty"`
	ApiVIPs                []string            `json:"apiVIPs,omitempty"` //nolint:revive // the operator's spelling
	IngressVIPs            []string            `json:"ingressVIPs,omitempty"`
	MachineNetwork         []Network           `json:"machineNetwork,omitempty"`
	ClusterNetwork         []ClusterNetwork    `json:"clusterNetwork,omitempty"`
	ServiceNetwork         []Network           `json:"serviceNetwork,omitempty"`
	Proxy                  *Proxy              `json:"proxy,omitempty"`
	DiskEncryption         *DiskEncryption     `json:"diskEncryption,omitempty"`
	CaBundleRef            *LocalRef           `json:"caBundleRef,omitempty"`
	ExtraManifestsRefs     []LocalRef          `json:"extraManifestsRefs,omitempty"`
	ExtraLabels            ByKind              `json:"extraLabels,omitempty"`
	ExtraAnnotations       ByKind              `json:"extraAnnotations,omitempty"`
	SuppressedManifests    []string            `json:"suppressedManifests,omitempty"`
	PruneManifests         []KindRef           `json:"pruneManifests,omitempty"`
	TemplateRefs           []Ref               `json:"templateRefs"`
	Nodes                  []Node              `json:"nodes"`
	Reinstall              *Reinstall          `json:"reinstall,omitempty"`
}

// Node is one host of a ClusterInstance.
type Node struct {
	HostName               string            `json:"hostName"`
	Role                   string            `json:"role,omitempty"`
	BmcAddress             string            `json:"bmcAddress"`
	BmcCredentialsName     LocalRef          `json:"bmcCredentialsName"`
	BootMACAddress         string            `json:"bootMACAddress"`
	BootMode               BootMode          `json:"bootMode,omitempty"`
	CPUArchitecture        CPUArchitecture   `json:"cpuArchitecture,omitempty"`
	AutomatedCleaningMode  CleaningMode      `json:"automatedCleaningMode,omitempty"`
	IronicInspect          IronicInspect     `json:"ironicInspect,omitempty"`
	InstallerArgs          string            `json:"installerArgs,omitempty"`
	IgnitionConfigOverride string            `json:"ignitionConfigOverride,omitempty"`
	RootDeviceHints        *RootDeviceHints  `json:"rootDeviceHints,omitempty"`
	NodeNetwork            *NodeNetwork      `json:"nodeNetwork,omitempty"`
	NodeLabels             map[string]string `json:"nodeLabels,omitempty"`
	HostRef                *Ref              `json:"hostRef,omitempty"`
	ExtraLabels            ByKind            `json:"extraLabels,omitempty"`
	ExtraAnnotations       ByKind            `json:"extraAnnotations,omitempty"`
	SuppressedManifests    []string          `json:"suppressedManifests,omitempty"`
	PruneManifests         []KindRef         `json:"pruneManifests,omitempty"`
	TemplateRefs           []Ref             `json:"templateRefs"`
}

// The roles of a node.
const (
	Master  = "master"
	Worker  = "worker"
	Arbiter = "arbiter"
)

// Of returns a ClusterInstance's spec with the CRD's defaults. It is shared, and to be read only.
func Of(instance *kube.Object) *Spec {
	return kube.Memo(instance.Spec, func() *Spec { return decode(instance.Spec) })
}

func decode(part *kube.Part) *Spec {
	spec := new(Spec)
	if part != nil {
		_ = kjson.Unmarshal(part.JSON(), spec) // loading has refused a field of the wrong type
	}
	spec.NetworkType = cmp.Or(spec.NetworkType, "OVNKubernetes")
	spec.CPUArchitecture = cmp.Or(spec.CPUArchitecture, "x86_64")
	spec.CPUPartitioning = cmp.Or(spec.CPUPartitioning, "None")
	if spec.DiskEncryption != nil {
		spec.DiskEncryption.Type = cmp.Or(spec.DiskEncryption.Type, "none")
	}
	if spec.Reinstall != nil {
		spec.Reinstall.PreservationMode = cmp.Or(spec.Reinstall.PreservationMode, "None")
	}
	for i := range spec.Nodes {
		node := &spec.Nodes[i]
		node.Role = cmp.Or(node.Role, Master)
		node.BootMode = cmp.Or(node.BootMode, "UEFI")
		node.AutomatedCleaningMode = cmp.Or(node.AutomatedCleaningMode, "disabled")
	}
	return spec
}

// Count returns how many nodes have a role. It is no method, because a template could call that.
func Count(spec *Spec, role string) (count int) {
	for _, node := range spec.Nodes {
		if node.Role == role {
			count++
		}
	}
	return count
}
