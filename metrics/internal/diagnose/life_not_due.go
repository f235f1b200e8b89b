package diagnose

import (
	"slices"

	"github.com/snosim/snosim/metrics/internal/judge"
)

func notDue(c cluster) *symptom {
	if c.Arrived != judge.Unset || slices.ContainsFunc(c.Outstanding(), Final) {
		return nil
	}
	return cause(unexplained, c.run.Now, "The run ended before the cluster was due to arrive.").try(laterDeadline)
}
