package reports

import (
	"testing"
	"time"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

var (
	never    = result.Stretch{Start: result.Never, End: result.Never}
	platform = result.Upgrade{
		Name: "default/platform", Kind: "ClusterGroupUpgrade", State: result.UpgradeTimedOut, StartedAt: 60, Seconds: 7200,
		Clusters: result.UpgradeClusters{Selected: 3, Completed: 1, Failed: 1, NotReached: 1},
		Batches: []result.Batch{
			{Number: 1, Canary: true, Names: []string{"a"}, Completed: 1, Began: true, StartedAt: 60, Seconds: 3600},
			{Number: 2, Names: []string{"b", "c"}},
		},
	}
)

func upgraded() *result.Result {
	outcomes := []result.Outcome{{Cluster: "a", Version: "4.22.1"}, {Cluster: "b", Version: "4.21.14"}, {Cluster: "c", Version: "4.21.14"}}
	return &result.Result{Verdict: result.Failed, Upgrades: []result.Upgrade{platform}, Outcomes: outcomes}
}

func TestEveryReportShowsUpgrades(t *testing.T) {
	t.Parallel()
	all := everyReport(t, upgraded())
	for _, text := range all {
		testkit.Contains(t, text, "CGU default/platform", "timedOut", "2h", "1 at 4.22.1, 2 at 4.21.14")
	}
	for _, inFull := range []string{all[1], all[3]} {
		testkit.Contains(t, inFull, "Batches of CGU default/platform", "1 (canary)", "0 of 2")
	}
	testkit.Contains(t, all[1], "b, c")
	testkit.Contains(t, all[3], `<a href="#cluster=b">b</a> <a href="#cluster=c">c</a>`)
	story := &result.Story{Outcome: result.Outcome{Cluster: "a", State: result.Converged, Version: "4.22.1"}, Install: "assisted"}
	testkit.Contains(t, ExplainCluster(&result.Review{Result: upgraded()}, story, false), ", OpenShift 4.22.1\nCGU default/platform: the canary of batch 1\n")
}

func labOf(stories ...result.UpgradeStory) lab {
	return lab{&result.Review{Epoch: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), Upgraded: stories}}
}

func TestTheLabsUpgradeSheet(t *testing.T) {
	t.Parallel()
	story := result.UpgradeStory{Upgrade: platform, Platform: true, Operators: true, Turns: []result.Turn{
		{Cluster: "a", Platform: result.Stretch{Start: 60, End: 3000}, Operators: result.Stretch{Start: 3100, End: 3160}},
		{Cluster: "b", Batch: 1, Platform: result.Stretch{Start: 3600, End: result.Never}, Operators: never},
		{Cluster: "c", Batch: 1, Platform: never, Operators: never, Away: true},
	}}
	files := labOf(story).upgradeFiles("-S")
	testkit.Contains(t, files["upgrade-S.csv"], upgradeColumns+"\n"+
		"platform,0,a,Completed,2026-01-01T00:01:00Z,2026-01-01T00:50:00Z,2940.0,2026-01-01T00:51:40Z,2026-01-01T00:52:40Z,60.0,3100.0\n"+
		"platform,1,b,Partial,2026-01-01T01:00:00Z,,,,,,\n"+
		"platform,1,c,unreachable,,,,,,,\n")
	testkit.Contains(t, files["upgrade-S.stats"], "Total Platform completed: 1 :: 33.3%", "CGU Operator incomplete: 2 :: 66.7%",
		"Batch 1\nTotal Clusters: 2\nPlatform completed: 0 :: 0.0%\nPlatform partial: 1 :: 50.0%",
		"Total Upgrade Completed Durations Min/Avg/50p/95p/99p/Max (seconds): 3100.0 ::")

	story.Platform, story.Operators = false, false
	files = labOf(story).upgradeFiles("-S")
	if files != nil {
		t.Errorf("a CGU that upgrades nothing has %v", files)
	}
}

func TestTheLabsGroupUpgradeSheets(t *testing.T) {
	t.Parallel()
	group := result.Upgrade{Name: "default/ibu", Kind: "ImageBasedGroupUpgrade", State: result.UpgradeSucceeded, StartedAt: 60, Seconds: 900}
	prep := result.Stretch{Start: 60, End: 180}
	files := labOf(result.UpgradeStory{Upgrade: group, Made: 60, Seed: "4.22.1/..", Turns: []result.Turn{
		{Cluster: "a", Prep: prep, Upgrade: result.Stretch{Start: 200, End: 800}, Rollback: never},
		{Cluster: "b", Prep: prep, Upgrade: result.Stretch{Start: 200, End: result.Never}, Rollback: never},
	}}).groupFiles("-20260101-000000")
	for name := range files {
		if !OfRun(name) {
			t.Errorf("%s is not known as a run's", name)
		}
	}
	testkit.Contains(t, files["ibu-4.22.1-..-ibgus-20260101-000000.csv"], "\nibu,2026-01-01T00:01:00Z,2026-01-01T00:16:00Z,900.0,2,2,1,0\n")
	testkit.Contains(t, files["ibu-4.22.1-..-ibus-20260101-000000.csv"], "\na,ibu,upgraded,", ",600.0,,,\n", "\nb,ibu,prepared,")
	testkit.Contains(t, files["ibu-4.22.1-..-ibgus-20260101-000000.stats"], "Total Clusters: 2, Prepared: 2, Upgraded: 1, Rollbacks: 0")
}
