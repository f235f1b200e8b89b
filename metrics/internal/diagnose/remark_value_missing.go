package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
)

func valueMissing(r remark) *symptom {
	note := r.note(reconcile.MissingValue)
	if note == nil {
		return nil
	}
	policy, printed := r.original(note.Policy), cmp.Or(note.Field, "an empty value")
	s := cause(reference, note.T, "A template of policy %s finds nothing at `%s`, and puts %s in the object.", policy, note.Object, printed).
		try("Check the spelling, and that what it reads exists by then. If it may be absent, give the template a default or an if.")
	return r.run.from(s, policy, history.Ref{})
}
