package reports

import (
	"fmt"
	"math"
	"strings"
	"time"
)

func labDuration(seconds float64) string {
	s := int(max(0, seconds))
	return fmt.Sprintf("%ds :: %d:%02d:%02d", s, s/3600, s/60%60, s%60)
}

// milestones returns when the last cluster arrived, was installed, and finished its CGU.
func (l lab) milestones() (arrived, installed, compliant float64) {
	for i := range l.Fleet {
		s := &l.Fleet[i]
		arrived, installed, compliant = max(arrived, s.Arrived), max(installed, s.Installed), max(compliant, s.UpgradeEnded)
	}
	return arrived, max(arrived, installed), max(arrived, installed, compliant)
}

func (l lab) method() string {
	method := "ai-"
	if len(l.Fleet) > 0 && l.Fleet[0].Install == "image-based" {
		method = "ibi-"
	}
	if len(l.Fleet) > 0 && l.Fleet[0].Instance[0] >= 0 {
		return method + "clusterinstance"
	}
	return method + "manifest"
}

// card writes the lab's report card, which counts as the lab does: a cluster is compliant once its CGU is.
func (l lab) card(defects []Defect) string {
	var out strings.Builder
	section := func(heading string, items ...any) {
		if heading != "" {
			out.WriteString(heading + "\n")
		}
		for i := 0; i < len(items); i += 2 {
			fmt.Fprintf(&out, " * %s: %s\n", items[i], line(fmt.Sprint(items[i+1])))
		}
	}
	shares := func(success, failure string, good, of int) {
		share := math.Round(1000*float64(good)/float64(max(1, of))) / 10
		section("", success+" Percent", fmt.Sprintf("%.1f%%", share), failure+" Percent", fmt.Sprintf("%.1f%%", 100-share))
	}
	end, rule := l.Monitor[len(l.Monitor)-1], strings.Repeat("#", 79)+"\n"
	applied, installed, compliant := end.Count("cluster_applied"), l.Clusters.Installed, end.Count("policy_compliant")
	out.WriteString(rule + "acm-deploy-load Report Card\n" + rule)
	section("snosim", "Verdict", sentences(l.Verdict+".", qualifiers(l.Result, defects))) // the format has its title first
	section("Versions", "ACM", strings.TrimPrefix(l.Release, "acm-"), "Test", l.Scenario, "Hub OCP", "snosim "+l.Hub, "Deployed OCP", "simulated")
	section("Deployed Cluster Results", "Available Clusters", l.Clusters.Total, "Deployed (Applied/Committed) Clusters", applied,
		"Installed Clusters", installed, "Failed Clusters", end.Count("cluster_install_failed"))
	for _, item := range [...][2]string{{"InstallationNotStarted", "cluster_notstarted"}, {"InstallationInProgress", "cluster_installing"}} {
		if count := end.Count(item[1]); count > 0 {
			section("", item[0]+" Clusters", count)
		}
	}
	shares("Cluster Successful", "Cluster Failed", installed, applied)
	section("Managed Cluster Results", "Installed Clusters", installed, "Managed Clusters", end.Count("managed"))
	shares("Managed Successful", "Managed Failed", end.Count("managed"), installed)
	section("DU Profile Results", "DU Profile Initialized", end.Count("policy_init"), "DU Profile Compliant", compliant, "DU Profile Timeout", end.Count("policy_timedout"))
	shares("DU Profile Successful", "DU Profile Failed", compliant, end.Count("policy_init"))
	section("Overall Results", "Overall Success (DU Compliant / Deployed)", fmt.Sprintf("%d / %d", compliant, applied))
	shares("Overall Success", "Overall Failed", compliant, applied)
	batch := l.Batch
	if batch == 0 {
		batch = l.Clusters.Total
	}
	section("Workload Parameters", "Method", l.method(), "Rate", "interval", "Batch", batch, "Interval", labDuration(l.Every.Seconds()),
		"Actual Intervals", (applied+batch-1)/max(1, batch), "Monitor interval", "60s")
	arrived, allInstalled, allCompliant := l.milestones()
	moment := func(seconds float64) string {
		return fmt.Sprintf("%s %d", l.date(seconds), l.Epoch.Add(time.Duration(seconds)*time.Second).UnixMilli())
	}
	section("Workload Phases", "Start Time", moment(0), "End Time", moment(l.SimulatedSeconds), "Total duration", labDuration(l.SimulatedSeconds),
		"Phase 1 (Idle Baseline)", labDuration(0), "Phase 2 (Cluster Deployment)", labDuration(allCompliant), "Cluster Deploying duration", labDuration(arrived),
		"Cluster Install wait duration", labDuration(allInstalled-arrived), "DU Profile wait duration", labDuration(allCompliant-allInstalled),
		"Phase 3 (Soak Baseline)", labDuration(l.SimulatedSeconds-allCompliant))
	return out.String()
}

func (l lab) deployTime() string {
	var installing, applying, both int
	for _, s := range l.Monitor {
		i, a := s.Count("cluster_installing"), s.Count("policy_applying")
		installing, applying, both = max(installing, i), max(applying, a), max(both, i+a)
	}
	_, installed, compliant := l.milestones()
	return fmt.Sprintf("Install Duration: %s\nDU Compliant Duration: %s\nCompletion Duration: %s\nPeak Cluster Installing: %d\nPeak DU Applying: %d\nPeak Concurrency: %d\n",
		labDuration(installed), labDuration(compliant), labDuration(l.SimulatedSeconds), installing, applying, both)
}
