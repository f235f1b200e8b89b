package diagnose

import "github.com/snosim/snosim/internal/agent/reconcile"

func noUpgrade(r remark) *symptom {
	note := r.note(reconcile.NoUpgrade)
	if note == nil {
		return nil
	}
	return r.about(note, cause(falseSuccess, note.T, "%s is AtLatestKnown, and not at its channel's head: no upgrade leads from %s.", note.About, note.Object).
		try("Go through a channel or an index that has the versions between."))
}
