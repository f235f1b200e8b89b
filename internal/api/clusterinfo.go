package api

import "github.com/snosim/snosim/internal/kube"

// InfoSynced is the condition of a ManagedClusterInfo that its cluster writes. The others are the ManagedCluster's.
const InfoSynced = "ManagedClusterInfoSynced"

// InfoStatus is the status of a ManagedClusterInfo.
type InfoStatus struct {
	Conditions   Conditions   `json:"conditions,omitempty"`
	KubeVendor   string       `json:"kubeVendor,omitempty"`
	CloudVendor  string       `json:"cloudVendor,omitempty"`
	ClusterID    string       `json:"clusterID,omitempty"`
	Version      string       `json:"version,omitempty"`
	ConsoleURL   string       `json:"consoleURL,omitempty"`
	Nodes        []InfoNode   `json:"nodeList,omitempty"`
	Distribution Distribution `json:"distributionInfo,omitzero"`
}

// InfoNode is a Node as the hub is told of it.
type InfoNode struct {
	Name     string            `json:"name"`
	Labels   map[string]string `json:"labels,omitempty"`
	Capacity *kube.Part        `json:"capacity,omitempty"`
}

// Distribution says which OpenShift a cluster runs.
type Distribution struct {
	Type      string        `json:"type,omitempty"`
	OpenShift OpenShiftInfo `json:"ocp,omitzero"`
}

// OpenShiftInfo is a cluster's version, and the way to its API.
type OpenShiftInfo struct {
	Version      string       `json:"version,omitempty"`
	ClientConfig ClientConfig `json:"managedClusterClientConfig,omitzero"`
}

// ClientConfig is the way to a cluster's API.
type ClientConfig struct {
	URL      string `json:"url,omitempty"`
	CABundle Bytes  `json:"caBundle,omitempty"`
}
