package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/metrics/internal/judge"
)

// fight finds enforced policies that were still undoing each other's work at the end. Both report
// Compliant after each of their fixes.
func fight(sc scope) []*symptom {
	c := sc.cluster
	if c == nil || c.Fight.Rounds == 0 {
		return nil
	}
	object, rivals := c.Fight.Object, c.Wanting(c.Fight.Object)
	_, hold := c.Assess()
	if len(rivals) < 2 || c.Fight.Last+max(hold, judge.ShortestHold) <= sc.run.Now {
		return nil
	}
	s := cause(conflict, c.Fight.First, "Policies %s keep overwriting each other on %s.", strings.Join(slices.Compact(rivals), " and "), object).
		on(object, "").
		seen("undone %d times, last at %s", c.Fight.Rounds, c.Fight.Last).
		try("Make them agree, or place them on different clusters.")
	quoteDifference(s, c, object)
	return []*symptom{sc.run.from(s, rivals[0], object)}
}
