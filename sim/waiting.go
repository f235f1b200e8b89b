package sim

import "time"

// standstill follows for how long a paced run has not moved.
type standstill struct {
	// counts are the clusters in each state, as they have been since the last look.
	counts Progress
	looked time.Time
	// said is what the user was last told.
	said string
}
