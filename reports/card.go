package reports

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// labDuration gives the seconds, and then spells them as Python's timedelta does.
func labDuration(seconds float64) string {
	const day = 24 * 3600
	whole := int(seconds)
	days := int(math.Floor(float64(whole) / day))
	rest := whole - days*day
	spelt := fmt.Sprintf("%d:%02d:%02d", rest/3600, rest/60%60, rest%60)
	switch days {
	case 0:
	case 1, -1:
		spelt = fmt.Sprintf("%d day, %s", days, spelt)
	default:
		spelt = fmt.Sprintf("%d days, %s", days, spelt)
	}
	return fmt.Sprintf("%ds :: %s", whole, spelt)
}

// installed counts as the lab's monitor does, which sees only what is still there. It adds the clusters that came installed.
func (l lab) installed() (count int) {
	for i := range l.Fleet {
		if l.Fleet[i].Installed != result.Never && !l.Fleet[i].Removed {
			count++
		}
	}
	return count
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
	applied, installed, compliant := end.Count("cluster_applied"), l.installed(), end.Count("policy_compliant")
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
	return out.String() + l.parameters(applied) + l.phases()
}

func (l lab) parameters(applied int) string {
	batch := cmp.Or(l.Batch, l.Clusters.Total)
	return strings.Join([]string{
		"Workload Parameters",
		" * Method: " + l.method(),
		" * Rate: interval",
		" * Phase 2 (Cluster Deployment):",
		fmt.Sprintf("  * Deploy %d cluster(s) per %s interval", batch, labDuration(l.Every.Seconds())),
		fmt.Sprintf("   * Actual intervals: %d", (applied+batch-1)/max(1, batch)),
		" * Monitor interval: 60s",
	}, "\n") + "\n"
}

// phases are in the form that the lab's graph-acm-compare.py reads. A run has no idle phase, and its closing wait is the soak.
func (l lab) phases() string {
	arrived, installed, compliant := l.milestones()
	end := l.SimulatedSeconds
	moment := func(at float64) string { return fmt.Sprintf("%s %d", l.date(at), l.moment(at).UnixMilli()) }
	span := func(from, to float64) string {
		return fmt.Sprintf("%s to %s :: %s", l.date(from), l.date(to), wholeSeconds(from, to))
	}
	return strings.Join([]string{
		"Workload Phases",
		" * Start Time: " + moment(0),
		" * End Time: " + moment(end),
		" * Total duration: " + wholeSeconds(0, end),
		" * Phase 1 (Idle Baseline): " + span(0, 0),
		" * Phase 2 (Cluster Deployment): " + span(0, compliant),
		"  * Cluster Deploying duration: " + wholeSeconds(0, arrived),
		"  * Cluster Install wait duration: " + wholeSeconds(arrived, installed),
		"  * DU Profile wait duration: " + wholeSeconds(installed, compliant),
		" * Phase 3 (Soak Baseline): " + span(compliant, end),
	}, "\n") + "\n"
}

// wholeSeconds is the duration between two times as the lab's files date them.
func wholeSeconds(from, to float64) string { return labDuration(math.Floor(to) - math.Floor(from)) }
