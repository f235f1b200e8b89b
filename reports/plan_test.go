package reports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

// hugePlan has more of everything than plan.md shows, with the text in every place that a user's can get to.
func hugePlan(text string) *result.Result {
	p := &result.Plan{From: text, To: text, Changed: 100, Stalled: 1, StuckBefore: 1}
	r := &result.Result{Scenario: text, Verdict: result.Failed, Clusters: result.Clusters{Total: 100}, Plan: p}
	names := []string{text, text, text, text, text}
	for i := range 40 {
		group := result.LikeChange{Names: names}
		for j := range 100 {
			group.Changes = append(group.Changes, result.Change{Object: fmt.Sprint(j/10, text), Field: text, From: "a" + text + "a", To: "b" + text + "b", Cluster: text})
		}
		finding := result.Finding{Severity: result.Error, Message: fmt.Sprint(i, text), Names: names, Source: text, Try: text}
		p.Groups, p.Findings, p.Blockers = append(p.Groups, group), append(p.Findings, finding), append(p.Blockers, finding)
		p.RebootCauses = append(p.RebootCauses, result.RebootCause{Object: text})
		p.Policies = append(p.Policies, result.PolicyMove{Policy: text, Move: result.Lost, Names: names})
		p.Left = append(p.Left, result.LeftBehind{Object: text, Field: text})
		p.Assumptions, p.Unrehearsed = append(p.Assumptions, text), append(p.Unrehearsed, text)
		r.Expectations = append(r.Expectations, result.Expectation{Expression: text, Measured: text})
	}
	return r
}

func TestAPlanFitsInACommentHoweverLargeTheChange(t *testing.T) {
	t.Parallel()
	const longestComment = 65536
	text := PlanText(hugePlan(strings.Repeat("<", 2000)))
	if len(text) > longestComment {
		t.Errorf("it has %d bytes", len(text))
	}
	testkit.Contains(t, text, "- and 36 more\n", "Other changes reach 185 more, in 37 groups")
}

func TestUsersTextStaysTextInAPlan(t *testing.T) {
	t.Parallel()
	text := PlanText(hugePlan("`x|y\n# Title <img src=x> [a](b) @team \x1b[2J"))
	for _, markup := range []string{"x|y", "\n# Title", "<img src=x>", "[a](b)", "@team", "\x1b", " `x"} {
		if strings.Contains(text, markup) {
			t.Errorf("it has %q", markup)
		}
	}
}

func TestALongValueIsShownWhereItDiffers(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat("setting=on\n", 50)
	from, to := valueCells(result.Change{From: padding + "cpus=2\n" + padding, To: padding + "cpus=4\n" + padding}, 0)
	testkit.Contains(t, from, "`…", "↵cpus=2↵", "…`")
	testkit.Contains(t, to, "↵cpus=4↵")
}
