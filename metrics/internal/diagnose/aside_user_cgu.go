package diagnose

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// userCGUFaulty finds a user's CGU that did not do its work, even if no cluster is the worse for it.
func userCGUFaulty(sc scope) (found []*symptom) {
	if sc.cluster != nil || sc.run.CutShort() {
		return nil
	}
	for _, u := range sc.run.UserCGUs {
		s := sc.run.faultOf(u)
		if s == nil || u.State == history.TimedOut && (sc.run.holdsAnyUp(u) || isToldByItsGroup(u)) {
			continue
		}
		if u.Deleted {
			s.warning().seen("it was deleted afterwards")
		}
		s.follows = true
		found = append(found, s)
	}
	return found
}

// isToldByItsGroup reports whether the CGU is a step of a group upgrade whose clusters have findings for what it missed.
func isToldByItsGroup(u *judge.UserCGU) bool {
	return u.Group != nil && u.Group.State == history.Complete
}

// faultOf returns why a CGU did not start, or that it timed out; or nil.
func (d *diagnosis) faultOf(u *judge.UserCGU) *symptom {
	cgu := history.CGU{Seen: u.Seen, Object: u.Object, State: u.State, Reason: u.Reason, Message: u.Message}
	switch {
	case isRefusedByTALM(cgu):
		return d.cannotStart(cgu, d.managedBy(u))
	case u.State == history.Created:
		return cmp.Or(d.panicOn(cgu, d.managedBy(u)), d.refusedTALM(u.Object), d.untouched(cgu))
	case u.State == history.TimedOut:
		timedOut := cause(liveness, u.T, "%s timed out: %s.", u.Object, u.Message).
			seen("its timeout is %s", u.Timeout).
			try("Give it a longer timeout. A CGU that timed out is not tried again.")
		d.tellWhoTimedOut(timedOut, u)
		return cmp.Or(d.spentBlocked(u), d.refusedTALM(u.Object), d.blameCGU(timedOut, u.Object))
	}
	return nil
}

// tellWhoTimedOut names the first cluster whose turn ran out.
func (d *diagnosis) tellWhoTimedOut(s *symptom, u *judge.UserCGU) {
	for _, c := range d.Clusters {
		own := cluster{c, d}.rolloutBy(u.Object)
		switch {
		case own == nil || own.Outcome != judge.Failed || own.Start == judge.Unset:
			continue
		case fatalOutage(c, own) != nil:
			s.seen("%s timed out at %s, and had not been Available since %s", c.Name, own.CGU.T, fatalOutage(c, own).Start).
				try("Leave out the clusters that are away, or expect this finding.")
		case c.FailureDuring(own) != "":
			s.seen("%s timed out because its upgrade failed: %s", c.Name, c.FailureDuring(own)).
				try("More time would not have helped. Delete the CGU once another has made up for it, or expect this finding.")
		default:
			s.seen("%s timed out at %s", c.Name, cmp.Or(own.CGU.Work, "policy "+own.CGU.Policy))
		}
		return
	}
}

// holdsAnyUp reports whether the CGU, or the group upgrade that it is a step of, is part of some cluster's own finding.
func (d *diagnosis) holdsAnyUp(u *judge.UserCGU) bool {
	return slices.ContainsFunc(d.Clusters, func(c *judge.Cluster) bool {
		unfinished := c.Unfinished()
		if unfinished == nil {
			return false
		}
		sameGroup := u.Group != nil && unfinished.User != nil && unfinished.User.Group == u.Group
		return sameGroup || unfinished.CGU.Object == u.Object
	})
}
