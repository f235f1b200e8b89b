package api

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// Names of registration.
const (
	ClusterGroup       = "cluster.open-cluster-management.io"
	Available          = "ManagedClusterConditionAvailable"
	Joined             = "ManagedClusterJoined"
	ClockSynced        = "ManagedClusterConditionClockSynced"
	ImportSucceeded    = "ManagedClusterImportSucceeded"
	WaitingForImport   = "ManagedClusterWaitForImporting"
	ClusterLease       = "managed-cluster-lease"
	AutoImportSecret   = "auto-import-secret"
	FrameworkAddOn     = "governance-policy-framework"
	PlacementLabel     = ClusterGroup + "/placement"
	PlacementSatisfied = "PlacementSatisfied"
	NoSetBindings      = "NoManagedClusterSetBindings"
)

// ClusterSpec is the spec of a ManagedCluster.
type ClusterSpec struct {
	HubAcceptsClient     bool    `json:"hubAcceptsClient"`
	LeaseDurationSeconds int     `json:"leaseDurationSeconds,omitempty"`
	Taints               []Taint `json:"taints,omitempty"`
}

// Taint keeps Placements that do not tolerate it away from a cluster.
type Taint struct {
	Key       string     `json:"key"`
	Value     string     `json:"value,omitempty"`
	Effect    string     `json:"effect"`
	TimeAdded clock.Time `json:"timeAdded,omitempty"`
}

// ConditionsOf returns the conditions of an object whose agents write a ConditionsStatus; none for nil.
func ConditionsOf(o *kube.Object) Conditions {
	if o == nil || o.Status == nil {
		return nil
	}
	return kube.As[ConditionsStatus](o.Status).Conditions
}

// SetConditions writes an object's conditions if they changed, keeping the rest of its status.
func SetConditions(c *kube.Client, o *kube.Object, conditions Conditions) (*kube.Object, error) {
	return c.SetStatus(o, kube.Edit(o.Status, func(s *ConditionsStatus) { s.Conditions = conditions }))
}

// Imported reports whether the hub has put a klusterlet on the cluster.
func Imported(cluster *kube.Object) bool {
	reason := ConditionsOf(cluster).Get(ImportSucceeded).Reason
	return reason != "" && reason != WaitingForImport
}

// LeaseSpec is the spec of a Lease.
type LeaseSpec struct {
	HolderIdentity string      `json:"holderIdentity,omitempty"`
	RenewTime      clock.Micro `json:"renewTime,omitempty"`
}

// Same is kube.Part's quick comparison. Leases are two writes in five.
func (s *LeaseSpec) Same(other any) bool { return *s == *other.(*LeaseSpec) }

// JSONSize is kube.Part's quick estimate.
func (s *LeaseSpec) JSONSize() int {
	return len(`{"holderIdentity":"","renewTime":"2026-01-01T00:00:00.000000Z"}`) + len(s.HolderIdentity)
}

// AddonConfigSpec says which add-ons a cluster gets.
type AddonConfigSpec struct {
	ApplicationManager   Switch `json:"applicationManager"`
	CertPolicyController Switch `json:"certPolicyController"`
	PolicyController     Switch `json:"policyController"`
	SearchCollector      Switch `json:"searchCollector"`
}

// Switch turns an add-on on.
type Switch struct {
	Enabled bool `json:"enabled"`
}

// AddOnSpec is the spec of a ManagedClusterAddOn.
type AddOnSpec struct {
	InstallNamespace string `json:"installNamespace,omitempty"`
}

// ViewSpec names the object that a ManagedClusterView shows.
type ViewSpec struct {
	Scope ViewScope `json:"scope"`
}

