package diagnose

import (
	"cmp"
	"fmt"

	"github.com/snosim/snosim/internal/history"
)

func leaseLapsed(c cluster) *symptom {
	s := cause(liveness, cmp.Or(c.Lease.Renewed, c.Available.T), "The cluster stopped renewing its lease, and is no longer Available.").
		try("Check its power and its route to the hub.")
	if c.Lease.Renewed == 0 {
		return c.unavailable(s.seen("%s", c.availability()))
	}
	return c.unavailable(s.seen("the last renewal was at %s; %s", c.Lease.Renewed, c.availability()))
}

func (c cluster) availability() string {
	return fmt.Sprintf("Available has been %s since %s", cmp.Or(c.Available.Status, history.Absent), c.Available.T)
}
