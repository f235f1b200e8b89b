package judge

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

// StretchOf gives a span in seconds.
func StretchOf(span Span) result.Stretch {
	return result.Stretch{Start: Seconds(span.Start), End: Seconds(span.End)}
}

// Seconds returns result.Never for Unset.
func Seconds(t history.Time) float64 {
	if t == Unset {
		return result.Never
	}
	return t.Seconds()
}

// phasing tells which phase an episode counts for.
type phasing struct {
	run *Run
	// byUsers: no automatic CGU completed, so the user's are what rolls the policies out.
	byUsers bool
}

func (run *Run) phasing() phasing {
	p := phasing{run: run}
	completed := func(e *Episode) bool {
		_, over := e.Took()
		return over && p.of(e) == result.InPolicy
	}
	p.byUsers = !slices.ContainsFunc(run.Clusters, func(c *Cluster) bool { return !c.IsHub() && c.AnyRollout(completed) })
	return p
}

// of takes any episode but a Removal.
func (p phasing) of(e *Episode) result.Phase {
	switch {
	case e.Kind == Install:
		return result.InInstall
	case e.Kind == Join:
		return result.InJoin
	case e.User == nil, !p.run.RecordsUpgrades(), p.byUsers && e.User.Works == nil:
		return result.InPolicy
	}
	return result.InUpgrade
}

// measured returns the episodes that phases describe. The hub takes no part in the rollout, and has none.
func (c *Cluster) measured() []*Episode {
	if c.IsHub() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Episodes), func(e *Episode) bool { return e.Kind == Removal || e.Start == Unset })
}

// total goes from the cluster's arrival to its convergence.
func (c *Cluster) total(outcome result.Outcome) Span {
	switch {
	case c.IsHub(), c.Arrived == Unset, outcome.State == result.Converged && outcome.Removed:
		return Span{Unset, Unset}
	case outcome.State != result.Converged:
		return Span{c.Arrived, Unset}
	}
	return Span{c.Arrived, c.Since}
}

func (run *Run) phases(outcomes []result.Outcome) result.Phases {
	var seconds [len(result.PhaseNames)][]float64
	add := func(phase result.Phase, span Span) {
		if span.End != Unset {
			seconds[phase] = append(seconds[phase], (span.End - span.Start).Seconds())
		}
	}
	phasing := run.phasing()
	for i, c := range run.Clusters {
		for _, e := range c.measured() {
			add(phasing.of(e), Span{e.Start, e.End})
		}
		add(result.InTotal, c.total(outcomes[i]))
	}
	return result.Phases{
		Install: result.StatsOf(seconds[result.InInstall]), Join: result.StatsOf(seconds[result.InJoin]),
		Policy: result.StatsOf(seconds[result.InPolicy]), Total: result.StatsOf(seconds[result.InTotal]),
	}
}

// Courses returns each cluster's time in each phase.
func (run *Run) Courses(outcomes []result.Outcome) []result.Course {
	phasing := run.phasing()
	courses := make([]result.Course, len(run.Clusters))
	for i, c := range run.Clusters {
		courses[i] = phasing.course(c)
		courses[i][result.InTotal] = StretchOf(c.total(outcomes[i]))
	}
	return courses
}

func (p phasing) course(c *Cluster) (course result.Course) {
	for phase := range course {
		course[phase] = result.NotBegun
	}
	episodes := c.measured()
	for i, e := range episodes {
		turn, kept := StretchOf(Span{c.firstTry(e, episodes[:i]), e.End}), &course[p.of(e)]
		switch {
		case kept.Unfinished(), c.givenUp(e):
		case turn.Unfinished(), turn.Seconds() >= kept.Seconds():
			*kept = turn
		}
	}
	return course
}

// givenUp reports whether a rollout that never ended is no longer waited for.
func (c *Cluster) givenUp(e *Episode) bool {
	return e.Kind == Rollout && e.End == Unset && (e.Outcome == Dropped || c.MadeUp(e))
}

// firstTry returns when an episode began or, if it takes up earlier ones that were given up, when the first of those did.
func (c *Cluster) firstTry(e *Episode, earlier []*Episode) history.Time {
	start := e.Start
	for _, before := range slices.Backward(earlier) {
		if e.Kind != Rollout || before.Kind != Rollout || !c.repeats(e, before) {
			continue
		}
		if !c.givenUp(before) {
			break
		}
		start = before.Start
	}
	return start
}
