package diagnose

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
)

func entriesKept(r remark) *symptom {
	note := r.note(reconcile.KeptEntries)
	if note == nil {
		return nil
	}
	policy := r.original(note.Policy)
	s := cause(falseSuccess, note.T, "Policy %s added to a list of %s and kept entries that it does not ask for.", policy, note.Object).
		try("musthave never removes list entries. If they are stale, use mustonlyhave.")
	return r.run.from(s, policy, history.Ref{})
}
