package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/history"
)

// kindNotBrought finds a kind that its operator does not serve, although that is installed.
func kindNotBrought(m mismatch) *symptom {
	installed := m.policy.cluster.subscriptions(func(s *history.Subscription) bool {
		return s.Package == m.Package && s.Installed != "" && s.Pending == ""
	})
	if m.Problem != history.NotServed || m.Package == "" || installed == nil {
		return nil
	}
	if m.After != "" {
		return cause(ordering, 0, "Policy %s needs the kind %s, which %s serves only once a %s exists.", m.policy.Name, m.Object.Kind, m.Package, m.After).
			try("Make the %s in this policy or an earlier one.", m.After)
	}
	s := installed[0]
	return cause(reference, 0, "Policy %s needs the kind %s in %s, which %s does not bring on its %s channel.", m.policy.Name, m.Object.Kind, m.APIVersion, m.Package, cmp.Or(s.Channel, "default")).
		seen("%s has %s installed", s.Object, s.Installed).
		try("Other versions of the operator have it. Change the Subscription's channel, or the object's apiVersion.")
}
