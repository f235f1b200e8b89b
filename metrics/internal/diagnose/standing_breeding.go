package diagnose

import "github.com/snosim/snosim/internal/history"

// breeding names the policy or the operator rule that ended the run by answering its own work without end.
func breeding(sc scope) []*symptom {
	if sc.cluster == nil || sc.cluster.Breeding == nil {
		return nil
	}
	r := *sc.cluster.Breeding
	r.Policy = sc.original(r.Policy)
	s := cause(growth, r.T, "Objects breed: %s.", &r).on(r.Object, "")
	s.settled = true
	if r.Policy != "" {
		return []*symptom{sc.run.from(s, r.Policy, history.Ref{}).try("%s", againstBreeding(r.State))}
	}
	s.Source = r.Source
	return []*symptom{s.try("Keep what is created from matching what triggers it, for example by a rule's when.name or when.has.")}
}

func againstBreeding(way string) string {
	switch way {
	case history.BredNames:
		return "Keep the time and random values out of the name, or set evaluationInterval.compliant to never."
	case history.BredSize:
		return "Keep its templates from reading what they write, and from adding list entries that differ each time."
	}
	return "Keep what it makes from being among what it reads or selects, and its names from depending on the time or on chance."
}
