package diagnose

func objectRefused(m mismatch) *symptom {
	refusal := m.refusal()
	if refusal == nil {
		return nil
	}
	return refusalSymptom(rejected, *refusal).after("Policy %s cannot be met", m.policy.Name)
}
