package reports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

// rebooting returns a run of converged clusters that reboot so often.
func rebooting(counts ...int) *result.Result {
	r := &result.Result{Verdict: result.Passed, Clusters: result.Clusters{Total: len(counts)}, Reboots: &result.Reboots{}}
	for i, count := range counts {
		r.Outcomes = append(r.Outcomes, result.Outcome{Cluster: fmt.Sprint("sno", i), State: result.Converged, Reboots: new(count)})
		r.Reboots.Total += count
		r.Reboots.Max = max(r.Reboots.Max, count)
	}
	return r
}

func TestOneMoreRebootOnEveryClusterIsARegression(t *testing.T) {
	t.Parallel()
	limit := Thresholds{Growth: 0.15}
	text, _ := Compare(rebooting(8, 8, 8), rebooting(9, 9, 9), limit)
	testkit.Contains(t, text, "Regression: clusters that reboot more.")

	before := rebooting(1, 1, 0)
	before.Outcomes[2].State, before.FailureRates.Overall = result.Stalled, 0.33
	text, _ = Compare(before, rebooting(2, 2, 2), limit)
	testkit.Contains(t, text, "Regression: clusters that reboot more.", "of 2; 0 reboot less")
	text, _ = Compare(before, rebooting(1, 1, 2), limit)
	testkit.Contains(t, text, "No regression.")

	text, _ = Compare(rebooting(1, 2, 1), rebooting(2, 1, 1), limit)
	testkit.Contains(t, text, "of 3; 1 reboot less", "snosim plan tells", "No regression.")
}

func TestAPlanThatRebootsOneClusterIsARegression(t *testing.T) {
	t.Parallel()
	plan := func(reboots int) *result.Result {
		r := rebooting(9, 9, 9, 9, 9, 9, 9, 9+reboots)
		r.Plan = &result.Plan{Groups: []result.LikeChange{{Names: []string{"sno7"}, Reboots: reboots}}}
		return r
	}
	for _, before := range []*result.Result{plan(0), rebooting(9, 9, 9, 9, 9, 9, 9, 9)} {
		text, _ := Compare(before, plan(1), Thresholds{Growth: 0.15})
		testkit.Contains(t, text, "Regression: clusters that the change reboots.")
	}
	if text, regressed := Compare(plan(1), plan(1), Thresholds{}); regressed || strings.Contains(text, "snosim plan tells") {
		t.Errorf("a plan is worse than itself:\n%s", text)
	}
}
