package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// skippedByCGU finds a CGU that lists an unmet policy, and reported success without remediating it.
func skippedByCGU(m mismatch) *symptom {
	p := m.policy
	if !m.unenforced() || p.MetAt > 0 {
		return nil
	}
	run := p.cluster.run
	for _, u := range run.UserCGUs {
		own := p.cluster.rolloutBy(u.Object)
		if own == nil || own.Outcome != judge.Succeeded || !u.Manages(p.Name) || own.End < p.ReplicatedAt {
			continue
		}
		s := cause(falseSuccess, own.End, "%s reports success, and left out policy %s: %s.", u.Object, p.Name, m.Mismatch).
			try("Enforce it with another CGU.")
		if other := run.enforcerAt(own.End, p.Name); other != nil {
			s = cause(falseSuccess, own.End, "%s reports success, and left out policy %s because %s was enforcing it on another cluster: %s.", u.Object, p.Name, other.Object, m.Mismatch).
				try("TALM skips a policy of which any of the CGU's clusters has an enforcing replica. Name the earlier CGU in blockingCRs, or give the two different clusters.")
		}
		return s
	}
	return nil
}

// enforcerAt returns a user's CGU that was remediating the policy at a time, or nil.
func (d *diagnosis) enforcerAt(t history.Time, policy string) *judge.UserCGU {
	for _, u := range d.UserCGUs {
		if u.RanAt(t) && slices.Contains(u.Order, policy) {
			return u
		}
	}
	return nil
}
