package diagnose

import "github.com/snosim/snosim/metrics/internal/judge"

// awaitsTurn clears a policy that TALM has yet to come to.
func awaitsTurn(p policy) *symptom {
	c := p.cluster
	later := p.rollout.AwaitsTurn(p.Name)
	cguToCome := p.root.Wave != "" && !c.Done && !c.run.Header.NoTALM && !c.AnyRollout(func(*judge.Episode) bool { return true })
	if p.isPending() && later || !p.isPending() && !p.root.Enforced && (later || cguToCome) {
		return blameless()
	}
	return nil
}
