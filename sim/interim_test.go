package sim

import (
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

func scrape(t *testing.T, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	testkit.Check(t, err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	testkit.Check(t, err)
	text, err := io.ReadAll(response.Body)
	testkit.Check(t, errors.Join(err, response.Body.Close()))
	return string(text)
}

// awaitMetrics waits for one scrape that has all the lines.
func awaitMetrics(t *testing.T, url string, lines ...string) {
	t.Helper()
	testkit.Eventually(t, strings.Join(lines, " and "), func() bool {
		served := scrape(t, url)
		return !slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(served, line) })
	})
}

func TestPhasesLagAndFindingsAreServedDuringARunAndChangeNothing(t *testing.T) {
	t.Parallel()
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("policies: [p.yaml]", "fleet: [{name: sno, count: 3, install: image-based}]",
		"faults: [{type: install-failed, clusters: sno00002}]", "timeline: [{at: 3h, apply: "+testkit.ConfigMap("late", "1")+"}]"),
		"p.yaml", testkit.Policy{Name: "p", Wave: "1", Objects: []string{testkit.ConfigMap("a", "1")}}.String())
	scenario, err := scenarios.Load(filepath.Join(dir, "test.yaml"), scenarios.Options{})
	testkit.Check(t, err)
	plain, err := Run(t.Context(), scenario, Options{})
	testkit.Check(t, err)

	var url string
	var r *run
	scraped := false
	r = &run{Plan: plan.Open(scenario.Plan), Options: Options{
		MetricsAddr: "127.0.0.1:0",
		Say:         func(text string) { url = strings.TrimPrefix(text, "metrics: ") },
		// The run stands still while it tells its progress.
		Progress: func(p Progress) {
			r.lastTold = time.Time{}
			if scraped || p.Simulated < 2*time.Hour || r.judged.Load() != nil {
				return
			}
			scraped = true
			// The figures trail the run, so each is waited for: an earlier one does not vouch for a later one.
			awaitMetrics(t, url,
				`snosim_phase_seconds_count{phase="total"} 2`,
				`snosim_status_lag_seconds{hop="root",quantile="0.95"}`,
				`snosim_findings{class="lifecycle",severity="error"} 1`,
				`snosim_findings{class="unexplained",severity="error"} 0`)
		},
	}}
	watched, err := r.execute(t.Context())
	testkit.Check(t, err)
	watched.WallSeconds = plain.WallSeconds
	if diff := cmp.Diff(plain, watched); !scraped || diff != "" {
		t.Errorf("scraped: %v; the results differ in %s", scraped, diff)
	}
}
