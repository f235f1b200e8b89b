package expect

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
)

func TestCheckFindsUnknownFieldsAnywhere(t *testing.T) {
	for expression, want := range map[string]string{
		`findings.exists(f, f.severty == "error")`: `did you mean "severity"`, `policies["a.b"].root.blnk == 0`: `did you mean "blank"`,
		"cluster.total > 0": `did you mean "clusters"`, "1 +": "Syntax error", "1 + 1": "neither true nor false",
	} {
		if err := Check(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", expression, err)
		}
	}
}

func TestJudge(t *testing.T) {
	r := &result.Result{Phases: result.Phases{Total: result.StatsOf([]float64{900})}, Outcomes: make([]result.Outcome, 300)}
	for expression, want := range map[string]result.Expectation{
		"phases.total.p95 * 1.1 < 1000":                           {Met: true, Measured: "phases.total.p95 * 1.1 is 990"},
		"phases.total.p95 < 900":                                  {Measured: "phases.total.p95 is 900"},
		"phases.total.p95 / 7.0 < 100":                            {Measured: "is 128.571429"},
		"phases.policy.p95 < 900":                                 {Measured: "the run has no figure p95"},
		`policies["gone"].bound == 0`:                             {Measured: "no figure gone"},
		"load.lapsedLeases == 0":                                  {Measured: "cannot be judged"},
		"outcomes.all(a, outcomes.all(b, outcomes.all(c, true)))": {Measured: "cost limit"},
	} {
		if got := Judge([]string{expression}, r)[0]; Check(expression) != nil || got.Met != want.Met || !strings.Contains(got.Measured, want.Measured) {
			t.Errorf("got %+v", got)
		}
	}
}
