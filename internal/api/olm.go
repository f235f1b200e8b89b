package api

// CatalogStatus is the status of a CatalogSource.
type CatalogStatus struct {
	ConnectionState struct {
		LastObservedState string `json:"lastObservedState"`
	} `json:"connectionState"`
}

// SubscriptionSpec is the spec of a Subscription.
type SubscriptionSpec struct {
	Package         string `json:"name"`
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

// PhaseStatus is the status of an InstallPlan or a ClusterServiceVersion.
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
