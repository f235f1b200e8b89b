package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/history"
)

// assertFailed tells of the first look of each assert that did not find what it wanted: a finding for each object.
func assertFailed(sc scope) (found []*symptom) {
	for _, looks := range sc.asserts(func(a *history.Assert) bool { return a.Obstacle == "" }) {
		first := looks[0]
		var s *symptom
		for i, m := range first.Assert.Mismatches {
			if i > 0 && m.Object == first.Assert.Mismatches[i-1].Object {
				s.seen("%s", m)
				continue
			}
			s = looks.told(assertedObject(first, m))
			found = append(found, s)
		}
		if s != nil && first.Assert.More > 0 {
			s.seen("%d more of its objects differ", first.Assert.More)
		}
	}
	return found
}

func assertedObject(look *history.Advice, m history.Mismatch) *symptom {
	s := cause(unmet, look.T, "The assert on line %d failed: %s.", look.Assert.Line, m).on(m.Object, m.Field).values(m.Wanted, m.Actual)
	switch m.Problem {
	case history.NotServed:
		return s.try("Check the kind and its apiVersion, %s, and whether its operator is installed by then.", m.APIVersion)
	case history.Differs:
		s.varies = m.String()
	}
	return s.try("Check the value, and whether the assert comes too early. run --dump saves a cluster's objects.")
}

// assertLooks are one step's, in order.
type assertLooks []*history.Advice

// asserts returns the wanted looks, step by step.
func (sc scope) asserts(wanted func(*history.Assert) bool) (steps []assertLooks) {
	for _, record := range sc.Remarks {
		look, is := record.(*history.Advice)
		if !is || look.Assert == nil || !wanted(look.Assert) {
			continue
		}
		at := slices.IndexFunc(steps, func(step assertLooks) bool {
			return step[0].Source == look.Source && step[0].Assert.Obstacle == look.Assert.Obstacle
		})
		if at < 0 {
			at = len(steps)
			steps = append(steps, nil)
		}
		steps[at] = append(steps[at], look)
	}
	return steps
}

// told adds the step's place and times. A cluster that is stuck may be the cause, so its finding comes first.
func (looks assertLooks) told(s *symptom) *symptom {
	s.Source, s.follows = looks[0].Source, true
	if len(looks) > 1 {
		s.seen("it failed %d times, from %s to %s", len(looks), looks[0].T, looks[len(looks)-1].T)
	}
	return s
}
