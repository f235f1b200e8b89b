package diagnose

import "github.com/snosim/snosim/internal/history"

// awaitsTrigger finds an object that an operator makes only in answer to another, which is not there.
func awaitsTrigger(m mismatch) *symptom {
	if m.Problem != history.Missing || m.After == "" {
		return nil
	}
	return cause(reference, 0, "Policy %s waits for a %s, which %s makes only once %s exists.", m.policy.Name, m.Object.Kind, m.Package, m.After).
		try("Make %s in an earlier policy.", m.After)
}
