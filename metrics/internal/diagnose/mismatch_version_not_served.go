package diagnose

// versionNotServed finds a kind that the cluster has, and not in the version that a policy writes.
func versionNotServed(m mismatch) *symptom {
	if m.ServedIn == "" {
		return nil
	}
	return cause(reference, 0, "Policy %s needs the kind %s in %s, and the cluster serves it in %s.", m.policy.Name, m.Object.Kind, m.APIVersion, m.ServedIn).
		try("Change the object's apiVersion.")
}
