package reports

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/snosim/snosim/internal/result"
)

// statsChart has a bar for each row of Stats.
type statsChart struct {
	Time axis
	Rows []statsBar
}

type statsBar struct {
	Name          string
	P50, P95, Max share
	// Missing is said in place of a bar without figures.
	Missing string
}

func newStatsChart(stats []result.NamedStats, missing func(name string) string) statsChart {
	const mostSteps = 6
	longest := slices.MaxFunc(stats, func(a, b result.NamedStats) int { return cmp.Compare(a.Max, b.Max) })
	chart := statsChart{Time: timeAxis(longest.Max, mostSteps)}
	for _, s := range stats {
		row := statsBar{Name: s.Name, P50: chart.Time.share(s.P50), P95: chart.Time.share(s.P95), Max: chart.Time.share(s.Max)}
		if s.Count == 0 {
			row.Missing = missing(s.Name)
		}
		chart.Rows = append(chart.Rows, row)
	}
	return chart
}

// phases are the result's and, where a cluster began one, upgrades.
func (p *page) phases() []result.NamedStats {
	phases := result.PhasesOf(p.Result)
	if !slices.Contains(p.fleet.Phases, result.InUpgrade.String()) {
		return phases
	}
	var seconds []float64
	for i := range p.Fleet {
		if turn := p.Fleet[i].Course[result.InUpgrade]; turn.Finished() {
			seconds = append(seconds, turn.Seconds())
		}
	}
	return slices.Insert(phases, int(result.InUpgrade), result.NamedStats{Name: result.InUpgrade.String(), Stats: result.StatsOf(seconds)})
}

// unfinishedIn counts the clusters that began a phase, and did not end it.
func (p *page) unfinishedIn(phase string) (count int) {
	at := slices.Index(result.PhaseNames[:], phase)
	for i := range p.Fleet {
		if p.Fleet[i].Course[at].Unfinished() {
			count++
		}
	}
	return count
}

func (p *page) PhaseChart() statsChart {
	return newStatsChart(p.phases(), func(phase string) string {
		if p.unfinishedIn(phase) == 0 {
			return "no cluster went through it"
		}
		return "no cluster finished it"
	})
}

func (p *page) PhaseTable() table {
	rows := phaseRows(p.phases())
	for i, row := range rows {
		rows[i] = slices.Insert(row, 2, strconv.Itoa(p.unfinishedIn(row[0])))
	}
	return textTable(slices.Replace(statsHeader("phase"), 1, 2, "finished", "unfinished"), rows)
}

func (p *page) HopChart() statsChart {
	return newStatsChart(result.HopsOf(p.Lag), func(string) string { return "nothing was measured" })
}

func (p *page) HopTable() table {
	return textTable(statsHeader("to"), statsRows(result.HopsOf(p.Lag), span))
}

// WaitTable leads from each hop's longest lag to its cluster, and to what the scenario was doing to that.
func (p *page) WaitTable() table {
	t := table{Header: []string{"to", "longest", "cluster", "when"}}
	recorded := len(p.Backdrop.Marks) > 0 && !p.Backdrop.Marks[0].Planned
	if recorded {
		t.Header = append(t.Header, "faults and steps meanwhile")
	}
	for i, hop := range result.HopsOf(p.Lag) {
		wait := p.LongestWaits[i]
		if wait.Cluster == "" {
			continue
		}
		row := []cell{
			{Text: hop.Name}, {Text: took(wait.Stretch)}, {Text: wait.Cluster, Link: clusterLink(wait.Cluster), Note: wait.Policy},
			{Text: whenOf([]result.Stretch{wait.Stretch})},
		}
		if recorded {
			row = append(row, cell{Text: cmp.Or(p.meanwhile(wait), "none")})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (p *page) meanwhile(wait result.Wait) string {
	var marks []string
	for _, spell := range p.spells.during(wait.Cluster, wait.Stretch) {
		marks = append(marks, spell.mark.Name+bracketed(whenOf([]result.Stretch{{Start: spell.Start, End: spell.End}})))
	}
	return some(marks)
}

func (p *page) PolicyTable() table {
	t := table{Header: []string{"policy", "bound", "Compliant", "NonCompliant", "Pending", "blank"}}
	for _, name := range slices.Sorted(maps.Keys(p.Policies)) {
		policy, row := p.Policies[name], textCells(name)
		for _, count := range []int{policy.Bound, policy.Replicas.Compliant, policy.Replicas.NonCompliant, policy.Replicas.Pending, policy.Replicas.Blank} {
			row = append(row, cell{Text: strconv.Itoa(count)})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (p *page) PolicyLagTable() table {
	t := table{Header: []string{"policy"}}
	for _, hop := range result.HopsOf(p.Lag) {
		t.Header = append(t.Header, hop.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Policies)) {
		row := textCells(name)
		for _, hop := range result.HopsOf(p.Policies[name].Lag) {
			p95 := nothing
			if hop.Count > 0 {
				p95 = span(hop.P95)
			}
			row = append(row, cell{Text: p95})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
