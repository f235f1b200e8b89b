package reports

import (
	"encoding/xml"
	"errors"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

var (
	slip     = Defect{Name: "slip", Signs: []string{"slipped"}}
	slipped  = result.Finding{Severity: result.Error, Message: "It slipped.", Clusters: 1}
	supplied = result.Assumption{Message: "A namespace was made.", Source: "p.yaml:3"}
)

func judged(verdict string, converged int, findings ...result.Finding) *result.Result {
	return &result.Result{
		FormatVersion: 1, Scenario: "s", Verdict: verdict, Clusters: result.Clusters{Total: 2, Converged: converged},
		Findings: findings, Assumptions: []result.Assumption{},
	}
}

func lineWith(text, part string) string {
	for line := range strings.Lines(text) {
		if strings.Contains(line, part) {
			return line
		}
	}
	return ""
}

func TestEveryReportOpensWithWhatQualifiesTheVerdict(t *testing.T) {
	dir, review := written(t)
	review.Verdict, review.Findings = result.Passed, []result.Finding{slipped}
	review.Assumptions = []result.Assumption{supplied, {Message: hostile}}
	testkit.Check(t, Write(dir, review, slip))
	explained, page, summary, cases := Explain(review.Result, slip), testkit.Read(t, dir, "report.html"), testkit.Read(t, dir, "summary.md"), testkit.Read(t, dir, "junit.xml")
	for _, top := range []string{
		lineWith(Summary(review.Result, slip), ""), lineWith(explained, ""), lineWith(summary, ""), lineWith(page, `class="qualifiers"`),
		lineWith(cases, "<property "), lineWith(testkit.Read(t, dir, "report.txt"), " * "),
	} {
		testkit.Contains(t, top, "The bug slip reproduced. It passed with 1 error finding and 1 unconverged cluster, which its expectations allow. The verdict rests on 2 assumptions.")
	}
	for _, whole := range []string{explained, page, summary, cases} {
		testkit.Contains(t, whole, supplied.Message, supplied.Source)
		if strings.Contains(whole, hostile) {
			t.Errorf("an assumption's text is not kept as text:\n%.1000s", whole)
		}
	}
}

func TestFirstLine(t *testing.T) {
	unrecorded := judged(result.Passed, 2)
	unrecorded.Assumptions = nil
	asEffect := result.Finding{Severity: result.Warning, Effects: []result.Effect{{Message: slipped.Message}}}
	const none = " The verdict rests on 0 assumptions."
	for _, c := range []struct {
		r       *result.Result
		defects []Defect
		want    string
	}{
		{judged(result.Passed, 2), nil, "s: PASSED. 2 of 2 converged." + none},
		{unrecorded, nil, "s: PASSED. 2 of 2 converged. Its assumptions were not recorded."},
		{judged(result.Passed, 2, slipped), nil, "converged. It passed with 1 error finding, which its expectations allow." + none},
		{judged(result.Passed, 0), nil, "stalled. It passed with 2 unconverged clusters, which its expectations allow." + none},
		{judged(result.Passed, 2), []Defect{slip}, "converged. The defect slip was on, and no finding shows it." + none},
		{judged(result.Passed, 2, asEffect), []Defect{slip, {Name: "trip"}}, "The bug slip reproduced. The defect trip was on, and no finding shows it." + none},
		{judged(result.Failed, 2, slipped), []Defect{slip}, "s: FAILED. 2 of 2 converged." + none},
	} {
		if got := firstLine(c.r, c.defects); !strings.HasSuffix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSuitesAndSweepsCountEachAssumptionOnce(t *testing.T) {
	a, b := judged(result.Passed, 1, slipped), judged(result.Failed, 1, slipped)
	a.Assumptions, b.Assumptions = []result.Assumption{supplied}, []result.Assumption{{Message: supplied.Message, Source: "q.yaml:1"}, {Message: "Another."}}
	entries := []Entry{{Result: a, Defects: []Defect{slip}}, {Result: b, Defects: []Defect{slip}}, NotRun("c", errors.New("it is broken"))}
	dir := t.TempDir()
	testkit.Check(t, WriteSuite(dir, entries))
	for _, top := range []string{
		lineWith(SuiteSummary(entries), ""), lineWith(ExplainSuite(entries), ""),
		lineWith(testkit.Read(t, dir, "summary.md"), ""), lineWith(testkit.Read(t, dir, "index.html"), "<h1>"),
	} {
		testkit.Contains(t, top, "The verdicts rest on 2 assumptions. 1 scenario passed with error findings or unconverged clusters. The bug slip reproduced in 1 scenario.")
	}
	sweep := NewSweep([]SweepRun{{Result: a}, {Result: b}, {}}).String()
	testkit.Contains(t, lineWith(sweep, ""), "1 of 3 runs passed, and 1 did not finish. The verdicts rest on 2 assumptions. 1 run passed with")
	testkit.Contains(t, sweep, "Assumptions:\n  A namespace was made. (p.yaml:3)\n  Another.\n")
}

func TestJUnitIsGreenOnlyForARunThatPassed(t *testing.T) {
	for _, verdict := range result.Verdicts {
		r := judged(verdict, 2)
		r.Expectations = []result.Expectation{{Expression: "true", Met: true}}
		var parsed struct {
			Suite junitSuite `xml:"testsuite"`
		}
		text := junit(junitSuiteOf(r, nil))
		testkit.Check(t, xml.Unmarshal([]byte(text), &parsed))
		counted := parsed.Suite.Failures+parsed.Suite.Errors > 0
		shown := strings.Contains(text, "<failure") || strings.Contains(text, "<error")
		if red := verdict != result.Passed; counted != red || shown != red {
			t.Error(text)
		}
	}
}

func TestWhatIsARegression(t *testing.T) {
	warned, wider := slipped, slipped
	warned.Severity, wider.Clusters = result.Warning, 2
	unmet := func(expression string) *result.Result {
		r := judged(result.Failed, 2)
		r.Expectations = []result.Expectation{{Expression: expression}}
		return r
	}
	spread := judged(result.Failed, 2)
	spread.FailureRates = result.FailureRates{Install: .08, Join: .08, Overall: .16}
	for _, c := range []struct {
		before, after *result.Result
		want          string
	}{
		{judged(result.Failed, 2), judged(result.Invalid, 2), "Regression: verdict."},
		{judged(result.Interrupted, 2), judged(result.Interrupted, 2), "Regression: verdict."},
		{judged(result.Invalid, 2), judged(result.Failed, 2), "Regression: verdict."},
		{judged(result.Invalid, 2), judged(result.Passed, 2), "No regression."},
		{judged(result.Failed, 2, warned), judged(result.Failed, 2, slipped), "Regression: 1 new error."},
		{judged(result.Failed, 2, slipped), judged(result.Failed, 2, wider), "Regression: 1 wider error."},
		{judged(result.Failed, 2, wider), judged(result.Failed, 2, slipped), "No regression."},
		{unmet("a"), unmet("b"), "Regression: 1 newly unmet expectation."},
		{unmet("a"), unmet("a"), "No regression."},
		{judged(result.Failed, 2), spread, "Regression: overall failure rate."},
	} {
		text, regressed := Compare(c.before, c.after, Thresholds{Rate: .1})
		if !strings.HasSuffix(text, c.want+"\n") || regressed == (c.want == "No regression.") {
			t.Errorf("want %s, got %v:\n%s", c.want, regressed, text)
		}
	}
}

func TestOnlyARunWithNothingWrongHasTheTagPassed(t *testing.T) {
	other := result.Finding{Severity: result.Error, Message: "It fell."}
	for _, c := range []struct {
		r    *result.Result
		want string
	}{
		{judged(result.Passed, 2), "passed"},
		{judged(result.Passed, 0, slipped), "passed: bug expected"},
		{judged(result.Passed, 0, slipped, other), "passed: failures allowed"},
		{judged(result.Passed, 2, other), "passed: failures allowed"},
		{judged(result.Failed, 0, slipped), "failed"},
	} {
		if got := tagOf(c.r, []Defect{slip}); got.Text != c.want || (got.Tone == result.Passed) != (c.want == result.Passed) {
			t.Errorf("got %+v, want %q", got, c.want)
		}
	}
}
