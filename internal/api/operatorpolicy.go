package api

import (
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// OperatorPolicySpec is the spec of an OperatorPolicy. Only a server that has a CRD for it fills in its defaults.
type OperatorPolicySpec struct {
	RemediationAction string         `json:"remediationAction,omitempty"`
	ComplianceType    ComplianceType `json:"complianceType,omitempty"`
	UpgradeApproval   string         `json:"upgradeApproval,omitempty"`
	// Subscription and OperatorGroup are those objects' specs, beside a name and a namespace. No CRD sees into them.
	Subscription     *kube.Part       `json:"subscription,omitempty"`
	OperatorGroup    *kube.Part       `json:"operatorGroup,omitempty"`
	Versions         []string         `json:"versions,omitempty"`
	ComplianceConfig ComplianceConfig `json:"complianceConfig,omitzero"`
	RemovalBehavior  RemovalBehavior  `json:"removalBehavior,omitzero"`
}

// ListedCSVs returns the names in an OperatorPolicy's versions. One entry may hold several, between commas.
func ListedCSVs(versions []string) (names []string) {
	for piece := range strings.SplitSeq(strings.Join(versions, ","), ",") {
		name := strings.TrimSpace(piece)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// ComplianceConfig gives the state that each circumstance leads to. A blank one
// is Compliant, except for DeploymentsUnavailable.
type ComplianceConfig struct {
	CatalogSourceUnhealthy       State `json:"catalogSourceUnhealthy,omitempty"`
	DeploymentsUnavailable       State `json:"deploymentsUnavailable,omitempty"`
	DeprecationsPresent          State `json:"deprecationsPresent,omitempty"`
	MinorChannelUpgradeAvailable State `json:"minorChannelUpgradeAvailable,omitempty"`
	UpgradesAvailable            State `json:"upgradesAvailable,omitempty"`
}

// RemovalBehavior says what mustnothave deletes. A blank one deletes, except for CRDs.
type RemovalBehavior struct {
	OperatorGroups string `json:"operatorGroups,omitempty"`
	Subscriptions  string `json:"subscriptions,omitempty"`
	CSVs           string `json:"clusterServiceVersions,omitempty"`
	CRDs           string `json:"customResourceDefinitions,omitempty"`
}

// The values of removalBehavior.
const (
	RemovalKeep           = "Keep"
	RemovalDelete         = "Delete"
	RemovalDeleteIfUnused = "DeleteIfUnused"
)

var operatorPolicyShape = kube.Shape{
	"complianceConfig": {
		"catalogSourceUnhealthy": nil, "deploymentsUnavailable": nil, "deprecationsPresent": nil, "minorChannelUpgradeAvailable": nil, "upgradesAvailable": nil,
	},
	"removalBehavior": {"clusterServiceVersions": nil, "customResourceDefinitions": nil, "operatorGroups": nil, "subscriptions": nil},
	"complianceType":  nil, "operatorGroup": nil, "remediationAction": nil, "severity": nil, "subscription": nil, "upgradeApproval": nil, "versions": nil,
}

// operatorPolicyDefaults are those of the real CRD. The real controller relies on them, and takes a blank for NonCompliant.
var operatorPolicyDefaults = map[string]map[string]string{
	"complianceConfig": {
		"catalogSourceUnhealthy": string(Compliant), "deploymentsUnavailable": string(NonCompliant), "deprecationsPresent": string(Compliant),
		"minorChannelUpgradeAvailable": string(Compliant), "upgradesAvailable": string(Compliant),
	},
	"removalBehavior": {
		"clusterServiceVersions": RemovalDelete, "customResourceDefinitions": RemovalKeep, "operatorGroups": RemovalDeleteIfUnused, "subscriptions": RemovalDelete,
	},
}

// OperatorPolicyStatus is the status of an OperatorPolicy.
type OperatorPolicyStatus struct {
	Compliant          State           `json:"compliant,omitempty"`
	ObservedGeneration int64           `json:"observedGeneration,omitempty"`
	Conditions         Conditions      `json:"conditions,omitempty"`
	RelatedObjects     []RelatedObject `json:"relatedObjects,omitempty"`
	// History is the newest first.
	History []PastMessage `json:"history,omitempty"`
	// Resolved is PACKAGE.NAMESPACE. Enforced policies that have the same one overlap.
	Resolved    string   `json:"resolvedSubscriptionLabel,omitempty"`
	Overlapping []string `json:"overlappingPolicies,omitempty"`
	// Intervention is when the controller will point the Subscription at a CSV that nothing refers to.
	Intervention clock.Time `json:"subscriptionInterventionTime,omitempty"`
}

// PastMessage is one compliance message in a template's own status.
type PastMessage struct {
	LastTimestamp clock.Micro `json:"lastTimestamp"`
	Message       string      `json:"message"`
}

// ManagedByOperatorPolicy is a label, and an annotation with the policy's NAMESPACE.NAME, on an enforced Subscription.
const ManagedByOperatorPolicy = "operatorpolicy." + PolicyGroup + "/managed"

// The types of an OperatorPolicy's conditions. Each is well when True, except for the two about catalogs.
const (
	ValidPolicySpec              = "ValidPolicySpec"
	OperatorGroupCompliant       = "OperatorGroupCompliant"
	SubscriptionCompliant        = "SubscriptionCompliant"
	InstallPlanCompliant         = "InstallPlanCompliant"
	CSVCompliant                 = "ClusterServiceVersionCompliant"
	CRDCompliant                 = "CustomResourceDefinitionCompliant"
	DeploymentCompliant          = "DeploymentCompliant"
	CatalogSourcesUnhealthy      = "CatalogSourcesUnhealthy"
	CatalogSourcesUnknownState   = "CatalogSourcesUnknownState"
	NoDeprecations               = "NoDeprecations"
	MinorChannelUpgradeAvailable = "MinorChannelUpgradeAvailable"
)

// The reasons of those conditions that the diagnosis tells apart.
const (
	InvalidPolicySpec           = "InvalidPolicySpec"
	TooManyOperatorGroups       = "TooManyOperatorGroups"
	OperatorGroupMismatch       = "OperatorGroupMismatch"
	InstallPlanRequiresApproval = "InstallPlanRequiresApproval"
	UnapprovedVersion           = "UnapprovedVersion"
	LastObservedUnknown         = "LastObservedUnknown"
)

// ConditionField returns the field by which a mismatch points at an OperatorPolicy's condition.
func ConditionField(conditionType string) string {
	return "status.conditions[type=" + conditionType + "].reason"
}

func operatorPolicyStatus(part *kube.Part) (State, []RelatedObject) {
	status := kube.As[OperatorPolicyStatus](part)
	return status.Compliant, status.RelatedObjects
}

func operatorPolicyGeneration(status *kube.Part) int64 {
	return kube.As[OperatorPolicyStatus](status).ObservedGeneration
}

func followsChanges(*kube.Part) time.Duration { return 0 }
