package metrics

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// unset is the time of something that has not happened.
const unset history.Time = -1

// cluster is what the history has said of one cluster so far.
type cluster struct {
	history.Member
	arrived, installBegan, installed, joined history.Time
	removing, gone                           history.Time
	// The latest record of each type; Type is empty while there is none.
	instance, install, host, available, clock, claim, lease, undone history.Record

	done, discovered bool
	flaps            int // times that Available was lost
	upgrades         []*upgrade
	policies         []*policy
	// rest holds the rarer records, which only the diagnosis reads.
	rest []history.Record

	// state is the latest judgement; since is when the cluster began to be good, or to have failed.
	state string
	since history.Time
	dirty bool
}

// upgrade is one CGU's dealings with the cluster.
type upgrade struct {
	history.Record
	started, ended history.Time
	// order lists its policies.
	order []string
}

// policy is one policy on one cluster.
type policy struct {
	name                  string
	bound, was            bool
	states                [history.Hops]api.State
	present               [history.Hops]bool
	changed               [history.Hops]history.Time
	boundAt, replicatedAt history.Time
	// relapses counts the times that its templates stopped being Compliant.
	relapses int
	probe    *history.Record
}

func newCluster(member history.Member) *cluster {
	return &cluster{Member: member, arrived: unset, installBegan: unset, installed: unset, joined: unset, removing: unset, gone: unset, since: unset}
}

func (c *cluster) policy(name string) *policy {
	if p := c.find(name); p != nil {
		return p
	}
	c.policies = append(c.policies, &policy{name: name})
	return c.policies[len(c.policies)-1]
}

func (c *cluster) find(name string) *policy {
	if i := slices.IndexFunc(c.policies, func(p *policy) bool { return p.name == name }); i >= 0 {
		return c.policies[i]
	}
	return nil
}

// automatic returns the cluster's own CGU, or nil.
func (c *cluster) automatic() *upgrade {
	for _, u := range slices.Backward(c.upgrades) {
		if u.Object.Namespace == api.ZTPNamespace && u.Object.Name == c.Name {
			return u
		}
	}
	return nil
}

// unfinished returns the CGU that is not through with the cluster, or nil. A later CGU's success makes up for an earlier one's failure.
func (c *cluster) unfinished() (found *upgrade) {
	for _, u := range c.upgrades {
		switch {
		case u.State == history.Complete && found != nil && found.State == history.TimedOut:
			found = nil
		case u.State != history.Complete && u.State != history.Gone && (u.State != history.Waiting || u.Reason != "NotEnabled") && found == nil:
			found = u
		}
	}
	return found
}

// compliant reports whether every hop says so. A policy may have no ConfigurationPolicy at all.
func (p *policy) compliant() bool {
	for hop, state := range p.states {
		if state != api.Compliant && (history.Hop(hop) != history.AtTemplate || p.present[hop]) {
			return false
		}
	}
	return true
}

// The times that a state must last before a run may end on it.
var (
	shortestHold = history.TimeOf(time.Minute)
	// invalidHold lets a CGU that failed validation look again, as it does every minute.
	invalidHold = history.TimeOf(10 * time.Minute)
	// claimGrace is how long after its lifetime a claim may take to go.
	claimGrace = history.TimeOf(10 * time.Minute)
)

// assess returns the state that the cluster would end in if nothing more changed, and how long that must hold.
func (j *Judge) assess(c *cluster) (state string, hold history.Time) {
	u := c.unfinished()
	switch {
	case c.install.State == history.Failed, u != nil && u.State == history.TimedOut:
		return result.Failed, 0
	case c.removing != unset || c.Install == history.Pool:
		if c.gone != unset || c.removing == unset && c.claim.State == history.Served && c.claim.Since == 0 || c.claimEndedOnTime() {
			return result.Converged, 0
		}
		return result.Stalled, 0
	case u != nil && u.State == history.Invalid:
		return result.Failed, invalidHold
	case u != nil || c.installed == unset || c.available.State != api.True:
		return result.Stalled, 0
	}
	reached, due, hold := false, false, shortestHold
	for _, p := range c.policies {
		definition := j.roots[p.name]
		if reached = reached || p.was && p.changed[history.AtReplica] > 0; !p.bound || definition == nil {
			continue
		}
		if !p.compliant() {
			return result.Stalled, 0
		}
		hold, due = max(hold, definition.Interval), due || definition.Wave != "" && !definition.Enforced
	}
	if !reached && j.hasPolicies || due && !c.done && !j.header.NoTALM {
		return result.Stalled, 0
	}
	return result.Converged, hold
}

func (c *cluster) claimEndedOnTime() bool {
	return c.claim.State == history.Gone && c.joined != unset && (c.claim.Since == 0 || c.claim.T <= c.joined+c.claim.Since+claimGrace)
}
