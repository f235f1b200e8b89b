package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// notMended is what is left of a difference: the history shows who last changed the object, and no more.
func notMended(m mismatch) *symptom {
	p, edited := m.policy, m.editedSinceMet()
	s := m.notMet()
	if edited != "" {
		s = cause(unmet, 0, "Policy %s is not met since %s: %s.", p.Name, edited, m.Mismatch)
	}
	s.mendable = true
	switch {
	case p.rollout != nil && p.rollout.CGU.State == history.TimedOut && !p.root.Enforced:
		return s.try("Nothing enforces it since its CGU timed out. Delete that, and make another.")
	case m.Edit != nil && api.EnforcesPolicies(m.Edit.Writer) && m.Edit.At >= p.cluster.run.DefinedAt[p.Name]:
		return s.try("%s has written the object, and it differs all the same: look for another policy on it, or a value that the server changes.", m.Edit.Writer)
	}
	return s.try("%s has not written the object since. Check that it runs, and that the policy's evaluationInterval lets it try again.", p.controllers())
}
