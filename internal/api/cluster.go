package api

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// Names of registration.
const (
	ClusterGroup     = "cluster.open-cluster-management.io"
	Available        = "ManagedClusterConditionAvailable"
	HubAccepted      = "HubAcceptedManagedCluster"
	Joined           = "ManagedClusterJoined"
	ClockSynced      = "ManagedClusterConditionClockSynced"
	ImportSucceeded  = "ManagedClusterImportSucceeded"
	WaitingForImport = "ManagedClusterWaitForImporting"
	ClusterLease     = "managed-cluster-lease"
	AutoImportSecret = "auto-import-secret"
	FrameworkAddOn   = "governance-policy-framework"
	WorkManagerAddOn = "work-manager"
	Unreachable      = ClusterGroup + "/unreachable"
	Unavailable      = ClusterGroup + "/unavailable"
)

// OperatorGroupOfOCM is the API group of the ClusterManager and the Klusterlet.
const OperatorGroupOfOCM = "operator.open-cluster-management.io"

// NoAutoImport is the annotation that keeps a hub from connecting to a cluster, whose klusterlet is then applied by hand.
const NoAutoImport = "import.open-cluster-management.io/disable-auto-import"

// ImportManifests is the key of an import Secret that holds the klusterlet, with its bootstrap credential.
const ImportManifests = "import.yaml"

// ImportSecret returns that Secret's name.
func ImportSecret(cluster string) string { return cluster + "-import" }

// The claims from which the hub learns what a cluster is.
const (
	IDClaim          = "id.openshift.io"
	VersionClaim     = "version.openshift.io"
	KubeVersionClaim = "kubeversion.open-cluster-management.io"
	PlatformClaim    = "platform.open-cluster-management.io"
	ProductClaim     = "product.open-cluster-management.io"
)

// ClusterSpec is the spec of a ManagedCluster.
type ClusterSpec struct {
	HubAcceptsClient     bool           `json:"hubAcceptsClient"`
	LeaseDurationSeconds int            `json:"leaseDurationSeconds,omitempty"`
	Taints               []Taint        `json:"taints,omitempty"`
	ClientConfigs        []ClientConfig `json:"managedClusterClientConfigs,omitempty"`
}

// Taint keeps Placements that do not tolerate it away from a cluster.
type Taint struct {
	Key       string     `json:"key"`
	Value     string     `json:"value,omitempty"`
	Effect    string     `json:"effect"`
	TimeAdded clock.Time `json:"timeAdded,omitempty"`
}

// ClusterStatus is the status of a ManagedCluster.
type ClusterStatus struct {
	Conditions  Conditions     `json:"conditions,omitempty"`
	Allocatable *kube.Part     `json:"allocatable,omitempty"`
	Capacity    *kube.Part     `json:"capacity,omitempty"`
	Version     ClusterRelease `json:"version,omitzero"`
	Claims      []Claim        `json:"clusterClaims,omitempty"`
}

// ClusterRelease is the Kubernetes version that a cluster reports.
type ClusterRelease struct {
	Kubernetes string `json:"kubernetes,omitempty"`
}

// Claim is a ClusterClaim of an SNO, as the hub shows it.
type Claim struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Claim returns the value of a claim, or "".
func (s *ClusterStatus) Claim(name string) string {
	for _, claim := range s.Claims {
		if claim.Name == name {
			return claim.Value
		}
	}
	return ""
}

// ConditionsOf returns the conditions of an object whose agents write a ConditionsStatus; none for nil.
func ConditionsOf(o *kube.Object) Conditions {
	if o == nil || o.Status == nil {
		return nil
	}
	if o.Kind == ManagedCluster.Name {
		return kube.As[ClusterStatus](o.Status).Conditions
	}
	return kube.As[ConditionsStatus](o.Status).Conditions
}

// SetConditions writes an object's conditions if they changed, keeping the rest of its status.
func SetConditions(c *kube.Client, o *kube.Object, conditions Conditions) (*kube.Object, error) {
	if o.Kind == ManagedCluster.Name { // a status that keeps its own type is never decoded
		return c.SetStatus(o, kube.Edit(o.Status, func(s *ClusterStatus) { s.Conditions = conditions }))
	}
	return c.SetStatus(o, kube.Edit(o.Status, func(s *ConditionsStatus) { s.Conditions = conditions }))
}

// Imported reports whether the hub has put a klusterlet on the cluster.
func Imported(cluster *kube.Object) bool {
	reason := ConditionsOf(cluster).Get(ImportSucceeded).Reason
	return reason != "" && reason != WaitingForImport
}

// LiveCluster returns a ManagedCluster if both it and its namespace are live, so that objects may be made for it; else nil.
func LiveCluster(hub kube.Reader, name string) *kube.Object {
	key := kube.Key{Name: name}
	cluster := hub.Get(ManagedCluster, key)
	if !cluster.Live() || !hub.Get(Namespace, key).Live() {
		return nil
	}
	return cluster
}

// ClusterWatching returns the cluster whose agents' watches on the hub would show an object.
func ClusterWatching(kind *kube.Kind, o *kube.Object) string {
	switch {
	case kind.Namespaced:
		return o.Namespace
	case kind.Is(CSR):
		return o.Labels[OfClusterLabel]
	}
	return o.Name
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
	// Interval is the seconds between refreshes; zero means the default.
	Interval int `json:"updateIntervalSeconds,omitempty"`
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
