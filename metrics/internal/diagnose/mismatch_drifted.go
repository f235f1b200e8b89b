package diagnose

// drifted finds a policy that TALM enforced, and no longer does.
func drifted(m mismatch) *symptom {
	p := m.policy
	if !p.cluster.Done || p.root.Enforced {
		return nil
	}
	return cause(falseSuccess, 0, "TALM is through with policy %s, which is not met: %s.", p.Name, m.Mismatch).
		try("Something changed it afterwards, or it was Compliant only briefly. Soak the policy, or enforce it with a new CGU.")
}
