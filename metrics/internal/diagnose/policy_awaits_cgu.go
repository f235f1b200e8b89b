package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// awaitsCGU finds an inform policy that a user's CGU lists, and has not begun to enforce.
func awaitsCGU(p policy) *symptom {
	if p.root.Enforced || p.States[history.AtReplica] != api.NonCompliant || p.isBeingEnforced() {
		return nil
	}
	run := p.cluster.run
	for _, u := range p.cluster.userCGUs() {
		if u.Deleted || u.Started != judge.Unset || u.Ended != judge.Unset || !u.Manages(p.Name) || !p.cluster.mayBeIn(u) {
			continue
		}
		if s := run.faultOf(u); s != nil {
			s.shared = true
			return s.effect(unmet, "Policy %s awaits it.", p.Name)
		}
		s := cause(unmet, u.T, "Policy %s awaits %s, which is not enabled.", p.Name, u.Object).
			on(u.Object, "spec.enable").
			try("Enable %s, with a step that patches it.", u.Object)
		s.shared, s.mendable = true, true
		return run.from(s, p.Name, u.Object)
	}
	return nil
}

// mayBeIn reports whether a CGU takes the cluster, or has not come as far as telling which it takes.
func (c cluster) mayBeIn(u *judge.UserCGU) bool {
	return u.Reason != history.NotEnabled || c.rolloutBy(u.Object) != nil
}

// rolloutBy returns the cluster's latest rollout by a CGU, or nil.
func (c cluster) rolloutBy(cgu history.Ref) *judge.Episode {
	for _, e := range slices.Backward(c.Episodes) {
		if e.CGU.Object == cgu {
			return e
		}
	}
	return nil
}

// isBeingEnforced reports whether the cluster's unfinished CGU has come to the policy.
func (p policy) isBeingEnforced() bool {
	return p.rollout != nil && slices.Contains(p.rollout.CGU.Order, p.Name) && !p.rollout.AwaitsTurn(p.Name)
}
