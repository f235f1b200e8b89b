package reports

import (
	"encoding/csv"
	"encoding/xml"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/browser"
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

func TestTextStaysTextInABrowser(t *testing.T) {
	tab := browser.New(t)
	dir, review := written(t)
	review.Findings[0].Source = "javascript:alert(1)"
	review.Backdrop = result.Backdrop{
		Description: hostile,
		Marks:       []result.Mark{{Kind: result.Step, Name: hostile, Spells: []result.Spell{{Cluster: "ai00002"}}}},
		Sources:     map[string]result.SourceFile{"javascript:alert(1)": {Path: "javascript:alert(1)"}, "(built-in)/a": {Text: hostile}},
	}
	testkit.Check(t, Write(dir, review))
	tab.Open(filepath.Join(dir, "report.html"), "").Click("#map .failed", "")
	tab.Await(`!document.querySelector("#story").hidden`)
	testkit.Contains(t, tab.Text("#story"), "ai00002 failed", "step: </script><img", "error </script><img", "AgentClusterInstall: failed")
	counts := browser.Eval[string](tab, `[document.querySelectorAll("#map a").length, document.images.length, [...document.links].filter(a => a.protocol != "file:").length].join()`)
	if counts != "5,0,0" {
		t.Errorf("cells, images, and links that leave the disk: %s", counts)
	}
}
