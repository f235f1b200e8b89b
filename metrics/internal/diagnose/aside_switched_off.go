package diagnose

// switchedOff finds a cluster that a real hub would have cut off from its policies.
func switchedOff(sc scope) (found []*symptom) {
	for _, r := range sc.SwitchedOff {
		s := cause(unmodelled, r.T, "%s of %s was set to false after the cluster had joined. A real hub then keeps its policies from it, and here they still arrive.", r.Field, r.Object).
			on(r.Object, r.Field).
			try("To cut a cluster off, use the fault partition, or remove it.")
		found = append(found, sc.run.from(s, "", r.Object))
	}
	return found
}
