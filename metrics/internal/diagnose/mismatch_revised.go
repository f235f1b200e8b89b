package diagnose

// revised finds a policy that was changed after TALM had enforced it.
func revised(m mismatch) *symptom {
	p := m.policy
	changed := p.cluster.run.DefinedAt[p.Name]
	if !p.isLeftAlone() || m.InStatus() || changed <= max(p.MetAt, p.cluster.Joined()) || m.editedSinceMet() != "" {
		return nil
	}
	s := cause(unmet, 0, "Policy %s was changed after TALM had enforced it, and awaits a ClusterGroupUpgrade: %s.", p.Name, m.Mismatch).
		seen("the policy was changed at %s", changed).
		try("TALM makes one automatic CGU for a cluster. Add a step that applies a CGU of your own for the changed policies.")
	s.shared = true
	return s
}
