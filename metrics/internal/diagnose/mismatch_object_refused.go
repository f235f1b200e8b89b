package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/api/message"
)

func objectRefused(m mismatch) *symptom {
	refusal := m.refusal()
	if refusal == nil {
		return m.operatorInvalid()
	}
	s := refusalSymptom(rejected, *refusal).after("Policy %s cannot be met", m.policy.Name)
	s.Message += spellingHint(refusal.Object.Kind, refusal.Message)
	if m.Entries && m.Wanted != "" && m.Actual != "" {
		s.Try += " musthave adds to a list and keeps the old entries, so that " + m.Field + " holds both: mustonlyhave replaces it."
	}
	return s
}

// spellingHint offers, in brackets, the right names for the fields of an SNO's kind that a server calls unknown.
func spellingHint(kind, said string) string {
	var hints []string
	for _, path := range message.UnknownFields(said) {
		if hint := fields.Mend(kind, fields.ParsePath(path)); hint != "" {
			hints = append(hints, hint)
		}
	}
	if hints == nil {
		return ""
	}
	return " (" + strings.Join(hints, "; ") + ")"
}
