package history

// Logged is a complaint in the log of a user's controller, recorded when the run ends. It came Count times,
// apart from times and numbers, and last at Last. Cluster is empty for a controller of the hub.
type Logged struct {
	Seen
	Message string `json:"message,omitempty"`
	Writer  string `json:"writer,omitempty"`
	Count   int    `json:"count,omitempty"`
	Last    Time   `json:"since,omitempty"`
}

// Words returns the quoted text, to be scrubbed.
func (r *Logged) Words() *string { return &r.Message }

// Reported tells that a process other than snosim reports on a cluster: in the status of objects of
// Object's kind or, where that has a name alone, in compliance Events about the template of that name.
type Reported struct {
	Seen
	Object Ref `json:"object,omitzero"`
	// Writer is empty where the server does not tell.
	Writer string `json:"writer,omitempty"`
}
