package diagnose

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
)

func templateRandom(r remark) *symptom {
	note := r.note(reconcile.Unrepeatable)
	if note == nil {
		return nil
	}
	policy := r.original(note.Policy)
	s := cause(unmodelled, note.T, "A template of policy %s calls %s, whose result on a real cluster can differ at each evaluation.", policy, note.Object).
		try("If the result reaches the object, the policy may not stay Compliant. Sort a list with sortAlpha, and draw a random value only when the object has none.")
	return r.run.from(s, policy, history.Ref{})
}