// ViewScope gives the kind either as Resource ("kind.group") or as Kind and Group.
type ViewScope struct {
	Resource  string `json:"resource,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Group     string `json:"apiGroup,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// ResultStatus is the status of a view or an action.
type ResultStatus struct {
	Conditions Conditions `json:"conditions,omitempty"`
	Result     *kube.Part `json:"result,omitempty"`
}

// ActionSpec is a write that the klusterlet makes for the hub.
type ActionSpec struct {
	ActionType string     `json:"actionType"`
	Kube       ActionWork `json:"kube"`
}

// ActionWork is the object of an action.
type ActionWork struct {
	Resource  string     `json:"resource,omitempty"`
	Namespace string     `json:"namespace,omitempty"`
	Name      string     `json:"name,omitempty"`
	Template  *kube.Part `json:"template,omitempty"`
}

// RuleSpec is the spec of a PlacementRule.
type RuleSpec struct {
	Clusters          []Ref                 `json:"clusters,omitempty"`
	ClusterSelector   *metav1.LabelSelector `json:"clusterSelector,omitempty"`
	ClusterConditions []ConditionFilter     `json:"clusterConditions,omitempty"`
	ClusterReplicas   *int                  `json:"clusterReplicas,omitempty"`
}

// ConditionFilter drops the clusters that have the condition with another status.
type ConditionFilter struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// RuleStatus is the status of a PlacementRule.
type RuleStatus struct {
	Decisions []RuleDecision `json:"decisions,omitempty"`
}

// Same is kube.Part's quick comparison.
func (s *RuleStatus) Same(other any) bool {
	return slices.Equal(s.Decisions, other.(*RuleStatus).Decisions)
}

// JSONSize is kube.Part's quick estimate.
func (s *RuleStatus) JSONSize() int {
	size := len(`{"decisions":[]}`)
	for _, d := range s.Decisions {
		size += len(`{"clusterName":"","clusterNamespace":""},`) + len(d.Cluster) + len(d.Namespace)
	}
	return size
}

// RuleDecision is one cluster that a PlacementRule selects.
type RuleDecision struct {
	Cluster   string `json:"clusterName"`
	Namespace string `json:"clusterNamespace"`
}

// DecisionStatus is the status of a PlacementDecision.
type DecisionStatus struct {
	Decisions []Decision `json:"decisions"`
}

// Decision is one cluster that a Placement selects.
type Decision struct {
	Cluster string `json:"clusterName"`
	Reason  string `json:"reason"`
}

// Decided is the set of clusters that a PlacementRule or a PlacementDecision lists.
type Decided map[string]bool

// DecidedBy returns the clusters that a PlacementRule or a PlacementDecision lists; none for nil.
func DecidedBy(o *kube.Object) Decided {
	if o == nil || o.Status == nil {
		return nil
	}
	return kube.Memo(o.Status, func() Decided {
		clusters := Decided{}
		if o.Kind == PlacementRule.Name {
			for _, d := range kube.As[RuleStatus](o.Status).Decisions {
				clusters[d.Cluster] = true
			}
			return clusters
		}
		for _, d := range kube.As[DecisionStatus](o.Status).Decisions {
			clusters[d.Cluster] = true
		}
		return clusters
	})
}

// PlacementSpec is the spec of a Placement.
type PlacementSpec struct {
	ClusterSets      []string     `json:"clusterSets,omitempty"`
	NumberOfClusters *int         `json:"numberOfClusters,omitempty"`
	Predicates       []Predicate  `json:"predicates,omitempty"`
	Tolerations      []Toleration `json:"tolerations,omitempty"`
}

// Predicate is one of a Placement's alternatives.
type Predicate struct {
	Required struct {
		LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
	} `json:"requiredClusterSelector"`
}

// Toleration lets a Placement keep a tainted cluster.
type Toleration struct {
	Key      string `json:"key,omitempty"`
	Operator string `json:"operator,omitempty"`
	Value    string `json:"value,omitempty"`
	Effect   string `json:"effect,omitempty"`
	Seconds  *int   `json:"tolerationSeconds,omitempty"`
}

// PlacementStatus is the status of a Placement.
type PlacementStatus struct {
	Selected   int        `json:"numberOfSelectedClusters"`
	Conditions Conditions `json:"conditions,omitempty"`
}

// ClusterSetSpec is the spec of a ManagedClusterSet.
type ClusterSetSpec struct {
	Selector ClusterSetSelector `json:"clusterSelector"`
}

// ClusterSetSelector picks a set's members; by default, by the clusterset label.
type ClusterSetSelector struct {
	Type          string                `json:"selectorType,omitempty"`
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}

// ClusterSetBindingSpec is the spec of a ManagedClusterSetBinding.
type ClusterSetBindingSpec struct {
	ClusterSet string `json:"clusterSet"`
}

// LeasePeriod returns how often a cluster, which may be nil, should renew its lease.
func LeasePeriod(cluster *kube.Object) time.Duration {
	if cluster != nil {
		if seconds := kube.As[ClusterSpec](cluster.Spec).LeaseDurationSeconds; seconds > 0 {
			return time.Duration(seconds) * time.Second
		}
	}
	return time.Minute
}

// RunLabel marks what a run has made on an external hub. Its value is the run's id.
const RunLabel = "snosim/run"
