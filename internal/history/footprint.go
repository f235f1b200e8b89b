package history

import "github.com/snosim/snosim/internal/result"

// The states of a Certificate.
const (
	Requested = "requested"
	Approved  = "approved"
	Denied    = "denied"
	Issued    = "issued"
)

// Certificate tells how far a cluster's CSR has come.
type Certificate struct {
	Seen
	Object Ref    `json:"object,omitzero"`
	State  string `json:"state,omitempty"`
	// AddOn is whom it is for; empty for the klusterlet.
	AddOn     string `json:"addOn,omitempty"`
	Requester string `json:"requester,omitempty"`
	// Message is that of a denial.
	Message string `json:"message,omitempty"`
}

// Stored is what the hub holds for a cluster at the end of a run with the full footprint.
type Stored struct {
	Seen
	Kinds []result.StoredKind `json:"kinds,omitempty"`
}
