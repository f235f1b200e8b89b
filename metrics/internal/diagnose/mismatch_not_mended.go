package diagnose

func notMended(m mismatch) *symptom {
	return m.notMet().try("Check that %s runs, and that the policy's evaluationInterval lets it try again.", m.policy.controllers())
}
