package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

// leftBare finds a cluster that converged because its policies have all left it.
func leftBare(sc scope) []*symptom {
	c := sc.cluster
	if c == nil || sc.stuck || sc.run.Header.Edition < 1 || c.Episode(judge.Removal).Start != judge.Unset || len(c.InTurn()) > 0 {
		return nil
	}
	for _, p := range c.Policies {
		if p.WasBound && !sc.run.IsCopy(p.Name) {
			s := cause(advice, max(p.BoundAt, sc.run.DefinedAt[p.Name]), "The cluster ends with no policy: each that it had was unbound, disabled or deleted.").
				seen("it had %s", p.Name).
				try("If that is not meant, look at the steps that changed its labels, its taints or the policies.")
			return []*symptom{s.warning()}
		}
	}
	return nil
}
