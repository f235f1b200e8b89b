package api

import (
	"strings"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// SubscriptionSpec is the spec of a Subscription.
type SubscriptionSpec struct {
	Package         string `json:"name"`
	Channel         string `json:"channel,omitempty"`
	Source          string `json:"source"`
	SourceNamespace string `json:"sourceNamespace"`
	Approval        string `json:"installPlanApproval,omitempty"`
	StartingCSV     string `json:"startingCSV,omitempty"`
}

// Catalog returns the key of the CatalogSource that it names.
func (s *SubscriptionSpec) Catalog() kube.Key {
	return kube.Key{Namespace: s.SourceNamespace, Name: s.Source}
}

// SubscriptionStatus is the status of a Subscription.
type SubscriptionStatus struct {
	State          string     `json:"state,omitempty"`
	CurrentCSV     string     `json:"currentCSV,omitempty"`
	InstalledCSV   string     `json:"installedCSV,omitempty"`
	InstallPlan    PlanRef    `json:"installplan,omitzero"`
	InstallPlanRef Ref        `json:"installPlanRef,omitzero"`
	PlanGeneration int        `json:"installPlanGeneration,omitempty"`
	Conditions     Conditions `json:"conditions,omitempty"`
	LastUpdated    clock.Time `json:"lastUpdated,omitempty"`
}

// PlanRef is a Subscription's older way to point at its InstallPlan.
type PlanRef struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        string `json:"uuid"`
}

// InstallPlanSpec is the spec of an InstallPlan.
type InstallPlanSpec struct {
	Approval   string   `json:"approval"`
	Approved   bool     `json:"approved"`
	CSVNames   []string `json:"clusterServiceVersionNames"`
	Generation int      `json:"generation,omitempty"`
}

// InstallPlanStatus is the status of an InstallPlan.
type InstallPlanStatus struct {
	Phase          string         `json:"phase,omitempty"`
	CatalogSources []string       `json:"catalogSources"`
	BundleLookups  []BundleLookup `json:"bundleLookups,omitempty"`
	Conditions     Conditions     `json:"conditions,omitempty"`
}

// BundleLookup is one bundle that an InstallPlan installs.
type BundleLookup struct {
	// CSV is the bundle's name, and Image its address.
	CSV      string `json:"identifier"`
	Image    string `json:"path"`
	Replaces string `json:"replaces"`
	Catalog  Ref    `json:"catalogSourceRef"`
	// Properties is the JSON of an object with the list "properties", each with a type and a value.
	Properties string `json:"properties,omitempty"`
}

// CSVSpec is the spec of a ClusterServiceVersion.
type CSVSpec struct {
	DisplayName  string          `json:"displayName"`
	Version      string          `json:"version,omitempty"`
	Replaces     string          `json:"replaces,omitempty"`
	InstallModes []InstallMode   `json:"installModes,omitempty"`
	CRDs         CRDDescriptions `json:"customresourcedefinitions,omitzero"`
	Install      InstallStrategy `json:"install"`
}

// InstallMode says whether an operator can watch its own, a single, several or all namespaces.
type InstallMode struct {
	Type      string `json:"type"`
	Supported bool   `json:"supported"`
}

// The types of InstallMode.
const (
	OwnNamespace    = "OwnNamespace"
	SingleNamespace = "SingleNamespace"
	MultiNamespace  = "MultiNamespace"
	AllNamespaces   = "AllNamespaces"
)

// CRDDescriptions are the kinds of an operator.
type CRDDescriptions struct {
	Owned []OwnedCRD `json:"owned,omitempty"`
}

// OwnedCRD is one version of a kind. Name is its CRD's.
type OwnedCRD struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// InstallStrategy names the Deployments of an operator.
type InstallStrategy struct {
	Strategy string `json:"strategy"`
	Spec     struct {
		Deployments []NamedDeployment `json:"deployments"`
	} `json:"spec"`
}

// NamedDeployment is a Deployment as a ClusterServiceVersion holds it.
type NamedDeployment struct {
	Name string     `json:"name"`
	Spec *kube.Part `json:"spec,omitempty"`
}

// PhaseStatus is the status of a ClusterServiceVersion.
type PhaseStatus struct {
	Phase      string     `json:"phase,omitempty"`
	Reason     string     `json:"reason,omitempty"`
	Message    string     `json:"message,omitempty"`
	Conditions Conditions `json:"conditions,omitempty"`
	Since      clock.Time `json:"lastTransitionTime,omitempty"`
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

// PhaseOf returns the phase of an InstallPlan or a ClusterServiceVersion; none for nil.
func PhaseOf(o *kube.Object) string {
	if o == nil {
		return ""
	}
	return kube.As[PhaseStatus](o.Status).Phase
}

// PackageAnnotation names the package of an InstallPlan or a ClusterServiceVersion.
const PackageAnnotation = "operators.operatorframework.io/package"

// AssumedBundle is the image of a bundle that no catalog of the scenario has. Its name and version are made up.
const AssumedBundle = "registry.example.com/assumed-bundle"

// AssumedAnnotation marks the ClusterServiceVersion of such a bundle.
const AssumedAnnotation = "snosim.io/assumed"

// The reasons of ResolutionFailed.
const (
	Unsatisfiable       = "ConstraintsNotSatisfiable"
	ResolutionPrevented = "ErrorPreventedResolution"
)

// The conditions of a Subscription.
const (
	CatalogsUnhealthy = "CatalogSourcesUnhealthy"
	ResolutionFailed  = "ResolutionFailed"
	PlanPending       = "InstallPlanPending"
	PlanMissing       = "InstallPlanMissing"
)

// The states of a Subscription.
const (
	AtLatestKnown  = "AtLatestKnown"
	UpgradePending = "UpgradePending"
)

// The phases of an InstallPlan. A CSV is Installing too.
const (
	RequiresApproval = "RequiresApproval"
	Installing       = "Installing"
	PlanComplete     = "Complete"
)

// ManualApproval makes a namespace's InstallPlans wait, if any Subscription there spells it so.
const ManualApproval = "Manual"

// PackageOf returns the package of a ClusterServiceVersion, or "". One from a real cluster shows it only in a label.
func PackageOf(csv *kube.Object) string {
	if pkg := csv.Annotations[PackageAnnotation]; pkg != "" {
		return pkg
	}
	for _, key := range kube.Keys(csv.Labels) {
		if name, is := strings.CutPrefix(key, componentPrefix); is && csv.Labels[CopiedFrom] == "" {
			return strings.TrimSuffix(name, "."+csv.Namespace)
		}
	}
	return ""
}

// CopiedFrom labels the copy that OLM makes of a ClusterServiceVersion in each namespace that it watches.
const CopiedFrom = "olm.copiedFrom"

const componentPrefix = "operators.coreos.com/"

// ComponentLabel returns the key of the label by which OLM marks all that belongs to one installed package.
func ComponentLabel(pkg, namespace string) string {
	const longest = 63
	name := pkg + "." + namespace
	return componentPrefix + strings.TrimRight(name[:min(len(name), longest)], ".-_")
}
