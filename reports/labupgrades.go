package reports

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

const upgradeColumns = "cgu,batch,name,state,platform_startedTime,platform_completionTime,platform_duration," +
	"operator_creationTimestamp,operator_lastUpdateTime,operator_duration,upgrade_duration"

// The states of a cluster's platform upgrade, as the lab's sheet spells them.
const (
	labCompleted   = "Completed"
	labPartial     = "Partial"
	labNonattempt  = "nonattempt"
	labUnreachable = "unreachable"
)

func shortName(u result.UpgradeStory) string {
	_, name, _ := strings.Cut(u.Name, "/")
	return name
}

// length is a stretch's seconds, or "" for one that did not end well.
func length(s result.Stretch) string {
	if s.End == result.Never {
		return ""
	}
	return gap(s.Start, s.End)
}

func platformState(t result.Turn) string {
	switch {
	case t.Away:
		return labUnreachable
	case t.Platform.End != result.Never:
		return labCompleted
	case t.Platform.Start != result.Never:
		return labPartial
	}
	return labNonattempt
}

// wholeUpgrade runs from the platform's start, or else the first operator's, to the last operator's end.
func wholeUpgrade(t result.Turn) result.Stretch {
	if t.Platform.Start == result.Never {
		return t.Operators
	}
	return result.Stretch{Start: t.Platform.Start, End: t.Operators.End}
}

// upgradeFiles are those of analyze-upgrade.py, for the CGUs whose policies hold a ClusterVersion or a Subscription.
func (l lab) upgradeFiles(stamp string) map[string]string {
	rows := [][]string{strings.Split(upgradeColumns, ",")}
	var all upgradeTally
	var blocks []string
	for _, u := range l.Upgraded {
		if !u.Platform && !u.Operators {
			continue
		}
		var own upgradeTally
		batches := make([]upgradeTally, len(u.Batches))
		for _, t := range u.Turns {
			rows = append(rows, []string{
				shortName(u), strconv.Itoa(t.Batch), t.Cluster, platformState(t), l.date(t.Platform.Start), l.date(t.Platform.End), length(t.Platform),
				l.date(t.Operators.Start), l.date(t.Operators.End), length(t.Operators), length(wholeUpgrade(t)),
			})
			for _, tally := range []*upgradeTally{&all, &own, &batches[t.Batch]} {
				tally.add(t, u.Operators)
			}
		}
		blocks = append(blocks, fmt.Sprintf("Collected Data for CGU: %s\nCGU Batches: %d\nCGU Total Clusters: %d\n%s", line(shortName(u)), len(batches), own.clusters, own.lines("CGU ")))
		for i, batch := range batches {
			blocks = append(blocks, fmt.Sprintf("Data from %s Batch %d\nTotal Clusters: %d\n%s", line(shortName(u)), i, batch.clusters, batch.lines("")))
		}
	}
	if all.clusters == 0 {
		return nil
	}
	total := fmt.Sprintf("Total Clusters: %d\n%s", all.clusters, all.lines("Total "))
	return map[string]string{"upgrade" + stamp + ".csv": csvOf(rows), "upgrade" + stamp + ".stats": paragraphs(append([]string{total}, blocks...)...)}
}

// upgradeTally sums some turns up.
type upgradeTally struct {
	clusters                       int
	states                         map[string]int
	operatorsDone, operatorsUndone int
	platform, whole                []float64
}

func (tally *upgradeTally) add(t result.Turn, ofOperators bool) {
	if tally.states == nil {
		tally.states = map[string]int{}
	}
	tally.clusters++
	tally.states[platformState(t)]++
	tally.platform = withLength(tally.platform, t.Platform)
	tally.whole = withLength(tally.whole, wholeUpgrade(t))
	if t.Operators.End != result.Never {
		tally.operatorsDone++
	} else if ofOperators {
		tally.operatorsUndone++
	}
}

func withLength(lengths []float64, s result.Stretch) []float64 {
	if s.End == result.Never {
		return lengths
	}
	return append(lengths, s.End-s.Start)
}

func (tally *upgradeTally) lines(prefix string) string {
	var out strings.Builder
	share := func(what string, count int) {
		fmt.Fprintf(&out, "%s%s: %d :: %s\n", prefix, what, count, percent(float64(count)/float64(max(1, tally.clusters))))
	}
	for _, state := range []string{labCompleted, labPartial, labNonattempt, labUnreachable} {
		share("Platform "+strings.ToLower(state), tally.states[state])
	}
	share("Operator completed", tally.operatorsDone)
	share("Operator incomplete", tally.operatorsUndone)
	out.WriteString(durationsLine(prefix+"Platform Completed", tally.platform))
	out.WriteString(durationsLine(prefix+"Upgrade Completed", tally.whole))
	return out.String()
}

func durationsLine(title string, seconds []float64) string {
	s := result.StatsOf(seconds)
	return fmt.Sprintf("%s Durations Min/Avg/50p/95p/99p/Max (seconds): %.1f :: %.1f :: %.1f :: %.1f :: %.1f :: %.1f\n", title, s.Min, s.Mean, s.P50, s.P95, s.P99, s.Max)
}
