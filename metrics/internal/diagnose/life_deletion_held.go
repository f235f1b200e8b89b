package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

func deletionHeld(c cluster) *symptom {
	removal := c.Episode(judge.Removal)
	if (removal.Start == judge.Unset || removal.Outcome == judge.Succeeded) && c.Claim.State != history.Removing {
		return nil
	}
	s := cause(lifecycle, max(removal.Start, c.Claim.T), "The cluster's deletion never ended.").
		try("Something of it is left, and is not being deleted. A step with remove: true takes all of a cluster away.")
	for _, left := range c.Leftovers {
		if left.Finalizers == "" {
			continue
		}
		s.seen("%s is held by %s", left.Object, left.Finalizers)
		if s.Object == "" {
			s.on(left.Object, "metadata.finalizers").try("Look at the controller that owns the finalizer.")
			s.Message = "The cluster's deletion never ended: its " + left.Object.Kind + " is held by the finalizer " + left.Finalizers + "."
		}
	}
	return s
}
