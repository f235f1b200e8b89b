// Package judge folds a history into clusters, and says how each stands: converged, failed or stalled.
package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// Run is what a history has said so far.
type Run struct {
	Header *history.Header
	// Footer is nil until the history ends.
	Footer   *history.Footer
	Now      history.Time
	Clusters []*Cluster
	// Roots holds the root policies that exist and are not disabled; Defined, the last definition of all there ever were.
	Roots, Defined map[string]*history.Definition
	// DefinedAt is when each was last changed.
	DefinedAt map[string]history.Time
	// HasPolicies: some were given, if only disabled ones.
	HasPolicies bool
	// Hub holds what is about no one cluster.
	Hub      Sightings
	Reaches  []*history.Reach
	UserCGUs []*UserCGU
	// GroupUpgrades are the user's. Their CGUs are among UserCGUs.
	GroupUpgrades []*GroupUpgrade
	// Silence is nil unless the hub did not answer at the end.
	Silence *history.Silence
	// LastNews is when a cluster that is not deadlocked was last heard of.
	LastNews history.Time
	// LongestWaits are by hop. One at which no change waited has no cluster.
	LongestWaits [cguHop + 1]result.Wait

	byName map[string]*Cluster
	// changed lists the clusters to assess when the instant ends.
	changed  []*Cluster
	lags     map[string]*lagSamples
	progress history.Progress
	// deadlocked holds the clusters that the run need not wait for, because their policies will fight for ever.
	deadlocked map[*Cluster]bool
	// upgrading counts the clusters on which an upgrade is at work.
	upgrading int
	// stageNeeds are the ConfigMaps that stage policies name.
	stageNeeds []history.Ref
}

// New starts on a history.
func New(header *history.Header) *Run {
	run := &Run{
		Header: header, byName: map[string]*Cluster{}, lags: map[string]*lagSamples{}, deadlocked: map[*Cluster]bool{},
		Roots: map[string]*history.Definition{}, Defined: map[string]*history.Definition{}, DefinedAt: map[string]history.Time{},
	}
	for _, member := range header.Fleet {
		c := &Cluster{Name: member.Name, Method: member.Install, Arrived: Unset, Since: Unset, state: result.Stalled, run: run}
		c.installedAt = member.Version
		run.Clusters = append(run.Clusters, c)
		run.byName[member.Name] = c
	}
	run.progress.Total, run.progress.Unsettled = len(run.Clusters), len(run.Clusters)
	return run
}

// Cluster returns a cluster by name, or nil.
func (run *Run) Cluster(name string) *Cluster { return run.byName[name] }

// Add takes the next record.
func (run *Run) Add(record history.Record) {
	head := record.Head()
	run.Advance(head.T)
	switch r := record.(type) {
	case *history.End:
		run.Footer = r.Footer
	case *history.Root:
		run.addRoot(r)
	case *history.UserCGU:
		run.addUserCGU(r)
	case *history.GroupUpgrade:
		run.addGroupUpgrade(r)
	case *history.Silence:
		run.Silence = r
	case *history.Reach:
		run.Reaches = append(run.Reaches, r)
	default:
		if c := run.byName[head.Cluster]; c != nil {
			c.add(record)
			run.touch(c)
		} else if head.Cluster == "" {
			run.Hub.add(record)
		}
	}
}

// Advance lets time pass without a record.
func (run *Run) Advance(now history.Time) {
	if now > run.Now {
		run.reassess()
		run.Now = now
	}
}

func (run *Run) addRoot(r *history.Root) {
	delete(run.Roots, r.Policy)
	if r.Definition != nil {
		run.Defined[r.Policy], run.DefinedAt[r.Policy] = r.Definition, r.T
		run.HasPolicies = true
		run.stageNeeds = append(run.stageNeeds, r.Definition.StageNeeds...)
	}
	if r.Definition != nil && !r.Definition.Disabled {
		run.Roots[r.Policy] = r.Definition
		run.progress.LongestInterval = max(run.progress.LongestInterval, r.Definition.Interval)
	}
	if run.isUsers(r.Policy) {
		for _, c := range run.Clusters {
			run.touch(c)
		}
	}
}

// isUsers tells a policy that was given from TALM's copy of one.
func (run *Run) isUsers(policy string) bool {
	definition := run.Defined[policy]
	return definition != nil && definition.CopyOf == ""
}

// IsCopy reports whether TALM made the policy, to enforce another.
func (run *Run) IsCopy(policy string) bool {
	definition := run.Defined[policy]
	return definition != nil && definition.CopyOf != ""
}

// CutShort reports whether the run was stopped before its end.
func (run *Run) CutShort() bool { return run.Footer == nil || run.Footer.Verdict != "" }

// AnyManaged reports whether some SNO was ever on the hub for a policy to reach.
func (run *Run) AnyManaged() bool {
	return slices.ContainsFunc(run.Clusters, func(c *Cluster) bool {
		return c.Lease.Renewed > 0 || c.Method != history.Pool && c.Joined() != Unset
	})
}

func (run *Run) touch(c *Cluster) {
	if !c.touched {
		c.touched = true
		run.changed = append(run.changed, c)
	}
}

// reassess judges the clusters that changed, once all the records of an instant are in.
func (run *Run) reassess() {
	for _, c := range run.changed {
		c.touched = false
		state, hold := c.Assess()
		if state != c.state {
			*run.counter(c.state)--
			*run.counter(state)++
			c.state, c.Since = state, run.Now
		}
		c.followFight()
		run.holdFor(c, state, hold)
	}
	run.changed = run.changed[:0]
}

func (run *Run) counter(state string) *int {
	switch state {
	case result.Converged:
		return &run.progress.Converged
	case result.Failed:
		return &run.progress.Failed
	}
	return &run.progress.Unsettled
}

// Progress tells how the run stands. Call it between instants.
func (run *Run) Progress() history.Progress {
	run.reassess()
	stalled := run.releaseDeadlocked()
	progress := run.progress
	progress.Unsettled -= stalled
	progress.Deadlocked = len(run.deadlocked)
	if slices.ContainsFunc(run.UserCGUs, (*UserCGU).mayMove) {
		progress.HoldsUntil += blockedHold // TALM has yet to look at it again
	}
	if run.upgradeGoesOn() {
		progress.Unsettled = max(1, progress.Unsettled)
	}
	return progress
}

// upgradeGoesOn reports whether an upgrade has yet to end, though its clusters may all have failed by now.
func (run *Run) upgradeGoesOn() bool {
	return run.upgrading > 0 ||
		slices.ContainsFunc(run.GroupUpgrades, func(g *GroupUpgrade) bool { return g.Ended == Unset }) ||
		slices.ContainsFunc(run.UserCGUs, func(u *UserCGU) bool { return u.Started != Unset && u.Ended == Unset })
}
