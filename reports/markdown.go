package reports

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// markup is what Markdown, or a CI page's automatic links, would act on.
var markup = regexp.MustCompile("[\\\\`*_{}\\[\\]<>()#+!|~&@$]|://|www\\.")

func escaped(text string) string {
	return markup.ReplaceAllStringFunc(line(text), func(match string) string { return match[:len(match)-1] + `\` + match[len(match)-1:] })
}

func markdownTable(header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	var out strings.Builder
	for i, row := range append([][]string{header}, rows...) {
		for _, cell := range row {
			out.WriteString("| " + escaped(cell) + " ")
		}
		if out.WriteString("|\n"); i == 0 {
			out.WriteString(strings.Repeat("|---", len(header)) + "|\n")
		}
	}
	return out.String()
}

func expectationRows(r *result.Result) (rows [][]string) {
	for _, e := range r.Expectations {
		rows = append(rows, []string{e.Expression, map[bool]string{true: "met", false: "NOT MET"}[e.Met], e.Measured})
	}
	return rows
}

var expectationHeader = []string{"expectation", "result", "measured"}

func markdown(r *result.Result, defects []Defect) string {
	parts := []string{
		fmt.Sprintf("## %s: %s. %s\n", escaped(r.Scenario), escaped(r.Verdict), escaped(qualifiers(r, defects))),
		fmt.Sprintf("%s. %s. %s\n", headline(r), escaped(setting(r)), escaped(whyEnded(r))),
	}
	for _, f := range r.Findings[:min(len(r.Findings), 10)] {
		text := fmt.Sprintf("- **%s** (%s): %s\n", escaped(f.Severity), escaped(reach(f)), escaped(f.Message))
		for _, d := range details(f) {
			if f.Severity == result.Error {
				text += fmt.Sprintf("  - %s: %s\n", d.Label, escaped(d.Text))
			}
		}
		parts = append(parts, text)
	}
	parts = append(parts, markdownTable(expectationHeader, expectationRows(r)), markdownTable(statsHeader("phase"), phaseRows(result.PhasesOf(r))))
	parts = append(parts, markdownTable(upgradeHeader, upgradeRows(r, fewUpgrades)))
	if versions := versionsAtEnd(r); versions != "" {
		parts = append(parts, escaped(versions)+".\n")
	}
	parts = append(parts, storedSummary(r))
	parts = append(parts, "Reboots: "+rebootCount(r)+".\n", markdownTable(rebootHeader, rebootRows(r, manyCauses)))
	return paragraphs(append(parts, markdownTable(assumptionHeader, assumptionRows(r)))...)
}

var assumptionHeader = []string{"assumption", "source"}

func assumptionRows(r *result.Result) (rows [][]string) {
	for _, a := range r.Assumptions {
		rows = append(rows, []string{a.Message, a.Source})
	}
	return rows
}
