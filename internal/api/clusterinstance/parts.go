package clusterinstance

import "sigs.k8s.io/yaml"

type (
	// ClusterType is the cluster's topology.
	ClusterType string
	// CPUArchitecture is that of the cluster or of a node.
	CPUArchitecture string
	// CPUPartitioningMode says whether the platform's workloads are pinned.
	CPUPartitioningMode string
	// PlatformType is the platform that the installer is told of.
	PlatformType string
	// BootMode is how a host's firmware boots.
	BootMode string
	// CleaningMode says whether a host's disks are wiped.
	CleaningMode string
	// IronicInspect is "disabled", or empty for a host that is inspected.
	IronicInspect string
	// PreservationMode says what a reinstall keeps.
	PreservationMode string
)

// The topologies that the operator tells apart.
const (
	SNO         ClusterType = "SNO"
	Hosted      ClusterType = "HostedControlPlane"
	WithArbiter ClusterType = "HighlyAvailableArbiter"
)

// AllNodes turns CPU partitioning on.
const AllNodes CPUPartitioningMode = "AllNodes"

// ByKind holds labels or annotations for each kind that is rendered.
type ByKind = map[string]map[string]string

// LocalRef names an object in the ClusterInstance's namespace.
type LocalRef struct {
	Name string `json:"name,omitempty"`
}

// Ref names a template ConfigMap or a host.
type Ref struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// KindRef names a kind to prune.
type KindRef struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

// Network is a machine or service network.
type Network struct {
	CIDR string `json:"cidr"`
}

// ClusterNetwork is a network of pods.
type ClusterNetwork struct {
	CIDR       string `json:"cidr"`
	HostPrefix int32  `json:"hostPrefix,omitempty"`
}

// Proxy is the cluster's proxy.
type Proxy struct {
	HTTPProxy  string `json:"httpProxy,omitempty"`
	HTTPSProxy string `json:"httpsProxy,omitempty"`
	NoProxy    string `json:"noProxy,omitempty"`
}

// DiskEncryption says how the nodes' disks are encrypted.
type DiskEncryption struct {
	Type string `json:"type,omitempty"`
	Tang []Tang `json:"tang,omitempty"`
}

// Tang is a key server.
type Tang struct {
	URL        string `json:"url,omitempty"`
	Thumbprint string `json:"thumbprint,omitempty"`
}

// Reinstall asks for an installed cluster to be installed again.
type Reinstall struct {
	Generation       string           `json:"generation"`
	PreservationMode PreservationMode `json:"preservationMode"`
}

// RootDeviceHints pick the disk to install on.
type RootDeviceHints struct {
	DeviceName         string `json:"deviceName,omitempty"`
	HCTL               string `json:"hctl,omitempty"`
	Model              string `json:"model,omitempty"`
	Vendor             string `json:"vendor,omitempty"`
	SerialNumber       string `json:"serialNumber,omitempty"`
	MinSizeGigabytes   int    `json:"minSizeGigabytes,omitempty"`
	WWN                string `json:"wwn,omitempty"`
	WWNWithExtension   string `json:"wwnWithExtension,omitempty"`
	WWNVendorExtension string `json:"wwnVendorExtension,omitempty"`
	Rotational         *bool  `json:"rotational,omitempty"`
}

// NodeNetwork is the spec of a node's NMStateConfig.
type NodeNetwork struct {
	Interfaces []*Interface `json:"interfaces,omitempty"`
	NetConfig  NetConfig    `json:"config"`
}

// Interface ties a name in a NetConfig to a MAC.
type Interface struct {
	Name       string `json:"name"`
	MacAddress string `json:"macAddress"`
}

// NetConfig is nmstate's configuration. It is held as YAML, so a template can print it and cannot look into it.
type NetConfig struct {
	Raw []byte
}

// String returns the YAML.
func (c NetConfig) String() string { return string(c.Raw) }

// MarshalJSON gives the configuration itself.
func (c NetConfig) MarshalJSON() ([]byte, error) { return yaml.YAMLToJSON(c.Raw) }

// UnmarshalJSON takes any configuration.
func (c *NetConfig) UnmarshalJSON(text []byte) (err error) {
	c.Raw, err = yaml.JSONToYAML(text)
	return err
}
