package reports

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func rebooted(total, most int) *result.Result {
	causes := []result.RebootCause{{Object: "PerformanceProfile du", Clusters: 10}}
	return &result.Result{Verdict: result.Passed, Clusters: result.Clusters{Total: 10}, Reboots: &result.Reboots{Total: total, Max: most, Causes: causes}}
}

func everyReport(t *testing.T, r *result.Result) []string {
	t.Helper()
	page, err := html(&result.Review{Result: r, Monitor: []result.Sample{{At: 60}}}, nil)
	testkit.Check(t, err)
	return []string{Summary(r), Explain(r), markdown(r, nil), page}
}

func TestEveryReportShowsReboots(t *testing.T) {
	t.Parallel()
	for _, text := range everyReport(t, rebooted(14, 2)) {
		testkit.Contains(t, text, "14 in all, at most 2 on one cluster", "PerformanceProfile du")
	}
	for _, text := range everyReport(t, &result.Result{Verdict: result.Passed}) {
		testkit.Contains(t, text, "eboots: not recorded")
	}
	story := &result.Story{Outcome: result.Outcome{Cluster: "sno1", State: result.Converged, Reboots: new(2)}, Install: "assisted"}
	testkit.Contains(t, ExplainCluster(&result.Review{Result: rebooted(14, 2)}, story, false), "sno1: converged (assisted), 2 reboots\n")
}

func TestMoreRebootsAreARegression(t *testing.T) {
	t.Parallel()
	limit := Thresholds{Growth: 0.1}
	text, regressed := Compare(rebooted(10, 1), rebooted(14, 2), limit)
	if testkit.Contains(t, text, "Regression: reboots a cluster, most reboots of a cluster."); !regressed {
		t.Error("it is told, and does not count")
	}
	if text, regressed = Compare(rebooted(14, 2), rebooted(10, 1), limit); regressed {
		t.Errorf("fewer are worse:\n%s", text)
	}
	unrecorded := rebooted(0, 0)
	unrecorded.Reboots = nil
	if text, regressed = Compare(unrecorded, rebooted(14, 2), limit); regressed || strings.Contains(text, "reboots") {
		t.Errorf("a run that did not record them is taken to have had none:\n%s", text)
	}
}
