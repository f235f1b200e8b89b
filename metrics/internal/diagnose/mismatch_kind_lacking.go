package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
)

func kindLacking(m mismatch) *symptom {
	if m.Problem != history.NotServed {
		return nil
	}
	kind := m.Object.Kind
	return m.policy.lacking("the kind "+kind, func(d *history.Definition) bool { return slices.Contains(d.Provides, kind) })
}
