package history

// Arrival is a cluster's coming or going on the hub: Applied, Removing or Gone.
type Arrival struct {
	Seen
	State string `json:"state,omitempty"`
}

// Instance is how far a ClusterInstance has come. Status is Created, or that of its Condition.
type Instance struct {
	Seen
	Status    string `json:"state,omitempty"`
	Condition string `json:"reason,omitempty"`
	Message   string `json:"message,omitempty"`
	Object    Ref    `json:"object,omitzero"`
}

// Install is an install object: Created, Running, Complete or Failed. Reason is its Completed condition's.
type Install struct {
	Seen
	State   string `json:"state,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	Object  Ref    `json:"object,omitzero"`
}

// Host is a change of a BareMetalHost's state or error.
type Host struct {
	Seen
	State        string `json:"state,omitempty"`
	ErrorType    string `json:"reason,omitempty"`
	ErrorMessage string `json:"message,omitempty"`
	Object       Ref    `json:"object,omitzero"`
	ErrorCount   int    `json:"count,omitempty"`
	// ExternallyProvisioned is that field of its spec at the time: true, false or Absent. Empty: not recorded.
	ExternallyProvisioned string `json:"externallyProvisioned,omitempty"`
}

// Absent is the value of a field that is not set.
const Absent = "absent"

// Discovery is an Agent's registration. State is Created.
type Discovery struct {
	Seen
	State  string `json:"state,omitempty"`
	Object Ref    `json:"object,omitzero"`
}

// Available is the status of a ManagedCluster's Available condition.
type Available struct {
	Seen
	Status string `json:"state,omitempty"`
	Object Ref    `json:"object,omitzero"`
}

// ClockSync tells that a ManagedCluster's ClockSynced condition turned False or, with no Status, stopped being so.
type ClockSync struct {
	Seen
	Status string `json:"state,omitempty"`
	Object Ref    `json:"object,omitzero"`
}

// Done tells that the ztp-done label was Created or, with no State, removed.
type Done struct {
	Seen
	State  string `json:"state,omitempty"`
	Object Ref    `json:"object,omitzero"`
}

// CGU is where a cluster stands in a ClusterGroupUpgrade: Created, Waiting, Invalid, Running, Complete, TimedOut or Gone.
// It is LeftOut once its pre-caching or backup has failed: Reason then says which, and Message is TALM's state for it.
type CGU struct {
	Seen
	// Policy is the one that the cluster is at.
	Policy  string `json:"policy,omitempty"`
	State   string `json:"state,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	Object  Ref    `json:"object,omitzero"`
	// Order lists the CGU's policies. It is given when State changes.
	Order []string `json:"names,omitempty"`
	// Work is the ManifestWork template that the cluster is at, in a CGU that rolls those out.
	Work string `json:"work,omitempty"`
}

// The reasons for which a cluster is Waiting in a sound CGU.
const (
	EarlierBatch = "EarlierBatch"
	NotEnabled   = "NotEnabled"
	PreCaching   = "PreCaching"
	BackingUp    = "BackingUp"
)

// IsOrdinaryWait reports whether a reason is one of those.
func IsOrdinaryWait(reason string) bool {
	return reason == EarlierBatch || reason == NotEnabled || reason == PreCaching || reason == BackingUp
}

// Claim is a ClusterClaim on a pool: Created, Assigned, Served, Removing or Gone. Reason is its Pending condition's.
type Claim struct {
	Seen
	State    string `json:"state,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Object   Ref    `json:"object,omitzero"`
	Lifetime Time   `json:"since,omitempty"`
}

// Health is what a Node's daemon, a CatalogSource or an InstallPlan says of itself. No Trouble means in order.
type Health struct {
	Seen
	Trouble string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	Object  Ref    `json:"object,omitzero"`
	// BadImage: a CatalogSource's image is not a valid image reference.
	BadImage bool `json:"badImage,omitempty"`
}

// Lease is the last renewal of a cluster's lease that the hub saw in the run.
type Lease struct {
	Seen
	Renewed Time `json:"since,omitempty"`
	// Skew is how far the time in that renewal was from the hub's, either way.
	Skew Time `json:"skew,omitempty"`
}

// SwitchedOff tells that a Field which lets a joined cluster take policies was set to false.
type SwitchedOff struct {
	Seen
	Object Ref    `json:"object,omitzero"`
	Field  string `json:"field,omitempty"`
}

// Leftover is an object whose deletion had not ended when the run did.
type Leftover struct {
	Seen
	Object     Ref    `json:"object,omitzero"`
	Finalizers string `json:"field,omitempty"`
}
