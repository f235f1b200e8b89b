package judge

import (
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// Minute is one, in the history's time.
const Minute = history.Time(time.Minute / time.Millisecond)

const (
	// ShortestHold is how long any cluster must stay good before a run may end on it.
	ShortestHold = Minute
	// blockedHold lets a CGU that failed validation look again, as it does every minute.
	blockedHold = 10 * Minute
	// ClaimGrace is how long after its lifetime a claim may take to go.
	ClaimGrace = 10 * Minute
)

// Assess returns the state that the cluster would end in if nothing more changed, and how long that must hold.
func (c *Cluster) Assess() (state string, hold history.Time) {
	rollout, removal := c.Unfinished(), c.Episode(Removal)
	switch {
	case c.Episode(Install).Outcome == Failed, rollout != nil && rollout.Outcome == Failed:
		return result.Failed, 0
	case removal.Outcome == Succeeded:
		return c.stateOnceRemoved(), 0
	case c.Breeding != nil:
		return result.Stalled, 0
	case c.Method == history.Pool && c.claimMet():
		return result.Converged, 0
	case removal.Start != Unset, c.Method == history.Pool:
		return result.Stalled, 0
	case rollout != nil && rollout.Outcome == Blocked:
		return result.Failed, blockedHold
	case rollout != nil, c.Installed() == Unset, c.Available.Status != api.True, c.Update.Stage != "":
		return result.Stalled, 0
	case c.atWork(), c.Platform().State != history.Complete:
		return result.Stalled, 0
	case c.FailedStage() != nil:
		return result.Failed, 0
	}
	return c.assessPolicies()
}

func (c *Cluster) assessPolicies() (state string, hold history.Time) {
	reached, cguDue := false, false
	hold = ShortestHold
	for _, p := range c.Policies {
		// The hub may be through with its policies before time begins.
		reached = reached || p.WasBound && (p.Changed[history.AtReplica] > 0 || c.IsHub())
		if p.Behind != nil {
			return result.Stalled, 0
		}
		root := c.run.Roots[p.Name]
		if !p.Bound || root == nil {
			continue
		}
		if !c.Meets(p) && !c.AwaitsStage(p) {
			return result.Stalled, 0
		}
		hold = max(hold, root.Interval)
		cguDue = cguDue || root.Wave != "" && !root.Enforced
	}
	if !reached && c.NeedsPolicy() || cguDue && !c.Done && !c.run.Header.NoTALM {
		return result.Stalled, 0
	}
	for _, w := range c.Rewritings {
		hold = max(hold, c.calm(w))
	}
	return result.Converged, max(hold, c.realHold())
}

// claimMet reports whether a claim without a lifetime is served, or one that was served went on time.
func (c *Cluster) claimMet() bool {
	claim := c.Claim
	switch claim.State {
	case history.Served:
		return claim.Lifetime == 0 && c.Episode(Removal).Start == Unset
	case history.Gone:
		return c.Joined() != Unset && (claim.Lifetime == 0 || claim.T <= c.Joined()+claim.Lifetime+ClaimGrace)
	}
	return false
}

// final returns the state that the cluster ends in: one that has not been good for long enough is stalled,
// and so is one whose hub can no longer vouch for it.
func (c *Cluster) final() string {
	state, hold := c.Assess()
	unvouched := c.run.Silence != nil && c.Episode(Removal).Outcome != Succeeded
	if state == result.Converged && (c.Since+hold > c.run.Now || unvouched) {
		return result.Stalled
	}
	return state
}

// leaseGrace is how old a renewal may be, or look, before a hub gives the cluster up.
const leaseGrace = 5 * Minute

// LeaseLapsed reports whether renewals had stopped by the end of the run.
func (c *Cluster) LeaseLapsed() bool {
	return c.Lease.Renewed > 0 && c.Lease.T-c.Lease.Renewed > leaseGrace
}

// LeaseSkewed reports whether renewals go on, with times that look expired.
func (c *Cluster) LeaseSkewed() bool { return !c.LeaseLapsed() && c.Lease.Skew >= leaseGrace }
