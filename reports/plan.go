package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// The most that plan.md lists of each thing. With the limits on texts, they keep it within a pull request's comment.
const (
	mostPlanFindings = 4
	mostPlanItems    = 5
	longestSentence  = 400
	longestName      = 100
)

// PlanText returns plan.md, for the result of a run that rehearsed a change.
func PlanText(r *result.Result) string {
	p := r.Plan
	parts := []string{
		fmt.Sprintf("## %s\n", planVerdict(r)),
		fmt.Sprintf("Plan for %s, from %s to %s. %s\n", literal(r.Scenario), revisionName(p.From), revisionName(p.To), planTime(r)),
	}
	if r.Verdict == result.Interrupted { // what it had seen so far would read as all there is
		return paragraphs(parts...)
	}
	parts = append(parts,
		planFailures(r),
		section("Not rehearsed", listed(p.Unrehearsed, mostPlanItems, prose)),
		section("Errors of the old revision", listed(p.Blockers, mostPlanFindings, planFinding)),
		section("New findings", listed(p.Findings, mostPlanFindings, planFinding)),
		planGroups(p),
		section("Reboots", listed(p.RebootCauses, mostPlanItems, rebootItem)),
		section("Policies", listed(p.Policies, mostPlanItems, moveItem)),
		section("Out of the policies, and still on the clusters", listed(p.Left, mostPlanItems, leftItem)),
		section("Assumed", listed(p.Assumptions, mostPlanItems, prose)),
		planFooter(r),
	)
	return paragraphs(parts...)
}

func revisionName(name string) string {
	if name == result.OwnPolicies {
		return name
	}
	return literal(name)
}

func missedWindow(p *result.Plan) bool { return p.Window > 0 && p.Seconds > p.Window }

// planVerdict is the first line. It gives the gravest reason, and never says "no change" of a change that did not get through.
func planVerdict(r *result.Result) string {
	p, total := r.Plan, r.Clusters.Total
	verdict := strings.ToUpper(r.Verdict)
	switch {
	case r.Verdict == result.Invalid && p.StartedAt == 0:
		return verdict + ": the old revision did not run to its end, which is not the change's fault"
	case r.Verdict != result.Passed && r.Verdict != result.Failed:
		return fmt.Sprintf("%s: the change was not rehearsed to its end", verdict)
	case p.Stalled > 0:
		return fmt.Sprintf("%s: the change stalls on %d of %s", verdict, p.Stalled, plural(total, "cluster"))
	case p.StuckBefore > 0:
		return fmt.Sprintf("%s: the old revision does not converge on %d of %s, which is not the change's fault", verdict, p.StuckBefore, plural(total, "cluster"))
	case errorCount(p.Findings) > 0:
		return fmt.Sprintf("%s: the change brings %s", verdict, plural(errorCount(p.Findings), "new error"))
	case missedWindow(p):
		return fmt.Sprintf("%s: the change misses its window. %s", verdict, sentence(planEffect(r)))
	case r.Verdict == result.Failed:
		return fmt.Sprintf("%s: an expectation is not met. %s", verdict, sentence(planEffect(r)))
	case len(p.Unrehearsed) > 0:
		return fmt.Sprintf("%s, but rehearsed only in part: %s", verdict, planEffect(r))
	}
	if len(p.Findings) > 0 {
		verdict += " with " + plural(len(p.Findings), "new warning")
	}
	return verdict + ": " + planEffect(r)
}

func sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] }

func planEffect(r *result.Result) string {
	p := r.Plan
	if p.Changed == 0 && len(p.Policies)+len(p.Left) > 0 {
		return "no cluster's objects change, but what the policies cover does"
	}
	if p.Changed == 0 {
		return "no cluster changes"
	}
	if p.Changed == 1 {
		return fmt.Sprintf("1 of %s changes, with %s", plural(r.Clusters.Total, "cluster"), rebootWords(p.Reboots, p.Reboots))
	}
	rebooted, fewest := 0, p.Reboots
	for _, g := range p.Groups {
		if g.Reboots > 0 {
			rebooted += len(g.Names)
			fewest = min(fewest, g.FewestReboots)
		}
	}
	effect := fmt.Sprintf("%d of %s change, with %s", p.Changed, plural(r.Clusters.Total, "cluster"), rebootWords(fewest, p.Reboots))
	switch rebooted {
	case 0:
		return effect
	case p.Changed:
		return effect + " each"
	}
	return fmt.Sprintf("%s on %d of them", effect, rebooted)
}

