package diagnose

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// operatorBlocked follows a mismatch down to an operator that OLM cannot resolve, install or run.
func operatorBlocked(m mismatch) *symptom {
	return m.throughOperators(func(s subscription) *symptom {
		found := cmp.Or(s.unresolved(), s.held())
		if m.Object.Kind == api.Subscription.Name { // its status does not show how its CSV fares
			return found
		}
		return cmp.Or(found, s.failedCSV())
	})
}

// throughOperators returns the first fault of a Subscription that the mismatch waits for.
func (m mismatch) throughOperators(fault func(subscription) *symptom) *symptom {
	for _, s := range m.policy.cluster.subscriptions(m.waitsFor) {
		if found := fault(s); found != nil {
			return found.effect(unmet, "Policy %s is not met.", m.policy.Name)
		}
	}
	return nil
}

// waitsFor reports whether the mismatch is in something that OLM writes for a Subscription.
func (m mismatch) waitsFor(s *history.Subscription) bool {
	byOLM := m.InStatus() || m.Problem == history.Missing
	switch m.Object.Kind {
	case api.Subscription.Name:
		return m.Object == s.Object && m.InStatus()
	case api.Operator.Name:
		return byOLM && m.Object.Name == s.Package+"."+s.Object.Namespace
	case api.CSV.Name, api.InstallPlan.Name:
		return byOLM && m.Object.Namespace == s.Object.Namespace
	}
	return m.Problem == history.NotServed && s.Installed == "" && slices.Contains(s.Kinds, m.Object.Kind)
}
