package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// These are the records that begin and end episodes.

func (c *Cluster) addArrival(r *history.Arrival) {
	switch {
	case r.State == history.Removing:
		c.beginRemoval(r.T)
	case r.State == history.Gone:
		c.enter(Removal).succeed(r.T)
	case c.Arrived == Unset:
		c.Arrived = r.T
	}
	if c.Method == history.Preinstalled || c.IsHub() {
		c.installed(r.T)
	}
}

func (c *Cluster) addInstall(r *history.Install) {
	c.Installer = *r
	install := c.enter(Install)
	install.begin(r.T)
	switch {
	case r.State == history.Failed:
		install.Outcome = Failed
	case r.State == history.Complete, install.End != Unset:
		c.installed(r.T)
	default:
		install.Outcome = UnderWay
	}
}

func (c *Cluster) installed(t history.Time) {
	if c.enter(Install).succeed(t) {
		c.run.progress.Installed++
		c.enter(Join).begin(t)
	}
}

func (c *Cluster) joined(t history.Time) {
	if c.enter(Join).succeed(t) {
		c.run.progress.Managed++
	}
}

func (c *Cluster) addAvailable(r *history.Available) {
	if r.Status == api.True {
		c.joined(r.T)
		if last := len(c.Outages) - 1; last >= 0 && c.Outages[last].End == Unset {
			c.Outages[last].End = r.T
		}
	} else if c.Available.Status == api.True {
		c.Outages = append(c.Outages, Span{r.T, Unset})
	}
	c.Available = *r
}

func (c *Cluster) addClaim(r *history.Claim) {
	c.Claim = *r
	if r.State == history.Assigned || r.State == history.Served {
		c.installed(r.T)
	}
	if r.State == history.Served {
		c.joined(r.T)
	}
}

func (c *Cluster) addCGU(r *history.CGU) {
	rollout := c.rolloutBy(r.Object)
	before := rollout.CGU
	if p := c.Policy(before.Policy); p != nil && before.Policy != r.Policy && p.States[history.AtRoot] == api.Compliant {
		c.sample(p.Name, cguHop, max(p.Changed[history.AtRoot], before.T), r.T)
	}
	if r.State == history.Running && r.Policy != before.Policy {
		rollout.Reached = r.T
	}
	rollout.CGU = *r
	if r.Order == nil {
		rollout.CGU.Order = before.Order
	}
	if r.State == history.TimedOut && r.Policy+r.Work == "" && c.run.RecordsUpgrades() { // TALM does not say where a canary was
		rollout.CGU.Policy, rollout.CGU.Work = before.Policy, before.Work
	}
	rollout.Outcome = UnderWay
	if rollout.Left == Unset && slices.Contains([]string{history.Complete, history.TimedOut, history.Gone}, r.State) {
		rollout.Left = r.T
	}
	switch {
	case r.State == history.LeftOut:
		rollout.Outcome, rollout.LeftOut = Failed, r
	case r.State == history.Running:
		rollout.begin(r.T)
	case r.State == history.Complete:
		rollout.begin(r.T)
		rollout.succeed(r.T)
	case r.State == history.TimedOut:
		rollout.Outcome = Failed
	case r.State == history.Invalid:
		rollout.Outcome = Blocked
	case r.State == history.Gone, r.State == history.Waiting && r.Reason == history.NotEnabled:
		rollout.Outcome = Dropped
	}
}

// rolloutBy returns a CGU's episode. One that is deleted and made again has a new one.
func (c *Cluster) rolloutBy(cgu history.Ref) *Episode {
	at := slices.IndexFunc(c.Episodes, func(e *Episode) bool {
		return e.Kind == Rollout && e.CGU.Object == cgu && e.CGU.State != history.Gone
	})
	if at < 0 {
		rollout := c.newEpisode(Rollout)
		rollout.User = c.run.UserCGU(cgu)
		return rollout
	}
	return c.Episodes[at]
}
