package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
)

func neverEnforced(m mismatch) *symptom {
	if !m.unenforced() {
		return nil
	}
	p := m.policy
	s := cause(unmet, 0, "Policy %s only informs and nothing enforces it, so nothing will ever mend this: %s.", p.Name, m.Mismatch)
	if edited := m.editedSinceMet(); edited != "" {
		s = cause(unmet, 0, "Policy %s is not met since %s, and nothing enforces it: %s.", p.Name, edited, m.Mismatch)
	}
	s.mendable = true
	for _, u := range slices.Backward(p.cluster.run.UserCGUs) {
		if u.Manages(p.Name) && p.cluster.rolloutBy(u.Object) == nil {
			return s.seen("%s lists the policy, and does not take the cluster", u.Object).try("Add the cluster to a ClusterGroupUpgrade that lists the policy.")
		}
	}
	if p.root.Wave == "" {
		return s.try("Give it the annotation %s, enforce it, or drop the check.", api.WaveAnnotation)
	}
	return s.try("Enforce it, or list it in a ClusterGroupUpgrade.")
}
