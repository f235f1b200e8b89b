package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// operatorUnsubscribed finds a policy that waits for the Operator of one package, where its namespace subscribes to another.
func operatorUnsubscribed(m mismatch) *symptom {
	c := m.policy.cluster
	beside := c.subscriptions(func(s *history.Subscription) bool { return strings.HasSuffix(m.Object.Name, "."+s.Object.Namespace) })
	if m.Object.Kind != api.Operator.Name || !m.InStatus() || beside == nil || c.subscriptions(m.waitsFor) != nil {
		return nil
	}
	s := beside[0]
	awaited := strings.TrimSuffix(m.Object.Name, "."+s.Object.Namespace)
	return s.at("spec.name", cause(reference, 0, "Policy %s waits for the operator %s, and %s asks for the package %s.", m.policy.Name, awaited, s.Object, s.Package).
		try("An Operator is named PACKAGE.NAMESPACE. Mend the one that is misspelt."))
}
