package diagnose

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// rewriting finds objects that policies were still changing at the end: against each other, against
// another writer, or against themselves. It goes by what they did, so their spelling of the name does not matter.
func rewriting(sc scope) (found []*symptom) {
	c := sc.cluster
	if c == nil || len(c.Rewritings) == 0 || c.Breeding != nil || fight(sc) != nil {
		return nil
	}
	told := map[string]*symptom{}
	for _, w := range c.Rewritings {
		if !c.GoesOn(w) {
			continue
		}
		var policies []string
		for _, name := range w.Last.Policies {
			policies = append(policies, c.Original(name))
		}
		slices.Sort(policies)
		policies = slices.Compact(policies)
		writers := strings.Join(policies, " ") + w.Overruled
		if told[writers] == nil {
			told[writers] = sc.run.from(rewritingSymptom(w, policies), policies[0], w.Last.Object)
			found = append(found, told[writers])
			quoteDifference(told[writers], c, w.Last.Object)
		}
	}
	return found
}

func rewritingSymptom(w judge.Rewriting, policies []string) *symptom {
	object, names := w.Last.Object, strings.Join(policies, " and ")
	var s *symptom
	switch {
	case w.Overruled != "":
		s = cause(conflict, w.First, "Policy %s and %s keep overwriting each other on %s.", names, writerName(w.Overruled), object).
			try("Leave the field or the object to one of them.")
	case len(policies) > 1:
		s = cause(conflict, w.First, "Policies %s keep overwriting each other on %s.", names, object).
			try("Make them agree, or place them on different clusters.")
	default:
		s = cause(conflict, w.First, "Policy %s keeps rewriting %s: each evaluation wants something other than the last one left.", names, object).
			try("Look for two of its templates that disagree, or one that reads what it writes, or uses the time or a random value.")
	}
	s.varies = object.String()
	return s.on(object, "").seen("rewritten %d times, last at %s", w.Last.Count, w.Last.T)
}

// quoteDifference adds the first field in which the closing look found the object to differ.
func quoteDifference(s *symptom, c *judge.Cluster, object history.Ref) {
	for _, p := range c.Policies {
		for _, m := range p.Probe.Mismatches {
			if m.Object == object && s.Field == "" {
				s.Field, s.Wanted, s.Actual = m.Field, m.Wanted, m.Actual
				s.seen("%s", m)
			}
		}
	}
}
