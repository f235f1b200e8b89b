package api

import "github.com/snosim/snosim/internal/kube"

// CatalogStatus is the status of a CatalogSource.
type CatalogStatus struct {
	ConnectionState struct {
		LastObservedState string `json:"lastObservedState"`
	} `json:"connectionState"`
}

// SubscriptionSpec is the spec of a Subscription.
type SubscriptionSpec struct {
	Package         string `json:"name"`
	Channel         string `json:"channel,omitempty"`
	Source          string `json:"source"`
	SourceNamespace string `json:"sourceNamespace"`
	Approval        string `json:"installPlanApproval,omitempty"`
	StartingCSV     string `json:"startingCSV,omitempty"`
}

// SubscriptionStatus is the status of a Subscription.
type SubscriptionStatus struct {
	State          string     `json:"state,omitempty"`
	CurrentCSV     string     `json:"currentCSV,omitempty"`
	InstalledCSV   string     `json:"installedCSV,omitempty"`
	InstallPlan    Ref        `json:"installplan,omitzero"`
	InstallPlanRef Ref        `json:"installPlanRef,omitzero"`
	Conditions     Conditions `json:"conditions,omitempty"`
}

// InstallPlanSpec is the spec of an InstallPlan.
type InstallPlanSpec struct {
	Approval string   `json:"approval"`
	Approved bool     `json:"approved"`
	CSVNames []string `json:"clusterServiceVersionNames"`
}

// PhaseStatus is the status of a ClusterServiceVersion.
type PhaseStatus struct {
	Phase      string     `json:"phase,omitempty"`
	Reason     string     `json:"reason,omitempty"`
	Conditions Conditions `json:"conditions,omitempty"`
}

// OperatorStatus lists what an operator is made of.
type OperatorStatus struct {
	Components struct {
		Refs []Component `json:"refs,omitempty"`
	} `json:"components"`
}

// Component is one object of an operator, with its conditions.
type Component struct {
	APIVersion string     `json:"apiVersion"`
	Kind       string     `json:"kind"`
	Namespace  string     `json:"namespace"`
	Name       string     `json:"name"`
	Conditions Conditions `json:"conditions,omitempty"`
}

// OperatorHubSpec says whether the default catalogs exist.
type OperatorHubSpec struct {
	DisableAllDefaultSources bool `json:"disableAllDefaultSources,omitempty"`
}

// CatalogReady is the state of a catalog that serves.
const CatalogReady = "READY"

// CatalogState returns a CatalogSource's connection state; none for nil.
func CatalogState(catalog *kube.Object) string {
	if catalog == nil {
		return ""
	}
	return kube.As[CatalogStatus](catalog.Status).ConnectionState.LastObservedState
}

// PhaseOf returns the phase of an InstallPlan or a ClusterServiceVersion; none for nil.
func PhaseOf(o *kube.Object) string {
	if o == nil {
		return ""
	}
	return kube.As[PhaseStatus](o.Status).Phase
}

// PackageAnnotation names the package of an InstallPlan or a ClusterServiceVersion.
const PackageAnnotation = "operators.operatorframework.io/package"
