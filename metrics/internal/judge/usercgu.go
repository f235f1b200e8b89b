package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// UserCGU is one of a user's CGUs. One that is deleted and made again is another.
type UserCGU struct {
	// UserCGU is its latest record before it was deleted.
	history.UserCGU
	Deleted bool
	Made    history.Time
	// Started and Ended are Unset until TALM begins to remediate, and until it stops.
	Started, Ended history.Time
	// Blocked is how long it has waited for other CGUs.
	Blocked history.Time
	// Group is the group upgrade that made it, or nil. Actions are those of its step.
	Group   *GroupUpgrade
	Actions []string
}

// Span is from its start to its end. One that found nothing to do has a span of no length.
func (u *UserCGU) Span() Span {
	if u.Started == Unset && u.State == history.Complete {
		return Span{u.Ended, u.Ended}
	}
	return Span{u.Started, u.Ended}
}

// Selects reports whether the CGU names or selects the cluster.
func (u *UserCGU) Selects(c *Cluster) bool {
	_, selected := slices.BinarySearch(u.Selected, c.Name)
	return selected || c.RolloutOf(u) != nil
}

// RolloutOf returns the cluster's part in a user's CGU, or nil.
func (c *Cluster) RolloutOf(u *UserCGU) *Episode {
	for _, e := range slices.Backward(c.Episodes) {
		if e.User == u {
			return e
		}
	}
	return nil
}

// Manages reports whether its spec lists the policy.
func (u *UserCGU) Manages(policy string) bool {
	return slices.Contains(u.Managed, api.RootOf(policy).Name)
}

// RanAt reports whether it was remediating at a time.
func (u *UserCGU) RanAt(t history.Time) bool {
	return u.Started != Unset && u.Started <= t && (u.Ended == Unset || u.Ended >= t)
}

// IsBlocked reports whether it waits for another CGU.
func (u *UserCGU) IsBlocked() bool {
	return u.State == history.Waiting && (u.Reason == api.IncompleteBlocker || u.Reason == api.MissingBlocker)
}

func (u *UserCGU) mayMove() bool { return u.Ended == Unset && u.Reason != history.NotEnabled }

// UserCGU returns the latest of a name, or nil.
func (run *Run) UserCGU(object history.Ref) *UserCGU {
	for _, u := range slices.Backward(run.UserCGUs) {
		if u.Object == object {
			return u
		}
	}
	return nil
}

func (run *Run) addUserCGU(r *history.UserCGU) {
	u := run.UserCGU(r.Object)
	if u == nil || u.Deleted {
		u = &UserCGU{Made: r.T, Started: Unset, Ended: Unset}
		run.UserCGUs = append(run.UserCGUs, u)
		if g := run.groupUpgrade(r.Owner); g != nil {
			u.Group, u.Actions = g, g.actionsOf(r.Object.Name)
			g.CGUs = append(g.CGUs, u)
		}
	}
	if r.Selector != "" && r.State == u.State {
		u.Selector = r.Selector
		return
	}
	if u.IsBlocked() {
		u.Blocked += r.T - u.T
	}
	selected := r.Selected
	if u.Started != Unset { // its own actions may have changed the labels that it selects by
		selected = u.Selected
	}
	switch {
	case r.State == history.Running && u.Started == Unset:
		u.Started = r.T
	case u.Ended == Unset && slices.Contains([]string{history.Complete, history.TimedOut, history.Gone}, r.State):
		u.Ended = r.T
	}
	if r.State == history.Gone {
		u.Deleted = true
		return
	}
	u.UserCGU = *r
	u.Selected = selected
}
