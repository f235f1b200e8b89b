package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// versionAssumed finds a policy that asks for an operator's version where no catalog tells which there is.
func versionAssumed(m mismatch) *symptom {
	for _, s := range m.policy.cluster.subscriptions(m.asksVersionOf) {
		if s.Assumed {
			return s.madeUp(m.policy)
		}
	}
	return nil
}

func (s subscription) madeUp(p policy) *symptom {
	return cause(unmodelled, 0, "Policy %s asks for a version of %s, and no catalog tells which it has: the name %s is made up.", p.Name, s.Package, cmp.Or(s.Pending, s.Installed)).
		try("Give the index's opm render output, or its PackageManifests, under catalogs.")
}

func (m mismatch) asksVersionOf(s *history.Subscription) bool {
	switch m.Object.Kind {
	case api.Subscription.Name:
		return m.Object == s.Object && strings.HasSuffix(m.Field, "CSV") && m.InStatus() && m.Wanted != history.Absent
	case api.OperatorPolicy.Name:
		_, withheld, _ := strings.Cut(m.Says, " but approval for ")
		unlisted := s.Pending != "" && strings.Contains(withheld, s.Pending) || m.Actual == api.UnapprovedVersion
		return unlisted && slices.Contains(m.policy.cluster.Wanting(s.Object), m.policy.Name)
	case api.CSV.Name:
		named := m.Problem == history.Missing && m.Object.Name != "" && m.Object.Name != s.Pending
		return m.Object.Namespace == s.Object.Namespace && (named || strings.HasPrefix(m.Field, "spec"))
	case api.Operator.Name:
		return m.waitsFor(s) && strings.Contains(m.Wanted, api.CSV.Name) && strings.Contains(m.Wanted, s.Package+".")
	}
	return false
}
