package diagnose

import "github.com/snosim/snosim/internal/agent/reconcile"

func packageUnknown(r remark) *symptom {
	note := r.note(reconcile.UnknownOffer)
	if note == nil {
		return nil
	}
	return cause(unmodelled, note.T, "The package %s was installed, and no operator rule says what it brings.", note.Object).
		try("Add to the scenario: operators: [{package: %s, kinds: [{apiVersion: ..., kind: ...}]}]", note.Object)
}
