package diagnose

import "github.com/snosim/snosim/internal/history"

func kindLacking(m mismatch) *symptom {
	if m.Problem != history.NotServed {
		return nil
	}
	return m.policy.lacking("the kind "+m.Object.Kind, providesKind(m.Object.Kind))
}
