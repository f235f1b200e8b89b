package reports

import (
	"context"
	"encoding/csv"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
)

const hostile = "</script><img src=//example.com/x onerror=alert(1)> | *[a](b)* ]]> \x1b[2J"

// written runs a small fleet, of which one install fails, and writes its reports with hostile text in them.
func written(t *testing.T) (string, *result.Review) {
	t.Helper()
	scenario, err := scenarios.Load("mixed-fleet", scenarios.Options{Clusters: 5, Set: []string{"hub=fake", "timeline=[]", "faults=[{type: install-failed, clusters: ai00002}]"}})
	testkit.Check(t, err)
	dir := t.TempDir()
	_, err = sim.Run(t.Context(), scenario, sim.Options{Out: dir})
	testkit.Check(t, err)
	file, err := history.Open(dir)
	testkit.Check(t, err)
	review := metrics.Review(file)
	review.Scenario, review.Findings[0].Message, review.API.Writes[0].Writer, review.Fleet[0].Cluster = hostile, hostile, hostile, "=1+1"
	testkit.Check(t, Write(dir, review))
	return dir, review
}

func TestTextStaysText(t *testing.T) {
	dir, review := written(t)
	var suites struct {
		Suite junitSuite `xml:"testsuite"`
	}
	testkit.Check(t, xml.Unmarshal([]byte(testkit.Read(t, dir, "junit.xml")), &suites))
	if !strings.HasPrefix(suites.Suite.Name, "</script><img") || suites.Suite.Failures != 2 {
		t.Errorf("got %+v", suites.Suite)
	}
	testkit.Contains(t, testkit.Read(t, dir, "summary.md"), `\</script\>\<img`, `\| \*\[a\]\(b\)\*`)
	testkit.Contains(t, testkit.Read(t, dir, "agentclusterinstalls-20260101-000000.csv"), "\n'=1+1,")
	if text := Summary(review.Result) + ExplainCluster(review, &review.Fleet[1], true) + testkit.Read(t, dir, "report.txt"); strings.Contains(text, "\x1b") {
		t.Error("an escape reaches the terminal")
	}
}

func TestLabFormats(t *testing.T) {
	dir, _ := written(t)
	rows, err := csv.NewReader(strings.NewReader(testkit.Read(t, dir, "monitor_data.csv"))).ReadAll()
	testkit.Check(t, err)
	const header = "date,cluster_applied,cluster_init,cluster_notstarted,node_booted,node_discovered,cluster_installing,cluster_install_failed,cluster_install_completed," +
		"managed,policy_init,policy_notstarted,policy_applying,policy_timedout,policy_compliant,playbook_notstarted,playbook_running,playbook_completed"
	for row, want := range map[int]string{0: header, 6: "2026-01-01T00:05:00Z,5,4,0,2,2,4,0,0,1,1,0,0,0,1,1,0,0", len(rows) - 1: ",5,4,0,2,2,0,1,3,4,4,0,0,0,4,4,0,0"} {
		testkit.Contains(t, strings.Join(rows[row], ","), want)
	}
	testkit.Contains(t, testkit.Read(t, dir, "report.txt"), strings.Repeat("#", 79)+"\nacm-deploy-load Report Card\n",
		" * Failed Clusters: 1\n * Cluster Successful Percent: 80.0%\n * Cluster Failed Percent: 20.0%\n", " * Overall Success (DU Compliant / Deployed): 4 / 5\n")
	testkit.Contains(t, testkit.Read(t, dir, "agentclusterinstalls-20260101-000000.stats"), "Count: 1\nMin: ", "\n99 percentile: ")
	testkit.Contains(t, testkit.Read(t, dir, "agentclusterinstalls-20260101-000000.csv"), "ai00002,InstallationFailed,2026-01-01T00:00:00Z,,0.0")
	for _, sheet := range []string{"imageclusterinstalls", "clustergroupupgrades-ztp-install", "clusterinstances"} {
		rows, err := csv.NewReader(strings.NewReader(testkit.Read(t, dir, sheet+"-20260101-000000.csv"))).ReadAll() // it checks that rows fit the header
		testkit.Check(t, err)
		if len(rows) < 2 {
			t.Errorf("%s has no cluster: %v", sheet, rows)
		}
	}
}

func TestCompareThresholds(t *testing.T) {
	run := func(p95, rate float64, clusters int) *result.Result {
		return &result.Result{Clusters: result.Clusters{Total: clusters}, FailureRates: result.FailureRates{Install: rate}, Phases: result.Phases{Total: result.Stats{Count: 1, P95: p95}}}
	}
	for after, want := range map[*result.Result]bool{run(114, .02, 9): false, run(116, 0, 9): true, run(100, .04, 9): true} {
		if text, regressed := Compare(run(100, .01, 10), after, Thresholds{Growth: .15, Rate: .02}); regressed != want || !strings.Contains(text, "not comparable in fleet size: 10 and 9") {
			t.Error(text)
		}
	}
}

func TestClustersThatFailTogetherWidenTheInterval(t *testing.T) {
	apart, together := estimate([]float64{.25, .25, .25, .25}, 400), estimate([]float64{1, 0, 0, 0}, 400)
	if apart.Low < .2 || apart.High > .3 || together.Low > .1 || together.High < .6 {
		t.Errorf("apart %+v, together %+v", apart, together)
	}
}

func browser(t *testing.T) context.Context {
	t.Helper()
	for _, name := range []string{"chromium", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WSURLReadTimeout(2*time.Minute),
				chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.DisableGPU)
			ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
			t.Cleanup(stop)
			ctx, _ = chromedp.NewContext(ctx)
			return ctx
		}
	}
	t.Skip("there is no chromium on PATH")
	return nil
}

func TestReportInABrowser(t *testing.T) {
	ctx := browser(t)
	dir, _ := written(t)
	page := "file://" + filepath.Join(dir, "report.html")
	var complaints sync.Map
	testkit.Check(t, chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if url := event.Request.URL; url != page && !strings.HasPrefix(url, "data:") {
				complaints.Store(url, "requested")
			}
		case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled, *log.EventEntryAdded:
			complaints.Store(event, "on the console")
		}
	}))
	testkit.Check(t, chromedp.Do(ctx, chromedp.Navigate(page), chromedp.Click("#map i.failed")))
	evaluate := func(expression string) string {
		value, err := chromedp.Run(ctx, chromedp.Evaluate[string](expression))
		testkit.Check(t, err)
		return value
	}
	const background = "getComputedStyle(document.body).backgroundColor"
	story, light := evaluate(`document.querySelector("#story").innerText`), evaluate(background)
	counts := evaluate(`["#map i", "svg", "img"].map(s => document.querySelectorAll(s).length).join()`)
	_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
	testkit.Check(t, err)
	dark := evaluate(background)
	testkit.Contains(t, story, "ai00002: failed", "</script><img", "AgentClusterInstall: failed")
	if counts != "5,4,0" || light == dark {
		t.Errorf("cells, charts and images: %v; backgrounds %s and %s", counts, light, dark)
	}
	complaints.Range(func(what, how any) bool {
		t.Errorf("%s: %+v", how, what)
		return true
	})
}
