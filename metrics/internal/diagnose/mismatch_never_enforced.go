package diagnose

import "github.com/snosim/snosim/internal/api"

func neverEnforced(m mismatch) *symptom {
	if !m.unenforced() {
		return nil
	}
	s := cause(unmet, 0, "Policy %s only informs and nothing enforces it, so nothing will ever mend this: %s.", m.policy.Name, m.Mismatch)
	if m.policy.root.Wave == "" {
		return s.try("Give it the annotation %s, enforce it, or drop the check.", api.WaveAnnotation)
	}
	return s.try("Enforce it, or list it in a ClusterGroupUpgrade.")
}
