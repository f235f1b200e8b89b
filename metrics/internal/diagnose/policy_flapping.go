package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

func flappingPolicy(p policy) *symptom {
	const calm = 10 * judge.Minute
	changed := p.Changed[history.AtTemplate]
	switch {
	case p.Relapses < flapping, p.Compliant() && p.cluster.Untrue(p.Policy) != nil && p.cluster.run.Now-changed > calm:
		return nil
	case p.Compliant() && p.Probe.Mismatches == nil && p.cluster.run.Now-changed > calm:
		return blameless()
	}
	return p.blame(cause(conflict, changed, "Policy %s keeps losing its compliance: something else keeps changing what it wants.", p.Name).
		seen("it relapsed %d times", p.Relapses).
		try("Look for a second policy, or an operator, that writes the same field."))
}