func planTime(r *result.Result) string {
	p := r.Plan
	switch {
	case r.Reason != "":
		return prose(sentence(r.Reason)) + "."
	case p.Stalled > 0:
		return strings.TrimSpace(fmt.Sprintf("It was not through after %s. %s", span(p.Seconds), r.EndedEarly))
	case missedWindow(p):
		return fmt.Sprintf("It takes %s, and the window is %s.", span(p.Seconds), span(p.Window))
	case p.StuckBefore == r.Clusters.Total && p.Changed == 0:
		return "No cluster was fit to try the change on."
	case len(p.HubObjects) == 0:
		return "The hub gets the same objects from both."
	case p.Changed == 0:
		return "The revisions differ in " + literals(p.HubObjects) + "."
	case p.Window > 0:
		return fmt.Sprintf("It takes %s, within the window of %s.", span(p.Seconds), span(p.Window))
	}
	return fmt.Sprintf("It takes %s.", span(p.Seconds))
}

// planFailures gives the reasons that the first line and the findings do not.
func planFailures(r *result.Result) string {
	p := r.Plan
	var items []string
	if p.Stalled > 0 && p.StuckBefore > 0 {
		items = append(items, fmt.Sprintf("The old revision does not converge on %d more, which is not the change's fault.", p.StuckBefore))
	}
	if p.StuckBefore > 0 && r.Clusters.Converged == r.Clusters.Total {
		items = append(items, "After the change, every cluster converges.")
	} else if p.StuckBefore > 0 {
		items = append(items, "If the change is meant to mend that, `snosim run` tells whether the new revision converges on new clusters.")
	}
	explained := p.Stalled > 0 || p.StuckBefore > 0 || errorCount(p.Findings) > 0
	for _, e := range r.Expectations {
		if !e.Met && !explained && !slices.Contains(result.PlanExpectations(p.Window), e.Expression) {
			items = append(items, fmt.Sprintf("Not met: %s, since %s", literal(e.Expression), prose(e.Measured)))
		}
	}
	return listed(items, mostPlanItems, func(item string) string { return item })
}

func planFinding(f result.Finding) string {
	text := fmt.Sprintf("**%s** (%s): %s", escaped(f.Severity), escaped(reach(f)), prose(f.Message))
	if f.Severity != result.Error {
		return text
	}
	if len(f.Names) > 0 {
		text += "\n  - on " + clusterNames(f.Names)
	}
	if f.Source != "" {
		text += "\n  - at " + literal(f.Source)
	}
	if f.Try != "" {
		text += "\n  - try: " + prose(f.Try)
	}
	return text
}

func rebootItem(cause result.RebootCause) string {
	return fmt.Sprintf("for %s, on %s", literal(cause.Object), plural(cause.Clusters, "cluster"))
}

var moveWords = map[string]string{result.Gained: "is new on", result.Lost: "is taken off", result.Waiting: "still awaits a CGU on"}

func moveItem(m result.PolicyMove) string {
	return fmt.Sprintf("%s %s %s: %s", literal(m.Policy), moveWords[m.Move], plural(len(m.Names), "cluster"), clusterNames(m.Names))
}

func leftItem(left result.LeftBehind) string {
	what := literal(left.Object)
	if left.Field != "" {
		what = literal(left.Field) + " of " + what
	}
	return fmt.Sprintf("%s, on %s", what, plural(left.Clusters, "cluster"))
}

func planFooter(r *result.Result) string {
	text := "Times are simulated. "
	if old := len(r.Findings) - len(r.Plan.Findings); old > 0 {
		text += fmt.Sprintf("Left out, as not new: %s. ", plural(old, "finding"))
	}
	return text + fmt.Sprintf("`snosim explain` lists all %s, and `result.json` every change.\n", plural(len(r.Assumptions), "assumption"))
}

func section(title, body string) string {
	if body == "" {
		return ""
	}
	return "### " + title + "\n\n" + body
}

// listed returns the first items as a list, and counts the others.
func listed[T any](items []T, most int, show func(T) string) string {
	var out strings.Builder
	for _, item := range items[:min(most, len(items))] {
		out.WriteString("- " + show(item) + "\n")
	}
	if len(items) > most {
		fmt.Fprintf(&out, "- and %d more\n", len(items)-most)
	}
	return out.String()
}
