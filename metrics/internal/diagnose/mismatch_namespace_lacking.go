package diagnose

import "github.com/snosim/snosim/internal/api/message"

func namespaceLacking(m mismatch) *symptom {
	if !m.lacksNamespace() {
		return nil
	}
	return m.policy.lacking("the namespace "+m.Object.Namespace, providesNamespace(m.Object.Namespace))
}

// lacksNamespace reports whether the SNO refused the object for want of its namespace.
func (m mismatch) lacksNamespace() bool {
	refusal, name := m.refusal(), m.Object.Namespace
	return refusal != nil && name != "" && message.ParseRefusal(refusal.Message).MissingNamespace == name
}
