package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// worseVerdict is true of any run without a judgement, since its figures cannot show that nothing got worse.
func worseVerdict(before, after string) bool {
	if after == result.Failed {
		return before != result.Failed
	}
	return after == result.Invalid || after == result.Interrupted
}

func sameFinding(in *result.Result, f result.Finding) *result.Finding {
	at := slices.IndexFunc(in.Findings, func(other result.Finding) bool { return other.Message == f.Message && other.Severity == f.Severity })
	if at < 0 {
		return nil
	}
	return &in.Findings[at]
}

func shareOf(f result.Finding, r *result.Result) float64 {
	return float64(f.Clusters) / float64(max(1, r.Clusters.Total))
}

// findings lists those that came and went, and the errors whose share of the fleet rose by more than the limit.
func (c *comparison) findings(a, b *result.Result, limit float64) string {
	var out strings.Builder
	fresh, wider := 0, 0
	for _, f := range b.Findings {
		earlier := sameFinding(a, f)
		switch {
		case earlier == nil:
			out.WriteString("new " + finding(f, false))
			if f.Severity == result.Error {
				fresh++
			}
		case f.Severity == result.Error && f.Clusters > earlier.Clusters && shareOf(f, b) > shareOf(*earlier, a)+limit+1e-9:
			out.WriteString("wider " + finding(f, false))
			wider++
		}
	}
	for _, f := range a.Findings {
		if sameFinding(b, f) == nil {
			out.WriteString("vanished " + finding(f, false))
		}
	}
	c.count(fresh, "new error")
	c.count(wider, "wider error")
	return out.String()
}

// expectations lists those that are not met, unless they were not met before either. It tells two failed runs apart.
func (c *comparison) expectations(a, b *result.Result) string {
	var out strings.Builder
	count := 0
	for _, e := range b.Expectations {
		known := slices.ContainsFunc(a.Expectations, func(earlier result.Expectation) bool { return !earlier.Met && earlier.Expression == e.Expression })
		if !e.Met && !known {
			fmt.Fprintf(&out, "newly not met: %s\n", line(e.Expression))
			count++
		}
	}
	c.count(count, "newly unmet expectation")
	return out.String()
}

func (c *comparison) count(regressions int, noun string) {
	if regressions > 0 {
		c.regressed = append(c.regressed, plural(regressions, noun))
	}
}
