package history

// UserCGU is a ClusterGroupUpgrade that is no cluster's automatic one, as a whole. It is recorded even if it takes no cluster.
// State is Created, Waiting, Invalid, Running, Complete, TimedOut or Gone.
type UserCGU struct {
	Seen
	Object  Ref    `json:"object,omitzero"`
	State   string `json:"state,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Managed are the names, without a namespace, that its spec lists. Order holds those that TALM means to remediate.
	Managed []string `json:"managed,omitempty"`
	Order   []string `json:"names,omitempty"`
	// Blockers are the CGUs that it waits for.
	Blockers []Ref `json:"objects,omitempty"`
	Timeout  Time  `json:"timeout,omitempty"`
	// Selector is what it asks of clusters, if it names none and no cluster has that. It is given at the end of the run.
	Selector  string `json:"selector,omitempty"`
	Disabled  bool   `json:"disabled,omitempty"`
	PreCaches bool   `json:"preCaches,omitempty"`
	// Selected are the clusters that it names or selects now. Plan is TALM's batches, of which the first few are Canaries.
	Selected []string   `json:"selected,omitempty"`
	Plan     [][]string `json:"plan,omitempty"`
	Canaries int        `json:"canaries,omitempty"`
	// Works are the ManifestWork templates that it rolls out in place of policies. Owner is the group upgrade that made it.
	Works []string `json:"works,omitempty"`
	Owner Ref      `json:"owner,omitzero"`
}

// Words returns the quoted text, to be scrubbed.
func (r *UserCGU) Words() *string { return &r.Message }

// TALMReading is what in a policy trips TALM up or holds it. TALM resolves no template and assumes each value's type.
type TALMReading struct {
	// Invalid says why TALM holds the policy invalid, and Panic why each of its passes panics.
	Invalid string `json:"invalid,omitempty"`
	Panic   string `json:"panic,omitempty"`
	// SetsVersion: it holds a ClusterVersion with a spec.
	SetsVersion bool `json:"setsVersion,omitempty"`
	// Templated is a Subscription, as TALM reads it, whose name or namespace comes from a template.
	Templated string `json:"templated,omitempty"`
	// Soak is how long it asks TALM to wait once it is Compliant.
	Soak Time `json:"soak,omitempty"`
	// MetadataKept: its replicas do not get its annotations, where TALM looks for the wave.
	MetadataKept bool `json:"metadataKept,omitempty"`
	// PrecachePanic says why each pass panics over a CGU that pre-caches it.
	PrecachePanic string `json:"precachePanic,omitempty"`
}
