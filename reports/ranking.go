package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// Ranking says how ExplainRun lists clusters. By is one of result.PhaseNames, or empty for the last that any cluster finished.
type Ranking struct {
	By  string
	All bool
}

// nothing fills a cell that has no figure.
const nothing = "–"

func took(s result.Stretch) string {
	switch {
	case s.Finished():
		return span(s.Seconds())
	case s.Unfinished():
		return "unfinished"
	}
	return nothing
}

// unfinished is the slowness of a phase that never ended.
const unfinished = math.MaxInt32

// slowness puts what is unfinished above every time, and what has not begun below.
func slowness(s result.Stretch) float64 {
	switch {
	case s.Finished():
		return s.Seconds()
	case s.Unfinished():
		return unfinished
	}
	return result.Never
}

// phasesWhere returns the phases in which some cluster's time is as wanted.
func phasesWhere(fleet []result.Story, wanted func(result.Stretch) bool) (phases []result.Phase) {
	for phase := range result.Phase(len(result.PhaseNames)) {
		if slices.ContainsFunc(fleet, func(s result.Story) bool { return wanted(s.Course[phase]) }) {
			phases = append(phases, phase)
		}
	}
	return phases
}

func begun(s result.Stretch) bool { return s.Start != result.Never }

// lastFinished is the phase by which the slowest are ranked at first.
func lastFinished(fleet []result.Story) result.Phase {
	finished := phasesWhere(fleet, result.Stretch.Finished)
	if finished == nil {
		return result.InTotal
	}
	return finished[len(finished)-1]
}

// firstFindings returns, by cluster, the index of the first finding that names it.
func firstFindings(findings []result.Finding) map[string]int {
	first := map[string]int{}
	for i, f := range slices.Backward(findings) {
		for _, name := range f.Names {
			first[name] = i
		}
	}
	return first
}

// courseLine has the phases that a cluster began.
func courseLine(story *result.Story) string {
	var parts []string
	for phase, stretch := range story.Course {
		if begun(stretch) {
			parts = append(parts, result.PhaseNames[phase]+" "+took(stretch))
		}
	}
	return strings.Join(parts, ", ")
}

// rankedClusters lists those that did not converge, and the slowest.
func rankedClusters(review *result.Review, ranking Ranking) string {
	if review.Fleet == nil {
		return ""
	}
	by := lastFinished(review.Fleet)
	if ranking.By != "" {
		by = result.Phase(slices.Index(result.PhaseNames[:], ranking.By))
	}
	var stuck, finished []*result.Story
	for i := range review.Fleet {
		story := &review.Fleet[i]
		if story.State != result.Converged {
			stuck = append(stuck, story)
		}
		if story.Course[by].Finished() {
			finished = append(finished, story)
		}
	}
	slowestFirst := func(a, b *result.Story) int { return cmp.Compare(slowness(b.Course[by]), slowness(a.Course[by])) }
	slices.SortStableFunc(finished, slowestFirst)
	if ranking.By != "" {
		slices.SortStableFunc(stuck, slowestFirst)
	}
	list := clusterList{phases: phasesWhere(review.Fleet, begun), all: ranking.All}
	slowest := list.text(fmt.Sprintf("Slowest by %s, of the %d that finished it", by, len(finished)), finished, nil)
	return paragraphs(
		list.text(fmt.Sprintf("Did not converge: %d", len(stuck)), stuck, review.Findings),
		cmp.Or(slowest, fmt.Sprintf("No cluster finished the phase %s.\n", by)),
	)
}

// clusterList lays clusters out for the terminal.
type clusterList struct {
	phases []result.Phase
	all    bool
}

// text has a column for each cluster's first finding, if it is given findings.
func (l clusterList) text(title string, stories []*result.Story, findings []result.Finding) string {
	const few, longestFinding = 20, 70
	if stories == nil {
		return ""
	}
	header := []string{"cluster", "state"}
	for _, phase := range l.phases {
		header = append(header, phase.String())
	}
	if len(findings) > 0 {
		header = append(header, "first finding")
	}
	more := ""
	if !l.all && len(stories) > few {
		more = fmt.Sprintf("and %d more: --all lists them\n", len(stories)-few)
		stories = stories[:few]
	}
	first := firstFindings(findings)
	var rows [][]string
	for _, story := range stories {
		row := []string{story.Cluster, story.State}
		for _, phase := range l.phases {
			row = append(row, took(story.Course[phase]))
		}
		if i, named := first[story.Cluster]; named {
			row = append(row, clip(withName(findings[i].Message, story.Cluster), longestFinding))
		}
		rows = append(rows, row)
	}
	return title + "\n" + Table(header, rows) + more
}
