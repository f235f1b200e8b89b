package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/snosim/snosim/internal/result"
)

// Table lays rows out in columns.
func Table(header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	for _, row := range append([][]string{header}, rows...) {
		for i, cell := range row {
			_, _ = fmt.Fprint(columns, line(cell), map[bool]string{true: "\n", false: "\t"}[i == len(row)-1]) // a Builder takes everything
		}
	}
	_ = columns.Flush()
	return out.String()
}

// paragraphs joins the parts that are not empty with a blank line.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// whyEnded is empty for a run that came to its end as usual.
func whyEnded(r *result.Result) string { return cmp.Or(r.Reason, r.EndedEarly) }

func verdictLines(r *result.Result, defects []Defect) string {
	text := firstLine(r, defects) + "\n" + line(setting(r)) + "\n"
	if why := whyEnded(r); why != "" {
		text += Plain(why) + "\n"
	}
	return text
}

// Summary is what a run prints at its end: the verdict, the top cause, and the main figures.
func Summary(r *result.Result, defects ...Defect) string {
	const shown = 5
	var findings, expectations strings.Builder
	for i, f := range r.Findings[:min(len(r.Findings), shown)] {
		findings.WriteString(finding(f, i == 0 && f.Severity == result.Error))
	}
	if more := len(r.Findings) - shown; more > 0 {
		fmt.Fprintf(&findings, "and %d more: snosim explain shows them all\n", more)
	}
	for _, e := range r.Expectations {
		if e.Met {
			fmt.Fprintf(&expectations, "met      %s\n", line(e.Expression))
		} else {
			fmt.Fprintf(&expectations, "NOT MET  %s\n         %s\n", line(e.Expression), line(e.Measured))
		}
	}
	rates := fmt.Sprintf("failure rates: install %s, join %s, policy %s\nhub: %d writes, %d refused. SNOs: %d writes, %d refused\n",
		percent(r.FailureRates.Install), percent(r.FailureRates.Join), percent(r.FailureRates.Policy), r.API.HubWrites, r.API.HubRejected, r.API.SpokeWrites, r.API.SpokeRejected)
	rates += storedSummary(r)
	return paragraphs(verdictLines(r, defects), findings.String(), Table(statsHeader("phase"), phaseRows(result.PhasesOf(r))), rates, upgradeSummary(r, fewUpgrades), rebootSummary(r, fewCauses), loadSummary(r.Load), expectations.String())
}

func loadSummary(load *result.Load) string {
	if load == nil {
		return ""
	}
	stats := loadStats(load)
	slices.SortStableFunc(stats[3:], func(a, b result.NamedStats) int { return b.Count - a.Count })
	return Table(statsHeader("wall time"), statsRows(stats[:min(len(stats), 9)], milliseconds)) + Plain(strings.Join(loadLines(load), "\n")) + "\n"
}

func finding(f result.Finding, inFull bool) string {
	text := fmt.Sprintf("%s (%s): %s\n", line(f.Severity), line(reach(f)), line(f.Message))
	if inFull {
		for _, d := range details(f) {
			text += fmt.Sprintf("  %-11s %s\n", d.Label, line(d.Text))
		}
	}
	return text
}

// Explain returns every finding in full, the upgrades with their batches, the reboots, and every assumption.
func Explain(r *result.Result, defects ...Defect) string {
	return ExplainRun(&result.Review{Result: r}, Ranking{}, defects...)
}

// ExplainRun is Explain with the clusters that did not converge, and the slowest.
func ExplainRun(review *result.Review, ranking Ranking, defects ...Defect) string {
	r := review.Result
	parts := []string{verdictLines(r, defects)}
	for _, f := range r.Findings {
		parts = append(parts, finding(f, true))
	}
	if len(r.Findings) == 0 {
		parts = append(parts, "No findings.\n")
	}
	return paragraphs(append(parts, rankedClusters(review, ranking), upgradeDetail(r), rebootSummary(r, manyCauses), assumptionList(r.Assumptions))...)
}

// Validation returns what is known of a scenario before it runs, with the errors first.
func Validation(title string, findings []result.Finding, assumptions []result.Assumption) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s, with %s before it runs\n", line(title), plural(len(assumptions), "assumption"))
	for _, severity := range result.Severities {
		for _, f := range findings {
			if f.Severity == severity {
				out.WriteString(finding(f, true))
			}
		}
	}
	return out.String() + assumptionList(assumptions)
}

// ExplainCluster returns one cluster's timeline, policies, differing fields and findings.
func ExplainCluster(review *result.Review, story *result.Story, everyHop bool) string {
	var timeline, policies [][]string
	for _, m := range placeSpells(review.Backdrop.Marks).timeline(story, everyHop) {
		timeline = append(timeline, []string{span(m.At), withName(m.Text, story.Cluster)})
	}
	for _, p := range story.Policies {
		policies = append(policies, []string{p.Name, p.Remediation, p.States[2], duration.HumanDuration(time.Duration(p.Age) * time.Second)})
	}
	heading := line(fmt.Sprintf("%s: %s (%s)%s", story.Cluster, story.State, story.Install, versionAndReboots(story))) + "\n"
	for _, text := range append(turnsByCluster(review.Result)[story.Cluster], courseLine(story)) {
		if text != "" {
			heading += line(text) + "\n"
		}
	}
	parts := []string{
		heading, Table([]string{"TIME", "EVENT"}, timeline),
		Table([]string{"NAME", "REMEDIATION ACTION", "COMPLIANCE STATE", "AGE"}, policies),
	}
	if story.Differences != nil {
		parts = append(parts, "Differences:\n  "+Plain(strings.Join(story.Differences, "\n  "))+"\n")
	}
	for _, f := range review.Findings {
		if slices.Contains(f.Names, story.Cluster) {
			parts = append(parts, withName(finding(f, true), story.Cluster))
		}
	}
	return paragraphs(parts...)
}
