package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// Defect is a bug that a run's scenario switched on. The judge does not know of it, so a Result does not name it.
type Defect struct {
	Name string
	// Cause may not be recorded.
	Cause string `json:",omitempty"`
	// Signs are texts of which a finding or an effect holds one if the bug showed.
	Signs []string
}

func (d Defect) shows(r *result.Result) bool { return slices.ContainsFunc(r.Findings, d.showsIn) }

func (d Defect) showsIn(f result.Finding) bool {
	signIn := func(message string) bool {
		return slices.ContainsFunc(d.Signs, func(sign string) bool { return strings.Contains(message, sign) })
	}
	return signIn(f.Message) || slices.ContainsFunc(f.Effects, func(e result.Effect) bool { return signIn(e.Message) })
}

// sentences joins those that are not empty.
func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// caveat keeps "passed" from being read as "all is well" where the expectations allow something else.
func caveat(r *result.Result, defects []Defect) string {
	if r.Verdict != result.Passed {
		return ""
	}
	var parts []string
	for _, d := range defects {
		if d.shows(r) {
			parts = append(parts, fmt.Sprintf("The bug %s reproduced.", d.Name))
		} else {
			parts = append(parts, fmt.Sprintf("The defect %s was on, and no finding shows it.", d.Name))
		}
	}
	if troubles := troubles(r); troubles != "" {
		parts = append(parts, "It passed with "+troubles+", which its expectations allow.")
	}
	return sentences(parts...)
}

// troubles counts a run's errors and unconverged clusters. It is empty if there are none.
func troubles(r *result.Result) string {
	var parts []string
	if errors := errorCount(r.Findings); errors > 0 {
		parts = append(parts, plural(errors, "error finding"))
	}
	if unconverged := r.Clusters.Total - r.Clusters.Converged; unconverged > 0 {
		parts = append(parts, plural(unconverged, "unconverged cluster"))
	}
	return strings.Join(parts, " and ")
}

func errorCount(findings []result.Finding) (count int) {
	for _, f := range findings {
		if f.Severity == result.Error {
			count++
		}
	}
	return count
}

// outages tells of a hub that was away, which delays all that a run measures.
func outages(load *result.Load) string {
	if load == nil || load.Outages == 0 {
		return ""
	}
	return fmt.Sprintf("The hub did not answer for %s of simulated time, in %s.", span(load.OutageSeconds), plural(load.Outages, "outage"))
}

func restsOn(r *result.Result) string {
	if r.Assumptions == nil {
		return "Its assumptions were not recorded."
	}
	return "The verdict rests on " + plural(len(r.Assumptions), "assumption") + "."
}

// qualifiers follow the verdict in the first line of every report.
func qualifiers(r *result.Result, defects []Defect) string {
	return sentences(caveat(r, defects), outages(r.Load), restsOn(r))
}

func firstLine(r *result.Result, defects []Defect) string {
	return line(fmt.Sprintf("%s: %s. %s. %s", r.Scenario, strings.ToUpper(r.Verdict), headline(r), qualifiers(r, defects)))
}

func assumptionLine(a result.Assumption) string {
	if a.Source == "" {
		return line(a.Message)
	}
	return line(a.Message + " (" + a.Source + ")")
}

func assumptionList(assumptions []result.Assumption) string {
	if len(assumptions) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("Assumptions:\n")
	for _, a := range assumptions {
		out.WriteString("  " + assumptionLine(a) + "\n")
	}
	return out.String()
}
