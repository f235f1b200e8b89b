package plan

import (
	"time"

	"github.com/snosim/snosim/internal/input/manifest"
)

// Change is another revision of the policies, which the hub gets once the fleet has settled.
type Change struct {
	// From and To name the revisions for people, and Roots are the paths of both.
	From, To string
	Roots    []string
	// Before is the scenario with the old revision alone.
	Before   *Plan
	Revision []manifest.Manifest
	// Window is how long the change may take, and Batch how many clusters a CGU takes at once. Zero is no limit.
	Window time.Duration
	Batch  int
	// Assumptions and Unrehearsed are sentences on how the revisions were read, and on what was left out of them.
	Assumptions, Unrehearsed []string
}
