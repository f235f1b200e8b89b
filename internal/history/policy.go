package history

// In every record, a policy goes by its root's "<namespace>.<name>".

// Root is a root Policy as it now is. It has no Definition once it is gone.
type Root struct {
	Seen
	Policy     string      `json:"policy,omitempty"`
	Definition *Definition `json:"definition,omitempty"`
}

// Definition is what a root Policy asks for.
type Definition struct {
	Wave     string `json:"wave,omitempty"`
	Enforced bool   `json:"enforced,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	// CopyOf is the name of the policy that TALM copied this one from.
	CopyOf string `json:"copyOf,omitempty"`
	// Interval is its longest finite evaluation interval.
	Interval Time  `json:"interval,omitempty"`
	Objects  []Ref `json:"objects,omitempty"`
	// Provides lists the kinds that its CRDs and Subscriptions bring.
	Provides []string `json:"provides,omitempty"`
	// Needs lists the policies that it depends on.
	Needs []string `json:"needs,omitempty"`
	// Repeated is a name that two of its templates have.
	Repeated string `json:"repeated,omitempty"`

	// InformOnly lists the objects of its templates that nothing can make enforce.
	InformOnly []Ref `json:"informOnly,omitempty"`

	// Stage is that of an image-based upgrade, if the policy is there to set one.
	Stage string `json:"stage,omitempty"`
	// StageNeeds are the ConfigMaps that its ImageBasedUpgrade names.
	StageNeeds []Ref `json:"stageNeeds,omitempty"`

	TALM TALMReading `json:"talm,omitzero"`
}

// Bound tells that a policy's bindings select the cluster (Created), or no longer do (Gone).
type Bound struct {
	Seen
	Policy string `json:"policy,omitempty"`
	State  string `json:"state,omitempty"`
}

// Hop is a place where a policy's status is kept, in the order in which a change travels.
type Hop int

// The hops.
const (
	AtTemplate Hop = iota
	AtSpoke
	AtReplica
	AtRoot
	Hops
)

var hopNames = [Hops]string{"its ConfigurationPolicy", "the SNO's Policy", "the hub's replica", "the root's entry"}

func (h Hop) String() string { return hopNames[min(max(h, AtTemplate), AtRoot)] }

// Compliance is a policy's state at one hop, or Gone.
type Compliance struct {
	Seen
	Policy string `json:"policy,omitempty"`
	Hop    Hop    `json:"hop,omitempty"`
	State  string `json:"state,omitempty"`
	// ObjectChanged is, at the first hop, when the object behind the new state changed, if one did.
	ObjectChanged Time `json:"since,omitempty"`
}

// Reach is how a user's policy is placed at the end of the run.
type Reach struct {
	Seen
	Policy string `json:"policy,omitempty"`
	// Bindings counts the times that it came to be bound to a cluster, in any shard.
	Bindings int     `json:"count,omitempty"`
	Routes   []Route `json:"routes,omitempty"`
}

// Route is a PlacementBinding that names a policy, with its placement.
type Route struct {
	Binding   Ref `json:"binding,omitzero"`
	Placement Ref `json:"placement,omitzero"`
	// Missing: the placement does not exist.
	Missing bool `json:"missing,omitempty"`
	// Reason is that of its PlacementSatisfied condition.
	Reason   string `json:"reason,omitempty"`
	Selector string `json:"selector,omitempty"`
	// Misconfigured is the message of that condition, if it is True.
	Misconfigured string `json:"misconfigured,omitempty"`
	// Near is a label of the clusters that is one slip from one that the selector asks for.
	Near string `json:"near,omitempty"`
	// Restricted: the binding has a subFilter, and so binds the policy to no cluster by itself.
	Restricted bool `json:"restricted,omitempty"`
	// Edited: the placement's spec has changed since it was made.
	Edited bool `json:"edited,omitempty"`
}
