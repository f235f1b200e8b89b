package reports

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/result"
)

// deployTime writes what the lab's analyze-acm-deploy-time.py finds in monitor_data.csv. Like that, it knows only the monitor's rows.
func (l lab) deployTime() string {
	firstApplied := slices.IndexFunc(l.Monitor, func(s result.Sample) bool { return s.Count("cluster_applied") > 0 })
	start := l.Monitor[max(0, firstApplied)].At
	installed := l.settled("cluster_install_completed")
	compliant := l.settled("policy_compliant")
	finished := l.settled("policy_compliant", "policy_timedout")
	stamp := func(at float64) string { return l.moment(at).Format(time.DateTime) }
	rule := strings.Repeat("#", 64)
	return strings.Join([]string{
		"First Cluster Applied TS (Phase 2 Start): " + stamp(start),
		"All Clusters Installed TS: " + stamp(installed),
		"All DU Profiles Compliant TS: " + stamp(compliant),
		"All Clusters Finished TS (DU Compliant+Timeout): " + stamp(finished),
		"All Playbooks Completed TS: N/A",
		rule,
		"Install Duration (first applied -> all installed): " + wholeSeconds(start, installed),
		"DU Compliant Duration (first applied -> all DU compliant): " + wholeSeconds(start, compliant),
		"Completion Duration (first applied -> all finished): " + wholeSeconds(start, finished),
		"Playbook Duration (first applied -> all playbooks done): N/A",
		rule,
		"DU Compliant - All Installed: " + wholeSeconds(installed, compliant),
		"Playbook Completed - DU Compliant: N/A",
		rule,
		"Peak Cluster Installing: " + l.peak("cluster_installing"),
		"Peak DU Applying: " + l.peak("policy_applying"),
		"Peak Playbook Running: " + l.peak("playbook_running"),
		"Peak Concurrency (cluster_installing + policy_applying + playbook_running): " + l.peak("cluster_installing", "policy_applying", "playbook_running"),
	}, "\n") + "\n"
}

func sumOf(s result.Sample, columns []string) (sum int) {
	for _, column := range columns {
		sum += s.Count(column)
	}
	return sum
}

// settled returns the time of the row from which the columns never again add up to less than they do at the end.
func (l lab) settled(columns ...string) float64 {
	row := len(l.Monitor) - 1
	final := sumOf(l.Monitor[row], columns)
	for row > 0 && sumOf(l.Monitor[row-1], columns) >= final {
		row--
	}
	return l.Monitor[row].At
}

func (l lab) peak(columns ...string) string {
	peak := 0
	for _, s := range l.Monitor {
		peak = max(peak, sumOf(s, columns))
	}
	return strconv.Itoa(peak)
}
