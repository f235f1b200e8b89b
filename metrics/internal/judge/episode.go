package judge

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// Unset is the time of something that has not happened.
const Unset history.Time = -1

// Kind is what an episode is about.
type Kind int

// The kinds. A cluster has a Rollout for each CGU that takes it, and one of each other kind at most.
const (
	Install Kind = iota // from its install object to its completion
	Join                // from installed to Available, or to a served claim
	Rollout             // from a CGU's start on the cluster to its completion there
	Removal             // from its deletion to its being gone
)

// Outcome is how an episode stands.
type Outcome int

// The outcomes.
const (
	UnderWay Outcome = iota
	Succeeded
	Failed
	Blocked // its CGU fails validation, and may yet pass it
	Dropped // its CGU is deleted, or not enabled
)

// Episode is one stretch of a cluster's life.
type Episode struct {
	Kind Kind
	// Start and End, its first success, are Unset until they come. A cluster that needed no install has an End alone.
	Start, End history.Time
	Outcome    Outcome
	// CGU is a Rollout's latest record, with the last Order that any gave.
	CGU history.CGU
	// Reached is when a Rollout came to the policy that it is, or ended, at.
	Reached history.Time
	// User is a Rollout's CGU, unless that is an automatic one.
	User *UserCGU
	// Left is when TALM was through with the cluster or gave it up, or Unset.
	Left history.Time
	// LeftOut is nil unless TALM dropped the cluster before its turn.
	LeftOut *history.CGU
}

// Covers reports whether a time lies within a Rollout's turn on the cluster.
func (e *Episode) Covers(t history.Time) bool { return Span{e.Start, e.Left}.holds(t) }

// MadeUp reports whether a later rollout has succeeded at what one failed at.
func (c *Cluster) MadeUp(failed *Episode) bool {
	later := c.Episodes[slices.Index(c.Episodes, failed)+1:]
	return slices.ContainsFunc(later, func(e *Episode) bool { return e.Kind == Rollout && e.End != Unset && c.repeats(e, failed) })
}

// Took returns how long the episode took, if it has both begun and ended.
func (e *Episode) Took() (took history.Time, over bool) {
	return e.End - e.Start, e.Start != Unset && e.End != Unset
}

func (e *Episode) begin(t history.Time) {
	if e.Start == Unset {
		e.Start = t
	}
}

// succeed reports whether this is the first success.
func (e *Episode) succeed(t history.Time) bool {
	e.Outcome = Succeeded
	if e.End != Unset {
		return false
	}
	e.End = t
	return true
}

// AwaitsTurn reports whether a Rollout, which may be nil, has yet to come to the policy.
func (e *Episode) AwaitsTurn(policy string) bool {
	if e == nil {
		return false
	}
	switch e.CGU.State {
	case history.Invalid, history.Waiting, history.Created:
		return true
	}
	return slices.Index(e.CGU.Order, policy) > slices.Index(e.CGU.Order, e.CGU.Policy)
}

// notBegun is never changed.
var notBegun = &Episode{Start: Unset, End: Unset}

// Episode returns the cluster's Install, Join or Removal. One that has not come has no times.
func (c *Cluster) Episode(kind Kind) *Episode {
	for _, e := range c.Episodes {
		if e.Kind == kind {
			return e
		}
	}
	return notBegun
}

// enter returns the cluster's Install, Join or Removal, to be changed.
func (c *Cluster) enter(kind Kind) *Episode {
	if e := c.Episode(kind); e != notBegun {
		return e
	}
	return c.newEpisode(kind)
}

func (c *Cluster) newEpisode(kind Kind) *Episode {
	e := &Episode{Kind: kind, Start: Unset, End: Unset, Left: Unset}
	c.Episodes = append(c.Episodes, e)
	return e
}

// Installed returns when the cluster was installed, or Unset.
func (c *Cluster) Installed() history.Time { return c.Episode(Install).End }

// Joined returns when the cluster first joined, or Unset.
func (c *Cluster) Joined() history.Time { return c.Episode(Join).End }

// AnyRollout reports whether one of the cluster's rollouts is as wanted.
func (c *Cluster) AnyRollout(wanted func(*Episode) bool) bool {
	return slices.ContainsFunc(c.Episodes, func(e *Episode) bool { return e.Kind == Rollout && wanted(e) })
}

// Automatic returns the latest rollout by the cluster's own CGU, or nil.
func (c *Cluster) Automatic() *Episode {
	for _, e := range slices.Backward(c.Episodes) {
		if e.CGU.Object.Namespace == api.ZTPNamespace && e.CGU.Object.Name == c.Name {
			return e
		}
	}
	return nil
}

// Unfinished returns the first rollout that is not through, or nil. A later one's success at the same work makes up for a failure.
func (c *Cluster) Unfinished() (found *Episode) {
	for _, e := range c.Episodes {
		switch {
		case e.Kind != Rollout, e.Outcome == Dropped:
		case e.Outcome != Succeeded && found == nil:
			found = e
		case e.Outcome == Succeeded && found != nil && found.Outcome == Failed && c.repeats(e, found):
			found = nil
		}
	}
	return found
}

// repeats reports whether a rollout may have taken up what another failed at. Of a user's CGU that was not recorded whole, that is assumed.
func (c *Cluster) repeats(later, failed *Episode) bool {
	if later.CGU.Object == failed.CGU.Object {
		return true
	}
	if later.User != nil && failed.User != nil && failed.User.Works != nil {
		undone := cmp.Or(failed.CGU.Work, failed.User.Works[0])
		return slices.ContainsFunc(later.User.Works, func(work string) bool { return work == undone || sameAction(work, undone) })
	}
	unfinished := failed.CGU.Order[max(0, slices.Index(failed.CGU.Order, failed.CGU.Policy)):]
	if u := c.run.UserCGU(later.CGU.Object); u != nil {
		return slices.ContainsFunc(unfinished, u.Manages)
	}
	inOrder := func(policy string) bool { return slices.Contains(later.CGU.Order, policy) }
	return later != c.Automatic() || slices.ContainsFunc(unfinished, inOrder)
}

func sameAction(work, other string) bool {
	action := api.ActionOfTemplate(work)
	return action != "" && action == api.ActionOfTemplate(other)
}
