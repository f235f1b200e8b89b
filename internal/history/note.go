package history

import "encoding/json"

// Note is a line of an agent's log. Package reconcile lists the topics.
type Note struct {
	Seen
	Policy string `json:"policy,omitempty"`
	Topic  string `json:"reason,omitempty"`
	Object string `json:"message,omitempty"`
	Field  string `json:"field,omitempty"`
	About  Ref    `json:"about,omitzero"`
}

// AssumedKind tells that SNOs serve Object's kind only because a policy needs it.
type AssumedKind struct {
	Seen
	Policy     string `json:"policy,omitempty"`
	Object     Ref    `json:"object,omitzero"`
	APIVersion string `json:"field,omitempty"`
}

// Advice is about a part of the scenario that came to nothing. Source is its file and line.
type Advice struct {
	Seen
	Message string `json:"message,omitempty"`
	Source  string `json:"field,omitempty"`
	// Assert is set if that part is an assert.
	Assert *Assert `json:"assert,omitempty"`
}

// An AssumedKind and an Advice are saved as notes, with these topics.
const assumedKind, advice = "assumed-kind", "advice"

// MarshalJSON writes a note whose field comes after the object.
func (r *AssumedKind) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Note
		Kind       Ref    `json:"object,omitzero"`
		APIVersion string `json:"field,omitempty"`
	}{Note{Seen: r.Seen, Policy: r.Policy, Topic: assumedKind}, r.Object, r.APIVersion})
}

// MarshalJSON writes a note.
func (r *Advice) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Note
		Assert *Assert `json:"assert,omitempty"`
	}{Note{Seen: r.Seen, Topic: advice, Object: r.Message, Field: r.Source}, r.Assert})
}
