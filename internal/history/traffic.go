package history

import (
	"net/http"
	"time"
)

// Refused is a request that a server turned down. A lasting refusal is recorded at once, and any
// at its end: then it came Count times from First to Last, and State is Overcome if it was.
type Refused struct {
	Seen
	Policy  string `json:"policy,omitempty"`
	State   string `json:"state,omitempty"`
	Message string `json:"message,omitempty"`
	Object  Ref    `json:"object,omitzero"`
	Writer  string `json:"writer,omitempty"`
	Verb    string `json:"verb,omitempty"`
	OnHub   bool   `json:"onHub,omitempty"`
	Code    int    `json:"code,omitempty"`
	Count   int    `json:"count,omitempty"`
	Last    Time   `json:"since,omitempty"`
	First   Time   `json:"first,omitempty"`
	// MadeFrom is the user's object behind a generated one.
	MadeFrom Ref `json:"madeFrom,omitzero"`
	// Part tells requests of one verb and object apart: a list's selectors, what a patch touches, or a dry run.
	Part string `json:"part,omitempty"`
}

// Retryable reports whether the code tells a client to try again.
func (r *Refused) Retryable() bool {
	return r.Code == http.StatusConflict || r.Code == http.StatusTooManyRequests || r.Code >= http.StatusInternalServerError
}

// Warning is a server's warning about an unknown field.
type Warning struct {
	Seen
	Message string `json:"message,omitempty"`
	Object  Ref    `json:"object,omitzero"`
	Writer  string `json:"writer,omitempty"`
}

// Size is a large object's size against a server's limit. Field is its largest part.
type Size struct {
	Seen
	Object Ref    `json:"object,omitzero"`
	Field  string `json:"field,omitempty"`
	Writer string `json:"writer,omitempty"`
	Bytes  int    `json:"count,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}

// An object's updates are counted by UpdateWindow, and each new high is recorded in steps of UpdateStep.
const (
	UpdateWindow = 30 * time.Minute
	UpdateStep   = 40
)

// Updates tells that an object got Count updates within one window. Writer made the last.
type Updates struct {
	Seen
	Object Ref    `json:"object,omitzero"`
	Writer string `json:"writer,omitempty"`
	OnHub  bool   `json:"onHub,omitempty"`
	Count  int    `json:"count,omitempty"`
}

// Undone tells that a writer's change to an object on an SNO took back the one before it.
type Undone struct {
	Seen
	Object Ref    `json:"object,omitzero"`
	Writer string `json:"writer,omitempty"`
	// Overruled is the writer of that one. Empty: the same writer.
	Overruled string `json:"overruled,omitempty"`
}
