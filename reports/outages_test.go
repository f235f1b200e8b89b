package reports

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func TestAnOutageQualifiesTheVerdict(t *testing.T) {
	r := &result.Result{Scenario: "s", Verdict: result.Passed, Load: &result.Load{}}
	if line := firstLine(r, nil); strings.Contains(line, "did not answer") {
		t.Errorf("without an outage: %s", line)
	}
	r.Load.Outages, r.Load.OutageSeconds = 2, 90
	testkit.Contains(t, firstLine(r, nil), "PASSED", "The hub did not answer for 1m30s of simulated time, in 2 outages.")
}
