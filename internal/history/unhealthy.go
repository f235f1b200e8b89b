package history

// Unhealthy is an object on an SNO that says of itself that it has failed. With no State, it has stopped saying so, or is gone.
type Unhealthy struct {
	Seen
	Object Ref `json:"object,omitzero"`
	// State is the condition or the phase, such as Degraded. Reason and Message come with it.
	State   string `json:"state,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Culprit is the user's object that is at fault, where that is another.
	Culprit Ref `json:"culprit,omitzero"`
	// Follows is another unhealthy object, whose trouble this one only repeats.
	Follows Ref `json:"follows,omitzero"`
	// Meant is the name that the one which the message misses is a slip from.
	Meant string `json:"meant,omitempty"`
}

// Words returns the quoted text, to be scrubbed.
func (r *Unhealthy) Words() *string { return &r.Message }
