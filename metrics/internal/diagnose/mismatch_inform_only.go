package diagnose

import "slices"

func informOnly(m mismatch) *symptom {
	if s := m.operatorOnlyInforms(); s != nil {
		return s
	}
	if m.InStatus() || !slices.Contains(m.policy.root.InformOnly, m.Object) {
		return nil
	}
	return cause(unmet, 0, "Policy %s is not met, and its template is informonly, which neither the Policy nor TALM can make enforce: %s.", m.policy.Name, m.Mismatch).
		try("Make the template inform, or have something else bring the object about.")
}
