package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/history"
)

func rival(m mismatch) *symptom {
	if s := m.operatorOverlap(); s != nil {
		return s
	}
	own, other := m.policy.Name, m.policy.cluster.Original(m.Rival)
	if other == "" || other == own {
		return nil
	}
	if rival := m.policy.cluster.run.Defined[other]; m.policy.root.Stage != "" && rival != nil && rival.Stage != "" && !rival.Enforced {
		return nil // the stages of an upgrade take turns
	}
	what := m.Object.String()
	if m.Field != "" {
		what = m.Field + " of " + what
	}
	wanted := "it there"
	if m.Problem == history.Forbidden {
		wanted = "it gone"
	}
	return cause(conflict, 0, "Policies %s and %s want different things for %s.", min(own, other), max(own, other), what).
		seen("%s wants %s, and %s leaves %s", own, cmp.Or(m.Wanted, wanted), m.Rival, cmp.Or(m.Actual, "it otherwise")).
		try("Make them agree, place them on different clusters, or give the temporary one evaluationInterval.compliant: never.")
}
