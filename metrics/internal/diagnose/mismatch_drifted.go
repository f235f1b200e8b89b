package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

// drifted finds a policy that TALM enforced and no longer does, and whose object was changed since.
func drifted(m mismatch) *symptom {
	p, edited := m.policy, m.editedSinceMet()
	if !p.isLeftAlone() {
		return nil
	}
	s := cause(falseSuccess, 0, "TALM is through with policy %s, which is not met: %s.", p.Name, m.Mismatch)
	switch {
	case edited != "":
		s = cause(falseSuccess, 0, "Policy %s is no longer met, because %s after TALM was through: %s.", p.Name, edited, m.Mismatch)
		return s.try("An inform policy mends nothing. Stop that change, or enforce the policy with a new CGU.")
	case m.Edit != nil:
		return s.try("Nothing has changed the object since. If what its templates read has changed, it awaits a new CGU; else the server stores other than it asks for.")
	}
	return s.try("Soak the policy, or enforce it with a new CGU.")
}

// isLeftAlone reports whether the policy only informs, and TALM is through with the cluster.
func (p policy) isLeftAlone() bool {
	through := p.cluster.Done || p.cluster.AnyRollout(func(e *judge.Episode) bool { return e.Outcome == judge.Succeeded })
	return through && !p.root.Enforced && !p.isBeingEnforced()
}
