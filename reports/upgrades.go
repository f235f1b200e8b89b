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

func timesOf(began bool, startedAt, seconds float64) []string {
	if !began {
		return []string{"–", "–"}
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
		row := append([]string{upgradeName(u), u.State}, timesOf(u.StartedAt+u.Seconds > 0, u.StartedAt, u.Seconds)...)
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

// titledTable is the batches of one upgrade.
type titledTable struct {
	Title string
	Table table
}

func batchTables(r *result.Result) (tables []titledTable) {
	for _, u := range r.Upgrades[:min(len(r.Upgrades), manyUpgrades)] {
		if len(u.Batches) > 0 {
			tables = append(tables, titledTable{"Batches of " + upgradeName(u), table{batchHeader, batchRows(u)}})
		}
	}
	return tables
}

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
	for _, t := range batchTables(r) {
		parts = append(parts, line(t.Title)+":\n"+Table(t.Table.Header, t.Table.Rows))
	}
	return paragraphs(parts...)
}

// turnsOf returns a line for each batch that a cluster was in.
func turnsOf(r *result.Result, cluster string) string {
	var out strings.Builder
	for _, u := range r.Upgrades {
		for _, b := range u.Batches {
			if !slices.Contains(b.Names, cluster) {
				continue
			}
			role := "in batch"
			if b.Canary {
				role = "the canary of batch"
			}
			out.WriteString(line(strings.TrimSpace(upgradeName(u)+" "+b.Step)) + fmt.Sprintf(": %s %d\n", role, b.Number))
		}
	}
	return out.String()
}
