package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

// superseded tells of a policy that acted once, as it was told to, and whose Compliant is about that time.
func superseded(sc scope) (found []*symptom) {
	if sc.cluster == nil {
		return nil
	}
	for _, p := range sc.cluster.InTurn() {
		for _, drift := range p.Drifts {
			if !judge.Superseded(drift) {
				continue
			}
			s := cause(falseSuccess, drift.Changed, "Policy %s says Compliant only because its evaluationInterval is never: another policy has since changed %s.", p.Name, drift.Object).
				on(drift.Object, "").
				try("Nothing, if it was meant to hold only for a while.")
			found = append(found, sc.run.from(s.warning(), p.Name, drift.Object))
		}
	}
	return found
}
