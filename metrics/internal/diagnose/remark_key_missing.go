package diagnose

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
)

func keyMissing(r remark) *symptom {
	note := r.note(reconcile.MissingKey)
	if note == nil {
		return nil
	}
	policy := r.original(note.Policy)
	s := cause(reference, note.T, "A template of policy %s reads the key %s, which %s lacks, and gets an empty value.", policy, note.Field, note.Object).
		try("Add the key, or give the template a default.")
	s.Object, s.Field = note.Object, note.Field
	return r.run.from(s, policy, history.Ref{})
}
