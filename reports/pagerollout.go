package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// rolloutChart has the fleet's curves and, on the same time axis, a lane for each thing that was done to it.
type rolloutChart struct {
	Time, Clusters   axis
	Curves           []curve
	Lanes, MoreLanes []lane
	// Planned: the lanes of faults and steps were not recorded.
	Planned bool
}

// curve has the Points of an SVG polyline, in a box of 100 by 100.
type curve struct{ Name, Class, Points string }

type lane struct {
	Kind, Name, Detail string
	Bars               []bar
	Clusters           *nameList
}

type bar struct{ Left, Width share }

var curves = [...]struct {
	name, class string
	columns     []string
}{
	{"applied", "applied", []string{"cluster_applied"}},
	{"installed", "installed", []string{"cluster_install_completed"}},
	{"managed", "managed", []string{"managed"}},
	{"CGU running", "running", []string{"policy_applying"}},
	{"CGU completed", "completed", []string{"policy_compliant"}},
	{"failed or timed out", "lost", []string{"cluster_install_failed", "policy_timedout"}},
}

func (p *page) Rollout() rolloutChart {
	const mostTimeSteps, fewLanes = 12, 15
	chart := rolloutChart{Time: timeAxis(p.SimulatedSeconds, mostTimeSteps), Clusters: countAxis(p.Clusters.Total)}
	for _, c := range curves {
		if points := chart.points(p.Monitor, c.columns); points != "" {
			chart.Curves = append(chart.Curves, curve{c.name, c.class, points})
		}
	}
	var lanes []lane
	for _, mark := range slices.Concat(p.Backdrop.Marks, ownMarks(p.Result)) {
		chart.Planned = chart.Planned || mark.Planned
		lanes = append(lanes, p.lane(mark, chart.Time))
	}
	shown := min(len(lanes), fewLanes)
	chart.Lanes, chart.MoreLanes = lanes[:shown], lanes[shown:]
	return chart
}

// points draws the sum of some columns, or nothing if that stays at zero.
func (chart rolloutChart) points(samples []result.Sample, columns []string) string {
	counts := make([]int, len(samples))
	for i, sample := range samples {
		for _, column := range columns {
			counts[i] += sample.Count(column)
		}
	}
	if !slices.ContainsFunc(counts, func(count int) bool { return count > 0 }) {
		return ""
	}
	var points strings.Builder
	for i, count := range counts {
		level := i > 0 && i < len(counts)-1 && counts[i-1] == count && counts[i+1] == count
		if !level {
			fmt.Fprintf(&points, "%.2f,%.2f ", 100*float64(chart.Time.share(samples[i].At)), 100-100*float64(chart.Clusters.share(float64(count))))
		}
	}
	return points.String()
}

// ownMarks are for what the result itself tells of: a plan's change, and upgrades.
func ownMarks(r *result.Result) (marks []result.Mark) {
	add := func(kind, name, detail string, start, seconds float64) {
		marks = append(marks, result.Mark{Kind: kind, Name: name, Detail: detail, Spells: []result.Spell{{Start: start, End: start + seconds}}})
	}
	if r.Plan != nil && r.Plan.StartedAt > 0 {
		add("change", "to "+r.Plan.To, "", r.Plan.StartedAt, r.Plan.Seconds)
	}
	for _, u := range listedUpgrades(r) {
		if started(u) {
			add("upgrade", upgradeName(u), "TALM says "+u.State, u.StartedAt, u.Seconds)
		}
	}
	return marks
}

func (p *page) lane(mark result.Mark, time axis) lane {
	var names []string
	var stretches []result.Stretch
	for _, spell := range mark.Spells {
		if !spell.OnHub() {
			names = append(names, spell.Cluster)
		}
		if spell.Start <= p.SimulatedSeconds {
			stretches = append(stretches, result.Stretch{Start: spell.Start, End: spell.End})
		}
	}
	slices.SortFunc(stretches, func(a, b result.Stretch) int { return cmp.Compare(a.Start, b.Start) })
	names = slices.Compact(names)
	when := whenOf(stretches)
	switch {
	case stretches == nil && mark.Planned:
		when = "no time is known"
	case stretches == nil && mark.Kind == result.Fault:
		when = "it hit nothing"
	case stretches == nil:
		when = "it was not taken"
	case names != nil:
		when += ", on " + plural(len(names), "cluster")
	}
	return lane{Kind: mark.Kind, Name: mark.Name, Detail: when + bracketed(mark.Detail), Bars: barsOf(stretches, time), Clusters: p.fleet.list(names)}
}

// whenOf gives the bounds of stretches that are in order of their start.
func whenOf(stretches []result.Stretch) string {
	if stretches == nil {
		return ""
	}
	first := stretches[0].Start
	if slices.ContainsFunc(stretches, result.Stretch.Unfinished) {
		return span(first) + " to the end"
	}
	last := slices.MaxFunc(stretches, func(a, b result.Stretch) int { return cmp.Compare(a.End, b.End) }).End
	if span(first) == span(last) {
		return "at " + span(first)
	}
	return span(first) + " to " + span(last)
}

// barsOf joins the stretches, which are in order of their start, that could not be told apart.
func barsOf(stretches []result.Stretch, time axis) (bars []bar) {
	const leastGap = share(0.002)
	for _, s := range stretches {
		left, right := time.share(s.Start), time.share(s.End)
		if s.Unfinished() {
			right = 1
		}
		last := len(bars) - 1
		if last >= 0 && left < bars[last].Left+bars[last].Width+leastGap {
			bars[last].Width = max(bars[last].Width, right-bars[last].Left)
		} else {
			bars = append(bars, bar{left, right - left})
		}
	}
	return bars
}
