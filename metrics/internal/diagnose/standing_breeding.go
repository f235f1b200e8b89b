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
		return []*symptom{sc.run.from(s, r.Policy, history.Ref{}).try("Keep its templates from looking up what they write.")}
	}
	s.Source = r.Source
	return []*symptom{s.try("Keep what is created from matching what triggers it, for example by a rule's when.name or when.has.")}
}
