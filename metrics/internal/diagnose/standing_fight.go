package diagnose

import (
	"slices"
	"strings"
)

// fight finds enforced policies that were still undoing each other's work at the end. Both report
// Compliant after each of their fixes.
func fight(sc scope) []*symptom {
	c := sc.cluster
	if c == nil || c.Fight.Rounds == 0 {
		return nil
	}
	object, rivals := c.Fight.Object, c.Wanting(c.Fight.Object)
	if len(rivals) < 2 || !c.FightGoesOn() {
		return nil
	}
	rivals = slices.Compact(rivals)
	who, try := "Policies "+strings.Join(rivals, " and "), "Make them agree, or place them on different clusters."
	if len(rivals) == 1 {
		who, try = "Templates of policy "+rivals[0], "Make them agree, or drop one."
	}
	s := cause(conflict, c.Fight.First, "%s keep overwriting each other on %s.", who, object).
		on(object, "").
		seen("undone %d times, last at %s", c.Fight.Rounds, c.Fight.Last).
		try("%s", try)
	quoteDifference(s, c, object)
	return []*symptom{sc.run.from(s, rivals[0], object)}
}
