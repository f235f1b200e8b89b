package reports

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

const (
	groupColumns = "name,creationTimestamp,completed_time,completed_duration,clusters,prepared,upgraded,rollbacked"
	stageColumns = "name,ibgu,status,prepStartTime,prepCompletionTime,prepDuration,upgradeStartTime,upgradeCompletionTime,upgradeDuration," +
		"rollbackStartTime,rollbackCompletionTime,rollbackDuration"
)

// notInVersion keeps a user's text from steering a file's name.
var notInVersion = regexp.MustCompile(`[^0-9A-Za-z.-]`)

// groupFiles are those of analyze-imagebasedgroupupgrades.py, for each version that a seed has.
func (l lab) groupFiles(stamp string) map[string]string {
	byVersion := map[string][]result.UpgradeStory{}
	for _, u := range l.Upgraded {
		if shortKinds[u.Kind] == "IBGU" {
			version := fmt.Sprintf("%.60s", notInVersion.ReplaceAllString(u.Seed, "-"))
			byVersion[version] = append(byVersion[version], u)
		}
	}
	files := map[string]string{}
	for version, upgrades := range byVersion {
		groups, stages := [][]string{strings.Split(groupColumns, ",")}, [][]string{strings.Split(stageColumns, ",")}
		var all stageTally
		var blocks []string
		for _, u := range upgrades {
			var own stageTally
			for _, t := range u.Turns {
				all.add(t)
				own.add(t)
				stages = append(stages, l.stageRow(u, t))
			}
			groups = append(groups, l.groupRow(u, own))
			blocks = append(blocks, "IBGU: "+line(shortName(u))+"\n"+own.lines(""))
		}
		total := fmt.Sprintf("Expected OCP Version %s\nTotal IBGUs: %d\n%s", version, len(upgrades), all.lines("Total "))
		files["ibu-"+version+"-ibgus"+stamp+".csv"] = csvOf(groups)
		files["ibu-"+version+"-ibgus"+stamp+".stats"] = paragraphs(append([]string{total}, blocks...)...)
		files["ibu-"+version+"-ibus"+stamp+".csv"] = csvOf(stages)
	}
	return files
}

func (l lab) groupRow(u result.UpgradeStory, tally stageTally) []string {
	whole := result.Stretch{Start: u.Made, End: result.Never}
	if u.State == result.UpgradeSucceeded {
		whole.End = u.StartedAt + u.Seconds
	}
	row := []string{shortName(u), l.date(whole.Start), l.date(whole.End), length(whole)}
	for _, count := range []int{tally.clusters, len(tally.prep), len(tally.upgrade), len(tally.rollback)} {
		row = append(row, strconv.Itoa(count))
	}
	return row
}

func (l lab) stageRow(u result.UpgradeStory, t result.Turn) []string {
	status := "Unknown"
	var cells []string
	for i, stage := range []result.Stretch{t.Prep, t.Upgrade, t.Rollback} {
		cells = append(cells, l.date(stage.Start), l.date(stage.End), length(stage))
		if stage.End != result.Never {
			status = [...]string{"prepared", "upgraded", "rollback"}[i]
		}
	}
	return append([]string{t.Cluster, shortName(u), status}, cells...)
}

// stageTally holds the seconds of the stages that ended well.
type stageTally struct {
	clusters                int
	prep, upgrade, rollback []float64
}

func (tally *stageTally) add(t result.Turn) {
	tally.clusters++
	tally.prep = withLength(tally.prep, t.Prep)
	tally.upgrade = withLength(tally.upgrade, t.Upgrade)
	tally.rollback = withLength(tally.rollback, t.Rollback)
}

func (tally *stageTally) lines(prefix string) string {
	return fmt.Sprintf("%sClusters: %d, Prepared: %d, Upgraded: %d, Rollbacks: %d\n", prefix, tally.clusters, len(tally.prep), len(tally.upgrade), len(tally.rollback)) +
		"(IBU) Prepare Action\n" + durationsLine("(IBU) Recorded", tally.prep) +
		"(IBU) Upgrade Action\n" + durationsLine("(IBU) Recorded", tally.upgrade) +
		"(IBU) Rollback Action\n" + durationsLine("(IBU) Recorded", tally.rollback)
}
