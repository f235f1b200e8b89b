package diagnose

// templateRepeated finds two templates of one name. They share one status, so a Compliant speaks for one at most.
func templateRepeated(p policy) *symptom {
	if p.root.Repeated == "" {
		return nil
	}
	return p.blame(cause(conflict, p.BoundAt, "Policy %s has two templates named %s, which must be unique: they cannot both be evaluated.", p.Name, p.root.Repeated).
		try("Rename one of the two templates."))
}
