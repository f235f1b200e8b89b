package diagnose

import "github.com/snosim/snosim/internal/agent/reconcile"

func packageUnknown(r remark) *symptom {
	note := r.note(reconcile.UnknownOffer)
	if note == nil {
		return nil
	}
	s := cause(unmodelled, note.T, "The package %s is assumed to exist, and no catalog or operator rule says what it brings.", note.Object).
		try("Give its index under catalogs, or add to the scenario: operators: [{package: %s, kinds: [{apiVersion: ..., kind: ...}]}]", note.Object)
	if note.Field != "" {
		s.Message += " Did you mean " + note.Field + "?"
	}
	return r.about(note, s)
}
