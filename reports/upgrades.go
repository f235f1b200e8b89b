package reports

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

var (
	upgradeHeader = []string{"upgrade", "TALM says", "started", "took", "selected", "completed", "failed", "not reached"}
	batchHeader   = []string{"batch", "started", "took", "completed", "clusters"}
)

// The most upgrades that a summary and a full report list, and the most batches of one.
const fewUpgrades, manyUpgrades, manyBatches = 10, 100, 40

// shortKinds are the names that people type.
var shortKinds = map[string]string{"ClusterGroupUpgrade": "CGU", "ImageBasedGroupUpgrade": "IBGU"}

func upgradeName(u result.Upgrade) string { return shortKinds[u.Kind] + " " + u.Name }

func started(u result.Upgrade) bool { return u.StartedAt+u.Seconds > 0 }

// listedUpgrades are those that a full report has room for.
func listedUpgrades(r *result.Result) []result.Upgrade {
	return r.Upgrades[:min(len(r.Upgrades), manyUpgrades)]
}

func timesOf(began bool, startedAt, seconds float64) []string {
	if !began {
		return []string{nothing, nothing}
	}
	return []string{span(startedAt), span(seconds)}
}

// andMore is a last row, of as many cells as a header.
func andMore(count int, header []string) []string {
	return append([]string{fmt.Sprintf("and %d more, in result.json", count)}, make([]string, len(header)-1)...)
}

func upgradeRows(r *result.Result, most int) (rows [][]string) {
	for i, u := range r.Upgrades {
		if i == most {
			return append(rows, andMore(len(r.Upgrades)-most, upgradeHeader))
		}
		row := append([]string{upgradeName(u), u.State}, timesOf(started(u), u.StartedAt, u.Seconds)...)
		for _, count := range []int{u.Clusters.Selected, u.Clusters.Completed, u.Clusters.Failed, u.Clusters.NotReached} {
			row = append(row, strconv.Itoa(count))
		}
		rows = append(rows, row)
	}
	return rows
}

func batchRows(u result.Upgrade) (rows [][]string) {
	for i, b := range u.Batches {
		if i == manyBatches {
			return append(rows, andMore(len(u.Batches)-manyBatches, batchHeader))
		}
		name := strings.TrimSpace(b.Step + " " + strconv.Itoa(b.Number))
		if b.Canary {
			name += " (canary)"
		}
		row := append([]string{name}, timesOf(b.Began, b.StartedAt, b.Seconds)...)
		rows = append(rows, append(row, fmt.Sprintf("%d of %d", b.Completed, len(b.Names)), some(b.Names)))
	}
	return rows
}

// withBatches returns those of the listed upgrades that have a plan.
func withBatches(r *result.Result) []result.Upgrade {
	listed := slices.Clone(listedUpgrades(r))
	return slices.DeleteFunc(listed, func(u result.Upgrade) bool { return len(u.Batches) == 0 })
}

func batchesTitle(u result.Upgrade) string { return "Batches of " + upgradeName(u) }

// versionsAtEnd says how many clusters end at each version, for a run that has upgrades or more than one version; else "".
func versionsAtEnd(r *result.Result) string {
	var versions []string
	clusters := map[string]int{}
	for _, o := range r.Outcomes {
		if o.Version != "" && clusters[o.Version] == 0 {
			versions = append(versions, o.Version)
		}
		clusters[o.Version]++
	}
	if len(versions) == 0 || len(r.Upgrades) == 0 && len(versions) == 1 {
		return ""
	}
	for i, version := range versions {
		versions[i] = fmt.Sprintf("%d at %s", clusters[version], version)
	}
	return "OpenShift at the end: " + some(versions)
}

func upgradeSummary(r *result.Result, most int) string {
	text := Table(upgradeHeader, upgradeRows(r, most))
	if versions := versionsAtEnd(r); versions != "" {
		text += line(versions) + "\n"
	}
	return text
}

func upgradeDetail(r *result.Result) string {
	parts := []string{upgradeSummary(r, manyUpgrades)}
	for _, u := range withBatches(r) {
		parts = append(parts, line(batchesTitle(u))+":\n"+Table(batchHeader, batchRows(u)))
	}
	return paragraphs(parts...)
}

// turnsByCluster returns a line for each batch that a cluster was in.
func turnsByCluster(r *result.Result) map[string][]string {
	turns := map[string][]string{}
	for _, u := range r.Upgrades {
		for _, b := range u.Batches {
			role := "in batch"
			if b.Canary {
				role = "the canary of batch"
			}
			turn := fmt.Sprintf("%s: %s %d", strings.TrimSpace(upgradeName(u)+" "+b.Step), role, b.Number)
			for _, name := range b.Names {
				turns[name] = append(turns[name], turn)
			}
		}
	}
	return turns
}
