package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/message"
	"github.com/snosim/snosim/internal/history"
)

func namespaceLacking(m mismatch) *symptom {
	refusal, name := m.refusal(), m.Object.Namespace
	if refusal == nil || name == "" || message.ParseRefusal(refusal.Message).MissingNamespace != name {
		return nil
	}
	namespace := history.Ref{Kind: api.Namespace.Name, Name: name}
	return m.policy.lacking("the namespace "+name, func(d *history.Definition) bool { return slices.Contains(d.Objects, namespace) })
}
