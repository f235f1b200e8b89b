package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// editedSinceMet returns who did what to the object after the policy was last met, as in
// "a step of the timeline deleted its object", or "" if the history shows no such thing.
func (m mismatch) editedSinceMet() string {
	edit, metAt := m.Edit, m.policy.MetAt
	// A controller's write at that very time is what met it.
	if edit == nil || edit.Verb == "" || edit.At < metAt || api.IsPolicyController(edit.Writer) && (edit.At == metAt || metAt == 0) {
		return ""
	}
	return describeWriter(edit.Writer) + " " + string(edit.Verb) + " its object"
}

// withEdit adds the object's last edit to the evidence.
func (m mismatch) withEdit(s *symptom) *symptom {
	if m.Edit == nil || m.Edit.Verb == "" {
		return s
	}
	return s.seen("%s %s %s at %s", describeWriter(m.Edit.Writer), m.Edit.Verb, m.Object, m.Edit.At)
}

func describeWriter(identity string) string {
	switch identity {
	case history.Timeline:
		return "a step of the timeline"
	case "operators":
		return "an operator rule"
	}
	return cmp.Or(identity, "something")
}
