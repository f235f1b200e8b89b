package history

// These records tell how far a Compliant can be trusted.

// Behind tells where a change to a user's policy has yet to arrive. With no State it has arrived everywhere.
// A policy's first way to a cluster has none of these: its Compliance records show that.
type Behind struct {
	Seen
	Policy string `json:"policy,omitempty"`
	// State is the first place that lacks the change.
	State string `json:"state,omitempty"`
	// Object is the template that lacks it or, at the replica, the hub template's input that changed.
	Object Ref `json:"object,omitzero"`
}

// The places that a change must reach, in order.
const (
	BehindAtReplica    = "replica"
	BehindAtSpoke      = "spoke"
	BehindAtTemplate   = "template"
	BehindAtEvaluation = "evaluation"
)

// Drift tells that a template says Compliant and would not if it were evaluated now (Created), or that this is over (Gone).
type Drift struct {
	Seen
	Policy   string `json:"policy,omitempty"`
	State    string `json:"state,omitempty"`
	Template Ref    `json:"template,omitzero"`
	// Evaluated is when the template last changed. Never: its evaluationInterval rules out another evaluation.
	Evaluated Time `json:"evaluated,omitempty"`
	Never     bool `json:"never,omitempty"`
	// Object is the last to have changed of those that it reads. Writer changed it, at Changed.
	Object  Ref    `json:"object,omitzero"`
	Writer  string `json:"writer,omitempty"`
	Changed Time   `json:"since,omitempty"`
}

// Silence tells that the hub did not answer when the run ended. LastChange is when anything on it last changed.
type Silence struct {
	Seen
	LastChange Time `json:"since,omitempty"`
	// Lost: that was no fault of the scenario's, and the run gave up on the hub.
	Lost bool `json:"lost,omitempty"`
}
