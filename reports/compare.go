package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// Thresholds say how much worse a run may be. Growth is for times, writes and sizes, as a share
// of the earlier figure; Rate is for failure rates, as a share of the fleet.
type Thresholds struct{ Growth, Rate float64 }

type comparison struct {
	rows      [][]string
	regressed []string
}

func (c *comparison) add(name, before, after, change string, regressed bool) {
	if regressed {
		change, c.regressed = change+"  REGRESSION", append(c.regressed, name)
	}
	c.rows = append(c.rows, []string{name, before, after, change})
}

// figure compares something that should not grow. A difference up to floor is noise.
func (c *comparison) figure(name string, before, after, threshold, floor float64, show func(float64) string) {
	change := "same"
	if before == 0 && after != 0 {
		change = "new"
	} else if before != after {
		change = fmt.Sprintf("%+.1f%%", 100*(after-before)/before)
	}
	c.add(name, show(before), show(after), change, after > before*(1+threshold) && after-before > floor)
}

func whole(value float64) string { return strconv.FormatFloat(value, 'f', 0, 64) }

// Compare sets a run beside an earlier one, and reports whether it is worse by more than the thresholds.
func Compare(a, b *result.Result, limit Thresholds) (text string, regressed bool) {
	var c comparison
	c.add("verdict", a.Verdict, b.Verdict, "", worseVerdict(a.Verdict, b.Verdict))
	if a.Assumptions != nil && b.Assumptions != nil {
		c.add("assumptions", strconv.Itoa(len(a.Assumptions)), strconv.Itoa(len(b.Assumptions)), "", false)
	}
	rate := func(name string, before, after float64) {
		c.add(name+" failure rate", percent(before), percent(after), fmt.Sprintf("%+.1f points", 100*(after-before)), after > before+limit.Rate+1e-9)
	}
	rate("install", a.FailureRates.Install, b.FailureRates.Install)
	rate("join", a.FailureRates.Join, b.FailureRates.Join)
	rate("policy", a.FailureRates.Policy, b.FailureRates.Policy)
	rate("overall", a.FailureRates.Overall, b.FailureRates.Overall)
	stats := func(suffix string, before, after []result.NamedStats) {
		for i, s := range before {
			if s.Count > 0 && after[i].Count == 0 {
				c.add(s.Name+suffix+" p50", span(s.P50), "none", "", true)
			} else if s.Count > 0 {
				c.figure(s.Name+suffix+" p50", s.P50, after[i].P50, limit.Growth, 2, span)
				c.figure(s.Name+suffix+" p95", s.P95, after[i].P95, limit.Growth, 2, span)
			}
		}
	}
	stats("", result.PhasesOf(a), result.PhasesOf(b))
	stats(" lag", result.HopsOf(a.Lag), result.HopsOf(b.Lag))
	c.clustersRebootingMore(a, b, limit.Growth)
	c.rebootsOfPlans(a, b)
	if b.FailureRates.Overall < a.FailureRates.Overall {
		limit.Growth = math.Inf(1) // clusters that get further write and reboot more
	}
	c.reboots(a, b, limit.Growth)
	each := func(count int, r *result.Result) float64 { return float64(count) / float64(max(1, r.Clusters.Total)) }
	c.figure("hub writes a cluster", each(a.API.HubWrites, a), each(b.API.HubWrites, b), limit.Growth, 0, whole)
	c.figure("SNO writes a cluster", each(a.API.SpokeWrites, a), each(b.API.SpokeWrites, b), limit.Growth, 0, whole)
	for _, after := range b.Largest[:min(len(b.Largest), 5)] {
		if at := slices.IndexFunc(a.Largest, func(o result.ObjectSize) bool { return o.Kind == after.Kind && o.Part == after.Part }); at >= 0 {
			c.figure("largest "+after.Kind+" ("+after.Part+" bytes)", float64(a.Largest[at].Bytes), float64(after.Bytes), limit.Growth, 1024, whole)
		}
	}
	changes := c.findings(a, b, limit.Rate) + c.expectations(a, b)
	verdict := "No regression.\n"
	if c.regressed != nil {
		verdict = "Regression: " + line(strings.Join(c.regressed, ", ")) + ".\n"
	}
	return paragraphs(incomparable(a, b), Table([]string{"", "before", "after", "change"}, c.rows), changes, rebootCaveat(b), verdict), c.regressed != nil
}

func incomparable(a, b *result.Result) string {
	var out strings.Builder
	for _, pair := range [...][3]any{
		{"scenario", a.Scenario, b.Scenario}, {"fleet size", a.Clusters.Total, b.Clusters.Total}, {"release", a.Release, b.Release},
		{"hub", a.Hub, b.Hub}, {"speed", a.Speed, b.Speed}, {"seed", a.Seed, b.Seed},
	} {
		if pair[1] != pair[2] {
			out.WriteString(line(fmt.Sprintf("warning: the runs are not comparable in %s: %v and %v", pair[:]...)) + "\n")
		}
	}
	if reason := cmp.Or(a.Reason, b.Reason); reason != "" {
		out.WriteString("warning: the runs are not comparable, because one is incomplete: " + line(reason) + "\n")
	}
	return out.String()
}
