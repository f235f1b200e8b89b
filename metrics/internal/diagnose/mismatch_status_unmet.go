package diagnose

func statusUnmet(m mismatch) *symptom {
	if !m.InStatus() {
		return nil
	}
	return m.withoutCatalogs(m.notMet().try("A status is never enforced: something on the cluster has to set it."))
}
