package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// Upgrade is one of a result's upgrades, with what it was made from: a CGU or a group upgrade.
type Upgrade struct {
	result.Upgrade
	CGU   *UserCGU
	Group *GroupUpgrade
	Made  history.Time
}

// Upgrades returns the users' CGUs and group upgrades, in the order in which they were made.
func (run *Run) Upgrades() (all []Upgrade) {
	for _, u := range run.UserCGUs {
		if u.Group == nil {
			all = append(all, Upgrade{Upgrade: run.resultOfCGU(u), CGU: u, Made: u.Made})
		}
	}
	for _, g := range run.GroupUpgrades {
		all = append(all, Upgrade{Upgrade: run.resultOfGroup(g), Group: g, Made: g.Made})
	}
	slices.SortStableFunc(all, func(a, b Upgrade) int { return cmp.Or(cmp.Compare(a.Made, b.Made), strings.Compare(a.Name, b.Name)) })
	return all
}

func (run *Run) upgrades() []result.Upgrade {
	if !run.RecordsUpgrades() {
		return nil
	}
	all := []result.Upgrade{}
	for _, u := range run.Upgrades() {
		all = append(all, u.Upgrade)
	}
	return all
}

func (run *Run) newUpgrade(object history.Ref, span Span) result.Upgrade {
	u := result.Upgrade{Name: object.Namespace + "/" + object.Name, Kind: object.Kind, State: result.UpgradeRunning, Batches: []result.Batch{}}
	u.StartedAt, u.Seconds = run.secondsOf(span)
	return u
}

// secondsOf returns a span's start and length. One that lasts ends with the run.
func (run *Run) secondsOf(span Span) (start, length float64) {
	if span.Start == Unset {
		return 0, 0
	}
	if span.End == Unset {
		span.End = run.Now
	}
	return span.Start.Seconds(), (span.End - span.Start).Seconds()
}

func (run *Run) resultOfCGU(u *UserCGU) result.Upgrade {
	r := run.newUpgrade(u.Object, u.Span())
	r.State = u.reported()
	r.Batches = append(r.Batches, run.batches(u, "")...)
	for _, c := range run.Clusters {
		if u.Selects(c) {
			r.Clusters.Count(c.fateIn(u))
		}
	}
	return r
}

// reported returns what TALM says of the CGU.
func (u *UserCGU) reported() string {
	switch {
	case u.State == history.Complete:
		return result.UpgradeSucceeded
	case u.State == history.TimedOut:
		return result.UpgradeTimedOut
	case u.IsBlocked():
		return result.UpgradeBlocked
	case u.State == history.Invalid, u.State == history.Waiting && !history.IsOrdinaryWait(u.Reason):
		return result.UpgradeInvalid
	case u.Disabled && u.Started == Unset:
		return result.UpgradeDisabled
	}
	return result.UpgradeRunning
}

func (run *Run) resultOfGroup(g *GroupUpgrade) result.Upgrade {
	span := Span{Unset, g.Ended}
	if g.State != history.Created {
		span.Start = g.Made
	}
	r := run.newUpgrade(g.Object, span)
	for _, u := range g.CGUs {
		r.Batches = append(r.Batches, run.batches(u, strings.Join(u.Actions, ", "))...)
		if u.reported() == result.UpgradeInvalid {
			r.State = result.UpgradeInvalid
		}
	}
	if g.State == history.Complete {
		r.State = result.UpgradeSucceeded
	}
	for _, c := range run.Clusters {
		if g.Selects(c) {
			r.Clusters.Count(c.FateInGroup(g))
		}
	}
	return r
}

// batches returns those of a CGU's plan, with the clusters of this history.
func (run *Run) batches(u *UserCGU, step string) (batches []result.Batch) {
	for i, names := range u.Plan {
		batch := result.Batch{Step: step, Number: i + 1, Canary: i < u.Canaries, Names: []string{}}
		span, open := Span{Unset, Unset}, false
		for _, name := range names {
			c := run.byName[name]
			if c == nil {
				continue
			}
			batch.Names = append(batch.Names, name)
			if c.fateIn(u) == result.Through {
				batch.Completed++
			}
			if e := c.RolloutOf(u); e != nil && e.Start != Unset {
				if span.Start == Unset || e.Start < span.Start {
					span.Start = e.Start
				}
				span.End, open = max(span.End, e.Left), open || e.Left == Unset
			}
		}
		if open {
			span.End = Unset
		}
		batch.Began = span.Start != Unset
		batch.StartedAt, batch.Seconds = run.secondsOf(span)
		batches = append(batches, batch)
	}
	return batches
}

// actionsOf returns what a CGU of a group upgrade does.
func (g *GroupUpgrade) actionsOf(cgu string) []string {
	for _, step := range g.Steps {
		if step.CGU == cgu {
			return step.Actions
		}
	}
	return nil
}

// SetsVersion reports whether one of the CGU's policies holds a ClusterVersion.
func (run *Run) SetsVersion(u *UserCGU) bool { return run.lists(u, api.ClusterVersion.Name) }

// Subscribes reports whether one of the CGU's policies holds a Subscription.
func (run *Run) Subscribes(u *UserCGU) bool { return run.lists(u, api.Subscription.Name) }

func (run *Run) lists(u *UserCGU, kind string) bool {
	for name, policy := range run.Defined {
		if u.Manages(name) && slices.ContainsFunc(policy.Objects, func(o history.Ref) bool { return o.Kind == kind }) {
			return true
		}
	}
	return false
}
