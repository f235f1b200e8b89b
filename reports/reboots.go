package reports

import (
	"fmt"
	"strconv"

	"github.com/snosim/snosim/internal/result"
)

// rebootCount says how often nodes rebooted.
func rebootCount(r *result.Result) string {
	switch {
	case r.Reboots == nil:
		return "not recorded"
	case r.Reboots.Total == 0:
		return "none"
	}
	return fmt.Sprintf("%d in all, at most %d on one cluster", r.Reboots.Total, r.Reboots.Max)
}

var rebootHeader = []string{"rebooted for", "clusters"}

// rebootRows returns the widest causes, and counts the others in a last row.
func rebootRows(r *result.Result, most int) (rows [][]string) {
	if r.Reboots == nil {
		return nil
	}
	for i, cause := range r.Reboots.Causes {
		if i == most {
			return append(rows, []string{fmt.Sprintf("and %d more, in result.json", len(r.Reboots.Causes)-most), ""})
		}
		rows = append(rows, []string{cause.Object, strconv.Itoa(cause.Clusters)})
	}
	return rows
}

// The most causes that a summary and a full report list.
const fewCauses, manyCauses = 5, 100

func rebootSummary(r *result.Result, most int) string {
	return "reboots: " + rebootCount(r) + "\n" + Table(rebootHeader, rebootRows(r, most))
}

// reboots compares the most on one cluster, which is what a maintenance window must allow for, and the mean.
func (c *comparison) reboots(a, b *result.Result, threshold float64) {
	if a.Reboots == nil || b.Reboots == nil || a.Reboots.Total+b.Reboots.Total == 0 {
		return
	}
	mean := func(r *result.Result) float64 { return float64(r.Reboots.Total) / float64(max(1, r.Clusters.Total)) }
	c.figure("reboots a cluster", mean(a), mean(b), threshold, 0, func(value float64) string { return strconv.FormatFloat(value, 'f', 2, 64) })
	c.figure("most reboots of a cluster", float64(a.Reboots.Max), float64(b.Reboots.Max), threshold, 0, whole)
}
