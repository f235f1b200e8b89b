package diagnose

import "github.com/snosim/snosim/internal/api/message"

// enforcingFailed quotes the controller where no server's refusal was seen.
func enforcingFailed(m mismatch) *symptom {
	for _, said := range m.policy.violations() {
		if message.FailedToEnforce(said, m.Object.Name) {
			return cause(unmet, 0, "Policy %s cannot be enforced: %.400s", m.policy.Name, said).try("Mend what the message names.")
		}
	}
	return nil
}
