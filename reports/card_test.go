package reports

import (
	"slices"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

// monitored returns a lab whose monitor has these rows, a minute apart.
func monitored(columns []string, rows ...[]int) lab {
	review := &result.Review{Result: &result.Result{}, Epoch: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	for i, row := range rows {
		sample := result.Sample{At: float64(60 * i)}
		for j, column := range columns {
			sample.Counts[slices.Index(result.MonitorColumns[:], column)] = row[j]
		}
		review.Monitor = append(review.Monitor, sample)
		review.SimulatedSeconds = sample.At
	}
	return lab{review}
}

func TestDeployTimeRunsFromTheFirstClusterToTheFinalCounts(t *testing.T) {
	t.Parallel()
	l := monitored([]string{"cluster_applied", "cluster_installing", "cluster_install_completed", "policy_applying", "policy_compliant", "policy_timedout"},
		[]int{0, 0, 0, 0, 0, 0},
		[]int{2, 2, 0, 0, 0, 0},
		[]int{3, 2, 1, 1, 0, 0},
		[]int{3, 0, 3, 1, 2, 0},
		[]int{3, 0, 3, 2, 1, 0},
		[]int{3, 0, 3, 1, 2, 0},
		[]int{3, 0, 3, 0, 2, 1},
		[]int{3, 0, 3, 0, 2, 1})
	testkit.Contains(t, l.deployTime(),
		"First Cluster Applied TS (Phase 2 Start): 2026-01-01 00:01:00\n",
		"Install Duration (first applied -> all installed): 120s :: 0:02:00\n",
		"DU Compliant Duration (first applied -> all DU compliant): 240s :: 0:04:00\n",
		"Completion Duration (first applied -> all finished): 300s :: 0:05:00\n",
		"DU Compliant - All Installed: 120s :: 0:02:00\n",
		"Peak Cluster Installing: 2\nPeak DU Applying: 2\n", "playbook_running): 3\n")
}

func TestDurationsAreSpeltAsPythonDoes(t *testing.T) {
	t.Parallel()
	for seconds, want := range map[float64]string{
		1822: "1822s :: 0:30:22", 86461: "86461s :: 1 day, 0:01:01", 180000: "180000s :: 2 days, 2:00:00", -60: "-60s :: -1 day, 23:59:00",
	} {
		if got := labDuration(seconds); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheCardDatesItsPhasesAndCountsWhatIsStillThere(t *testing.T) {
	t.Parallel()
	l := monitored([]string{"cluster_applied", "managed"}, []int{2, 0}, []int{2, 2}, []int{2, 1})
	l.Clusters = result.Clusters{Total: 2, Installed: 2}
	l.Fleet = []result.Story{{Installed: 30, UpgradeEnded: 70}, {Installed: 40, Outcome: result.Outcome{Removed: true}}}
	testkit.Contains(t, l.card(nil),
		" * Installed Clusters: 1\n * Managed Clusters: 1\n * Managed Successful Percent: 100.0%\n",
		" * Phase 1 (Idle Baseline): 2026-01-01T00:00:00Z to 2026-01-01T00:00:00Z :: 0s :: 0:00:00\n",
		" * Phase 2 (Cluster Deployment): 2026-01-01T00:00:00Z to 2026-01-01T00:01:10Z :: 70s :: 0:01:10\n",
		"\n  * DU Profile wait duration: 30s :: 0:00:30\n",
		" * Phase 3 (Soak Baseline): 2026-01-01T00:01:10Z to 2026-01-01T00:02:00Z :: 50s :: 0:00:50\n")
}
