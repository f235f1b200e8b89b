package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The annotations through which the pool controller and the machine-config daemon talk.
const (
	MachineConfigPrefix = "machineconfiguration.openshift.io/"
	DesiredConfig       = MachineConfigPrefix + "desiredConfig"
	CurrentConfig       = MachineConfigPrefix + "currentConfig"
	DaemonState         = MachineConfigPrefix + "state"
	DaemonReason        = MachineConfigPrefix + "reason"
	PostConfigAction    = MachineConfigPrefix + "post-config-action"
)

// MachinePoolSpec is the spec of a MachineConfigPool.
type MachinePoolSpec struct {
	Paused         bool                  `json:"paused"`
	ConfigSelector *metav1.LabelSelector `json:"machineConfigSelector,omitempty"`
	NodeSelector   *metav1.LabelSelector `json:"nodeSelector,omitempty"`
	Configuration  Configuration         `json:"configuration,omitzero"`
}

// Configuration is a rendered MachineConfig and those that it was made from.
type Configuration struct {
	Name   string `json:"name"`
	Source []Ref  `json:"source,omitempty"`
}

// MachinePoolStatus is the status of a MachineConfigPool.
type MachinePoolStatus struct {
	Configuration Configuration `json:"configuration,omitzero"`
	Machines      int           `json:"machineCount"`
	Updated       int           `json:"updatedMachineCount"`
	Ready         int           `json:"readyMachineCount"`
	Unavailable   int           `json:"unavailableMachineCount"`
	Degraded      int           `json:"degradedMachineCount"`
	Conditions    Conditions    `json:"conditions,omitempty"`
}
