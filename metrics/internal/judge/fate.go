package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// fateIn returns what really became of the cluster in a CGU.
func (c *Cluster) fateIn(u *UserCGU) result.Fate {
	e := c.RolloutOf(u)
	switch {
	case e == nil, e.Start == Unset && e.LeftOut == nil, c.LacksPoliciesOf(u):
		return result.NotReached
	case e.End == Unset && !c.outlived(e), c.leftUnmet(e), c.leftUpgrading(e), c.leftOperatorBehind(e):
		return result.NotThrough
	}
	return result.Through
}

// FateInGroup returns what really became of the cluster in a group upgrade.
func (c *Cluster) FateInGroup(g *GroupUpgrade) result.Fate {
	began := slices.ContainsFunc(g.CGUs, func(u *UserCGU) bool { return c.fateIn(u) != result.NotReached })
	switch step, _ := g.Missed(c); {
	case !began:
		return result.NotReached
	case step != nil:
		return result.NotThrough
	}
	return result.Through
}

// LacksPoliciesOf reports whether a CGU lists policies, and none of them was ever bound to the cluster.
func (c *Cluster) LacksPoliciesOf(u *UserCGU) bool {
	isOwn := func(p *Policy) bool { return p.WasBound && u.Manages(p.Name) }
	return u.Works == nil && u.Managed != nil && !slices.ContainsFunc(c.Policies, isOwn)
}

// outlived reports whether a CGU was deleted during the cluster's turn, and its policies came to be met all the same.
func (c *Cluster) outlived(e *Episode) bool {
	unmet := func(p *Policy) bool { return e.User.Manages(p.Name) && !p.Compliant() }
	return e.CGU.State == history.Gone && e.LeftOut == nil && e.User.Works == nil && !slices.ContainsFunc(c.InTurn(), unmet)
}

// leftUnmet reports whether a CGU was through with the cluster without a policy of its list ever being met there.
func (c *Cluster) leftUnmet(e *Episode) bool {
	return slices.ContainsFunc(c.InTurn(), func(p *Policy) bool {
		return e.User.Manages(p.Name) && p.ReplicatedAt <= e.End && p.MetAt == 0 && !p.Compliant()
	})
}

// leftUpgrading reports whether a rollout asked for an upgrade that never came to its end.
func (u *Upgrading) leftUpgrading(e *Episode) bool {
	asked, reached := u.PlatformAskedIn(e)
	return asked != nil && reached == Unset || u.StageFailedDuring(e) != nil
}

// leftOperatorBehind reports whether a rollout was the last word on a Subscription that ends unresolved, or short of its next version.
func (c *Cluster) leftOperatorBehind(e *Episode) bool {
	return slices.ContainsFunc(c.Subscriptions, func(s *history.Subscription) bool {
		behind := s.Reason != "" || s.Pending != "" && !s.Pinned
		return behind && c.lastToEnforce(s) == e
	})
}
