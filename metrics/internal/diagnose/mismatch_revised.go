package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// revised finds a policy that came to ask for something else after TALM had enforced it.
func revised(m mismatch) *symptom {
	p := m.policy
	what, changed := "Policy "+p.Name, p.cluster.run.DefinedAt[p.Name]
	if p.Input != nil && p.Input.T > changed {
		what, changed = p.Input.Object.String()+", which policy "+p.Name+" reads on the hub,", p.Input.T
	}
	if !p.isLeftAlone() || m.InStatus() || changed <= max(p.MetAt, p.cluster.Joined()) || m.editedSinceMet() != "" {
		return nil
	}
	s := cause(unmet, 0, "%s was changed after TALM had enforced the policy, which awaits a ClusterGroupUpgrade: %s.", what, m.Mismatch).
		try("TALM makes one automatic CGU for a cluster. Add a step that applies a CGU of your own for the changed policies.")
	switch u := p.lastUserCGU(); {
	case u == nil:
	case u.Ended < changed:
		s.seen("%s had ended at %s", u.Object, u.Ended).try("TALM does not run a CGU again. Apply one with a new name, or delete the old one first.")
	case !slices.Contains(u.Order, p.Name):
		s = cause(falseSuccess, u.Ended, "%s reports success, and left out policy %s, which still showed Compliant for its earlier spec: %s.", u.Object, p.Name, m.Mismatch).
			seen("the CGU ended at %s, and the root's entry changed at %s", u.Ended, p.Changed[history.AtRoot]).
			try("Enable the CGU only once the changed policy shows NonCompliant.")
	}
	s.shared = true
	return s.seen("it was changed at %s", changed)
}

// lastUserCGU returns the latest user's CGU that lists the policy and succeeded on the cluster, or nil.
func (p policy) lastUserCGU() *judge.UserCGU {
	for _, u := range p.cluster.userCGUs() {
		own := p.cluster.rolloutBy(u.Object)
		if u.Manages(p.Name) && u.Ended != judge.Unset && own != nil && own.End != judge.Unset {
			return u
		}
	}
	return nil
}
