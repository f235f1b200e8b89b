package reports

import (
	"encoding/csv"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/result"
)

// lab writes the files of acm-deploy-load, so that its scripts can read a run.
type lab struct{ *result.Review }

// noAnalysis sorts after the dated folder of the lab's analyze-prometheus.py, so that a real one is preferred.
const noAnalysis = "deploy-pa-9-none.txt"

func labFiles(review *result.Review, defects []Defect) map[string]string {
	l := lab{withoutHub(review)}
	stamp := review.Epoch.Format("-20060102-150405")
	files := map[string]string{"monitor_data.csv": l.monitor(), "report.txt": l.card(defects), "deploy-time" + stamp: l.deployTime()}
	files[noAnalysis] = "The lab keeps the hub's Prometheus figures under this name. snosim has none, and graph-acm-compare.py stops without the name.\n"
	maps.Copy(files, l.upgradeFiles(stamp))
	maps.Copy(files, l.groupFiles(stamp))
	for _, sheet := range l.sheets() {
		rows, durations := [][]string{strings.Split(sheet.header, ",")}, []float64{}
		for i := range review.Fleet {
			if row, duration := sheet.row(&review.Fleet[i]); row != nil {
				if rows = append(rows, row); duration != result.Never {
					durations = append(durations, duration)
				}
			}
		}
		if len(rows) > 1 {
			files[sheet.name+stamp+".csv"], files[sheet.name+stamp+".stats"] = csvOf(rows), statsBlock(sheet.title, durations)
		}
	}
	return files
}

func csvOf(rows [][]string) string {
	for _, row := range rows {
		for i, cell := range row {
			if row[i] = line(cell); strings.IndexAny(row[i], "=+-@") == 0 { // a spreadsheet would run it
				row[i] = "'" + row[i]
			}
		}
	}
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(rows) // a Builder takes everything
	return out.String()
}

func (l lab) date(seconds float64) string {
	if seconds == result.Never {
		return ""
	}
	return l.moment(seconds).Format("2006-01-02T15:04:05Z")
}

func (l lab) moment(seconds float64) time.Time {
	return l.Epoch.Add(time.Duration(seconds * float64(time.Second))).UTC()
}

func (l lab) monitor() string {
	rows := [][]string{append([]string{"date"}, result.MonitorColumns[:]...)}
	for _, sample := range l.Monitor {
		row := []string{l.date(sample.At)}
		for _, count := range sample.Counts {
			row = append(row, strconv.Itoa(count))
		}
		rows = append(rows, row)
	}
	return csvOf(rows)
}

func between(from, to float64) float64 {
	if from == result.Never || to == result.Never {
		return result.Never
	}
	return to - from
}

func gap(from, to float64) string { return fmt.Sprintf("%.1f", max(0, between(from, to))) }

// sheet is a CSV with a row for each cluster that has the object, and the duration that its .stats describes.
type sheet struct {
	name, title, header string
	row                 func(*result.Story) ([]string, float64)
}

func (l lab) sheets() []sheet {
	install := func(method string, cells func(*result.Story) []string) func(*result.Story) ([]string, float64) {
		return func(s *result.Story) ([]string, float64) {
			if s.Install != method || s.InstallBegan == result.Never {
				return nil, 0
			}
			return append([]string{s.Cluster, s.InstallReason, l.date(s.InstallBegan)}, cells(s)...), between(s.InstallBegan, s.Installed)
		}
	}
	return []sheet{
		{
			"agentclusterinstalls", "AgentClusterInstall CRs in InstallationCompleted", "name,status,creationTimestamp,completed.lastTransitionTime,duration",
			install("assisted", func(s *result.Story) []string { return []string{l.date(s.Installed), gap(s.InstallBegan, s.Installed)} }),
		},
		{
			"imageclusterinstalls", "ImageClusterInstall CRs in ClusterInstallationSucceeded",
			"name,status,creationTimestamp,bootTime,RequirementsMet.lastTransitionTime,completed.lastTransitionTime,ct_boot_duration,boot_rm_duration,rm_completed_duration,total_duration",
			install("image-based", func(s *result.Story) []string {
				return []string{l.date(s.Booted), l.date(s.Booted), l.date(s.Installed), gap(s.InstallBegan, s.Booted), gap(0, 0), gap(s.Booted, s.Installed), gap(s.InstallBegan, s.Installed)}
			}),
		},
		{
			"clustergroupupgrades-ztp-install", "clustergroupupgrades CRs in Completed",
			"name,status,creationTimestamp,precacheCompleted,precacheDuration,startedAt,backupCompleted,backupDuration,completedAt,duration", l.upgradeRow,
		},
		{
			"clusterinstances", "ClusterInstance CRs in Provisioned",
			"name,status,creationTimestamp,ClusterInstanceValidated.lastTransitionTime,RenderedTemplates.lastTransitionTime," +
				"RenderedTemplatesValidated.lastTransitionTime,RenderedTemplatesApplied.lastTransitionTime,Provisioned.lastTransitionTime," +
				"ci_ct_iv_duration,ci_iv_rt_duration,ci_rt_rtv_duration,ci_rtv_rta_duration,ci_rta_p_duration,total_duration", l.instanceRow,
		},
	}
}

func (l lab) upgradeRow(s *result.Story) ([]string, float64) {
	if s.UpgradeCreated == result.Never {
		return nil, 0
	}
	status, known := map[string]string{"complete": "Completed", "timedout": "TimedOut", "running": "InProgress"}[s.UpgradeState]
	if !known {
		status = "unknown"
	}
	return []string{
		s.Cluster, status, l.date(s.UpgradeCreated), "", "0", l.date(s.UpgradeStarted), "", "0", l.date(s.UpgradeEnded), gap(s.UpgradeStarted, s.UpgradeEnded),
	}, between(s.UpgradeStarted, s.UpgradeEnded)
}

func (l lab) instanceRow(s *result.Story) ([]string, float64) {
	times := s.Instance
	if times[0] == result.Never {
		return nil, 0
	}
	row := []string{s.Cluster, map[bool]string{true: "unknown", false: "Provisioned"}[times[5] == result.Never]}
	for _, t := range times {
		row = append(row, l.date(t))
	}
	for i := range times[1:] {
		row = append(row, gap(times[i], times[i+1]))
	}
	return append(row, gap(times[0], times[5])), between(times[0], times[5])
}

func statsBlock(title string, durations []float64) string {
	s := result.StatsOf(durations)
	return fmt.Sprintf("Stats only on %s\nCount: %d\nMin: %.1f\nAverage: %.1f\n50 percentile: %.1f\n95 percentile: %.1f\n99 percentile: %.1f\nMax: %.1f\n",
		title, s.Count, s.Min, s.Mean, s.P50, s.P95, s.P99, s.Max)
}
