package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// editedSinceMet returns who did what to the object after the policy was last met, as in
// "a step of the scenario deleted its object", or "" if the history shows no such thing.
func (m mismatch) editedSinceMet() string {
	edit, metAt := m.Edit, m.policy.MetAt
	// A controller's write at that very time is what met it.
	if edit == nil || edit.Verb == "" || edit.At < metAt || api.EnforcesPolicies(edit.Writer) && (edit.At == metAt || metAt == 0) {
		return ""
	}
	return writerName(edit.Writer) + " " + string(edit.Verb) + " its object"
}

// withEdit adds the object's last edit to the evidence.
func (m mismatch) withEdit(s *symptom) *symptom {
	if m.Edit == nil || m.Edit.Verb == "" {
		return s
	}
	return s.seen("%s %s %s at %s", writerName(m.Edit.Writer), m.Edit.Verb, m.Object, m.Edit.At)
}

// writerName says who an identity on an SNO is.
func writerName(identity string) string {
	switch {
	case identity == history.Timeline:
		return "a step of the scenario"
	case identity == history.OperatorRules:
		return "an operator rule"
	case api.EnforcesPolicies(identity):
		return "a policy"
	}
	return cmp.Or(identity, "another process")
}

// lastDoneTo returns what the closing look says was last done to one of the policy's objects.
func (p policy) lastDoneTo(object history.Ref) history.Verb {
	for _, m := range p.Probe.Mismatches {
		if m.Object == object && m.Edit != nil {
			return cmp.Or(m.Edit.Verb, history.Changed)
		}
	}
	return history.Changed
}
