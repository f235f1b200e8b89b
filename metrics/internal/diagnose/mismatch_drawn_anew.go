package diagnose

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// drawnAnew finds a value that can never match, since the policy's template draws another each time.
func drawnAnew(m mismatch) *symptom {
	c := m.policy.cluster
	if m.Problem != history.Differs || m.Edit == nil || !api.EnforcesPolicies(m.Edit.Writer) {
		return nil
	}
	for _, r := range c.Remarks {
		note, is := r.(*history.Note)
		if is && note.Topic == reconcile.Unrepeatable && c.Original(note.Policy) == m.policy.Name {
			return cause(unmet, 0, "Policy %s does not stay met, because its template calls %s and gets another result at each evaluation: %s.", m.policy.Name, note.Object, m.Mismatch).
				try("Compute the value only when the object has none, and else repeat what a lookup finds.")
		}
	}
	return nil
}
