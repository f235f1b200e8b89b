package judge

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// Cluster is what the history has said of one cluster so far.
type Cluster struct {
	Name string
	// Method is how it is installed.
	Method   string
	Arrived  history.Time
	Episodes []*Episode
	Policies []*Policy
	// Since is when it came to be in its present state.
	Since history.Time

	// The latest record of each type; zero while there is none.
	Instance  history.Instance
	Installer history.Install
	Host      history.Host
	Available history.Available
	Clock     history.ClockSync
	Claim     history.Claim
	Lease     history.Lease
	Update    history.Update

	Done, Discovered bool
	// DoneAt is when ztp-done was last set or removed.
	DoneAt history.Time
	// Outages are the times that Available was lost. The End of one that lasts is Unset.
	Outages []Span
	// Until is when the removal began, in a cluster as it was before that; else zero.
	Until history.Time
	// Doubted: a policy controller took back its own change, or a template drifted, so Compliant may be untrue.
	Doubted bool
	Fight   Fight
	// Rewritings are the objects that policies have changed again and again.
	Rewritings []Rewriting
	// Breeding is nil unless a limit was reached on it.
	Breeding *history.Breeding

	Sightings
	Upgrading
	// HostStates are all that an image-based host went through.
	HostStates []*history.Host
	// Troubles and Unhealthy are those that last.
	Troubles  []*history.Health
	Unhealthy []*history.Unhealthy
	Leftovers []*history.Leftover
	Reboots   []*history.Reboot
	Strays    []*history.Stray
	Ignored   []*history.Ignored
	// Subscriptions are as the last look at each found them.
	Subscriptions []*history.Subscription
	// With the full footprint: its CSRs, and what the hub holds for it at the end.
	Certificates []*Certificate
	Stored       []result.StoredKind

	run     *Run
	state   string
	touched bool
	// freeSince is from when nothing but a fight has been under way, or Unset while something is.
	freeSince history.Time
	// places tells where each of many Policies is.
	places map[string]int
	// before is the cluster as it was when its removal began.
	before *Cluster
}

// Fight counts how often enforcing undid enforcing on objects that several policies want.
type Fight struct {
	Rounds      int
	First, Last history.Time
	// LongestPause is the longest time between two rounds.
	LongestPause history.Time
	// Object is that of the last round.
	Object history.Ref
}

func (c *Cluster) add(record history.Record) {
	switch r := record.(type) {
	case *history.Compliance:
		c.addCompliance(r)
	case *history.Bound:
		p := c.policy(r.Policy)
		p.Bound, p.WasBound, p.BoundAt = r.State == history.Created, true, r.T
	case *history.Probe:
		c.addProbe(r)
	case *history.Behind:
		c.addBehind(r)
	case *history.Drift:
		c.addDrift(r)
		c.keepDrift(r)
	case *history.Rewrite:
		c.addRewrite(r)
	case *history.Arrival:
		c.addArrival(r)
	case *history.Install:
		c.addInstall(r)
	case *history.Available:
		c.addAvailable(r)
	case *history.Claim:
		c.addClaim(r)
	case *history.CGU:
		c.addCGU(r)
	case *history.Certificate:
		c.addCertificate(r)
	case *history.Stored:
		c.Stored = r.Kinds
	case *history.Undone:
		c.addUndone(r)
	case *history.Platform, *history.ImageUpgrade, *history.OperatorUpgrade:
		c.addUpgrading(r)
	default:
		c.keep(record)
	}
}

// keep takes the records that begin and end no episode.
func (c *Cluster) keep(record history.Record) {
	switch r := record.(type) {
	case *history.Done:
		c.Done, c.DoneAt = r.State == history.Created, r.T
	case *history.Instance:
		c.Instance = *r
	case *history.ClockSync:
		c.Clock = *r
	case *history.Lease:
		c.Lease = *r
	case *history.Breeding:
		c.Breeding = r
	case *history.Discovery:
		c.Discovered = true
	case *history.Host:
		c.Host = *r
		if c.Method == history.ImageBased {
			c.HostStates = append(c.HostStates, r)
		}
	case *history.Health:
		c.Troubles = slices.DeleteFunc(c.Troubles, func(old *history.Health) bool { return old.Object == r.Object })
		if r.Trouble != "" {
			c.Troubles = append(c.Troubles, r)
		}
	case *history.Unhealthy:
		c.addUnhealthy(r)
	case *history.Update:
		c.Update = *r
	case *history.Reboot:
		c.Reboots = append(c.Reboots, r)
	case *history.Stray:
		c.addStray(r)
	case *history.Ignored:
		c.addIgnored(r)
	case *history.Subscription:
		c.Subscriptions = append(slices.DeleteFunc(c.Subscriptions, func(s *history.Subscription) bool { return s.Object == r.Object }), r)
	case *history.Leftover:
		c.Leftovers = append(c.Leftovers, r)
	default:
		c.Sightings.add(record)
	}
}

// addUndone counts a policy's undoing of a policy's work, whatever their kinds. Mending another's change is what policies are for.
func (c *Cluster) addUndone(r *history.Undone) {
	if !api.EnforcesPolicies(r.Writer) || !api.EnforcesPolicies(cmp.Or(r.Overruled, r.Writer)) {
		return
	}
	c.Doubted = true
	if len(c.Wanting(r.Object)) < 2 {
		return
	}
	pause := max(c.Fight.LongestPause, r.T-cmp.Or(c.Fight.Last, r.T))
	c.Fight = Fight{Rounds: c.Fight.Rounds + 1, First: cmp.Or(c.Fight.First, r.T), Last: r.T, LongestPause: pause, Object: r.Object}
	c.breakCompliance(r.T)
}

// breakCompliance notes a break that no status shows.
func (c *Cluster) breakCompliance(t history.Time) {
	if c.state == result.Converged {
		c.Since = t
	}
}

// IsHub reports whether the cluster is the hub itself.
func (c *Cluster) IsHub() bool { return c.Method == history.SelfManaged }

// NeedsPolicy reports whether it is a fault if no policy reaches the cluster. It is none in a hub whose policies are for its SNOs.
func (c *Cluster) NeedsPolicy() bool {
	if !c.run.HasPolicies || !c.IsHub() {
		return c.run.HasPolicies
	}
	isSNO := func(other *Cluster) bool { return !other.IsHub() && other.Method != history.Pool }
	return c.run.Header.WholeFleet == 0 && !slices.ContainsFunc(c.run.Clusters, isSNO)
}

// Span is a stretch of time.
type Span struct{ Start, End history.Time }

// Flaps counts its outages.
func (c *Cluster) Flaps() int { return len(c.Outages) }
