package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cguDeleted finds a policy whose last CGU was deleted before it was through with the cluster.
func cguDeleted(m mismatch) *symptom {
	p := m.policy
	if p.root.Enforced || m.InStatus() {
		return nil
	}
	for _, e := range slices.Backward(p.cluster.Episodes) {
		if !slices.Contains(e.CGU.Order, p.Name) {
			continue
		}
		if e.CGU.State != history.Gone || e.End != judge.Unset {
			return nil
		}
		s := cause(unmet, e.CGU.T, "%s was deleted before it had enforced policy %s: %s.", p.cluster.run.nameOfCGU(e.CGU.Object), p.Name, m.Mismatch).
			try("Make another CGU for the policy.")
		s.shared, s.mendable = true, true
		return s
	}
	return nil
}
