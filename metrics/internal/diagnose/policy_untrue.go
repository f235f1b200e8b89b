package diagnose

import (
	"fmt"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// untrue finds a policy that says Compliant of a cluster that does not meet it.
func untrue(p policy) *symptom {
	drift := p.cluster.Untrue(p.Policy)
	if drift == nil || !p.Compliant() {
		return nil
	}
	why, try := whyUntrue(p, drift)
	seen := fmt.Sprintf("%s last reported at %s", drift.Template, drift.Evaluated)
	if drift.Object.Kind != "" {
		seen += fmt.Sprintf("; %s changed at %s", drift.Object, drift.Changed)
	}
	s := cause(falseSuccess, drift.Changed, "Policy %s says Compliant, and the cluster does not meet it: %s.", p.Name, why).
		on(drift.Object, "").seen("%s", seen).try("%s", try)
	s.varies = drift.Object.String()
	if len(p.Probe.Mismatches) > 0 {
		m := p.Probe.Mismatches[0]
		s.on(m.Object, m.Field).values(m.Wanted, m.Actual).seen("%s", m)
	}
	return p.cluster.run.from(s, p.Name, drift.Object)
}

func whyUntrue(p policy, drift *history.Drift) (why, try string) {
	if drift.Object.Kind == "" {
		return "nothing that it reads has changed since " + p.controllers() + " said so",
			"Check how your controller evaluates it. snosim eval shows how the model does, which is what it is held to."
	}
	changed := fmt.Sprintf("%s %s %s", writerName(drift.Writer), p.lastDoneTo(drift.Object), drift.Object)
	switch waited := p.cluster.run.Now - drift.Changed; {
	case drift.Never:
		return changed + ", and its evaluationInterval is never",
			"Give it an evaluationInterval, or leave the object alone."
	case drift.Changed == drift.Evaluated && api.EnforcesPolicies(drift.Writer):
		return fmt.Sprintf("%s was written as it was last evaluated, and it wants something else already", drift.Object),
			"Look for a second policy on that object, or a template that reads what it writes, or uses the time or a random value."
	case waited < p.root.Interval:
		return changed + ", and its evaluationInterval has not come round since",
			"Shorten its evaluationInterval, or give the scenario a later deadline."
	case waited < judge.ShortestHold:
		return changed + " just before the run ended", laterDeadline
	}
	return fmt.Sprintf("%s, and %s has not evaluated it since", changed, p.controllers()),
		fmt.Sprintf("Check that %s runs, hears of changes and can report.", p.controllers())
}
