package diagnose

import (
	"fmt"

	"github.com/snosim/snosim/internal/history"
)

func kindLacking(m mismatch) *symptom {
	if m.Problem != history.NotServed {
		return nil
	}
	what, provides := "the kind "+m.Object.Kind, providesKind(m.Object.Kind)
	if m.APIVersion != "" && !m.policy.hasProvider(provides) {
		what += " in " + m.APIVersion
	}
	s := m.policy.lacking(what, provides)
	if m.Package != "" && !m.policy.hasProvider(provides) {
		s.Try = fmt.Sprintf("The operator %s brings it. Subscribe to that in an earlier wave, or take the object out of the policy.", m.Package)
	}
	return s
}
