package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// GroupUpgrade is one of a user's ImageBasedGroupUpgrades. One that is deleted and made again is another.
type GroupUpgrade struct {
	// GroupUpgrade is its latest record before it was deleted, with all the clusters that any selected.
	history.GroupUpgrade
	Deleted bool
	Made    history.Time
	// Ended is Unset while it has a step to take.
	Ended history.Time
	// CGUs are those of the steps that have begun.
	CGUs []*UserCGU
}

func (run *Run) groupUpgrade(object history.Ref) *GroupUpgrade {
	for _, g := range slices.Backward(run.GroupUpgrades) {
		if g.Object == object && !g.Deleted {
			return g
		}
	}
	return nil
}

func (run *Run) addGroupUpgrade(r *history.GroupUpgrade) {
	g := run.groupUpgrade(r.Object)
	if g == nil {
		g = &GroupUpgrade{Made: r.T, Ended: Unset}
		run.GroupUpgrades = append(run.GroupUpgrades, g)
	}
	switch {
	case r.State == history.Created, r.State == history.Running:
		g.Ended = Unset
	case g.Ended == Unset:
		g.Ended = r.T
	}
	if r.State == history.Gone {
		g.Deleted = true
		return
	}
	selected := slices.Concat(g.Selected, r.Selected)
	slices.Sort(selected)
	g.GroupUpgrade = *r
	g.Selected = slices.Compact(selected)
}

// Selects reports whether its selectors took the cluster at some time.
func (g *GroupUpgrade) Selects(c *Cluster) bool {
	_, selected := slices.BinarySearch(g.Selected, c.Name)
	return selected
}

// Span is from its making to its end.
func (g *GroupUpgrade) Span() Span { return Span{g.Made, g.Ended} }

// Missed returns the first step that is for every cluster, and did not get this one through; or nil.
// rollout is nil if that step never came to it.
func (g *GroupUpgrade) Missed(c *Cluster) (step *history.GroupStep, rollout *Episode) {
	for i := range g.Steps {
		step, rollout = &g.Steps[i], nil
		at := slices.IndexFunc(g.CGUs, func(u *UserCGU) bool { return u.Object.Name == step.CGU })
		if at >= 0 {
			rollout = c.RolloutOf(g.CGUs[at])
		}
		forFailures := step.Actions[0] == string(api.ActionAbortOnFailure)
		if !forFailures && (rollout == nil || rollout.End == Unset) {
			return step, rollout
		}
	}
	return nil, nil
}
