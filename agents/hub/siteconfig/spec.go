package siteconfig

import "github.com/snosim/snosim/internal/api"

// The Go names in this file are the variables of users' templates, so they are the operator's own.

type instanceSpec struct {
	ClusterName            string         `json:"clusterName"`
	BaseDomain             string         `json:"baseDomain"`
	ClusterImageSetNameRef string         `json:"clusterImageSetNameRef"`
	PullSecretRef          api.Ref        `json:"pullSecretRef"`
	SSHPublicKey           string         `json:"sshPublicKey"`
	ClusterType            string         `json:"clusterType"`
	CPUArchitecture        string         `json:"cpuArchitecture"`
	CPUPartitioning        string         `json:"cpuPartitioningMode"`
	PlatformType           string         `json:"platformType"`
	NetworkType            string         `json:"networkType"`
	HoldInstallation       bool           `json:"holdInstallation"`
	InstallConfigOverrides string         `json:"installConfigOverrides"`
	IgnitionConfigOverride string         `json:"ignitionConfigOverride"`
	AdditionalNTPSources   []string       `json:"additionalNTPSources"`
	ApiVIPs                []string       `json:"apiVIPs"` //nolint:revive // the operator's spelling
	IngressVIPs            []string       `json:"ingressVIPs"`
	MachineNetwork         []network      `json:"machineNetwork"`
	ClusterNetwork         []network      `json:"clusterNetwork"`
	ServiceNetwork         []network      `json:"serviceNetwork"`
	Proxy                  map[string]any `json:"proxy"`
	DiskEncryption         map[string]any `json:"diskEncryption"`
	CaBundleRef            *api.Ref       `json:"caBundleRef"`
	ExtraManifestsRefs     []api.Ref      `json:"extraManifestsRefs"`
	ExtraLabels            byKind         `json:"extraLabels"`
	ExtraAnnotations       byKind         `json:"extraAnnotations"`
	SuppressedManifests    []string       `json:"suppressedManifests"`
	PruneManifests         []api.Ref      `json:"pruneManifests"`
	TemplateRefs           []api.Ref      `json:"templateRefs"`
	Nodes                  []nodeSpec     `json:"nodes"`
}

type byKind map[string]map[string]string

type network struct {
	CIDR       string `json:"cidr"`
	HostPrefix int    `json:"hostPrefix,omitempty"`
}

type nodeSpec struct {
	HostName               string            `json:"hostName"`
	Role                   string            `json:"role"`
	BmcAddress             string            `json:"bmcAddress"`
	BmcCredentialsName     api.Ref           `json:"bmcCredentialsName"`
	BootMACAddress         string            `json:"bootMACAddress"`
	BootMode               string            `json:"bootMode"`
	CPUArchitecture        string            `json:"cpuArchitecture"`
	AutomatedCleaningMode  string            `json:"automatedCleaningMode"`
	IronicInspect          string            `json:"ironicInspect"`
	InstallerArgs          string            `json:"installerArgs"`
	IgnitionConfigOverride string            `json:"ignitionConfigOverride"`
	RootDeviceHints        map[string]any    `json:"rootDeviceHints"`
	NodeNetwork            *nodeNetwork      `json:"nodeNetwork"`
	NodeLabels             map[string]string `json:"nodeLabels"`
	HostRef                *api.Ref          `json:"hostRef"`
	ExtraLabels            byKind            `json:"extraLabels"`
	ExtraAnnotations       byKind            `json:"extraAnnotations"`
	SuppressedManifests    []string          `json:"suppressedManifests"`
	TemplateRefs           []api.Ref         `json:"templateRefs"`
}

type nodeNetwork struct {
	NetConfig  map[string]any   `json:"config"`
	Interfaces []map[string]any `json:"interfaces"`
}

type specialVars struct {
	CurrentNode                                     nodeSpec
	InstallConfigOverrides, ReleaseImage            string
	ControlPlaneAgents, WorkerAgents, ArbiterAgents int
}
