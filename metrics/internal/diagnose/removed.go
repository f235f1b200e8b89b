package diagnose

import (
	"strings"

	"github.com/snosim/snosim/metrics/internal/judge"
)

// removedWhileStuck adds to the causes of a cluster's last state that it is gone. Where the cluster
// was merely under way, the removal is the cause. A fault in itself is reported as it is.
func (c cluster) removedWhileStuck(causes []*symptom) []*symptom {
	removed := c.Episode(judge.Removal).Start
	for i, s := range causes {
		switch {
		case s.isOneOf(growth, conflict):
		case s.Class == unexplained, s.isOneOf(liveness, staleStatus) && removed-s.at < unremarkable:
			causes[i] = cause(lifecycle, removed, "The cluster was removed before it had converged.").try("Remove it later.")
		default:
			s.Message = strings.TrimSuffix(s.Message, ".") + ". The cluster was removed in that state."
			s.Try = strings.Replace(s.Try, "give the scenario a later deadline", "remove the cluster later", 1)
			s.seen("its removal began at %s", removed)
		}
	}
	return causes
}
