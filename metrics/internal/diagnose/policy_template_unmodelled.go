package diagnose

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// templateUnmodelled finds a template that nothing in the run gives a state.
func templateUnmodelled(p policy) *symptom {
	if p.States[history.AtReplica] == api.Compliant {
		return nil
	}
	run := p.cluster.run
	for _, t := range slices.Backward(p.Probe.Templates) {
		byRule := run.writesStatus(t.Kind)
		if api.TemplateKindOf(t.Kind) != nil || byRule && p.States[history.AtSpoke] != "" || p.cluster.ReportOn(t.Kind, t.Name) != nil {
			continue
		}
		object := history.Ref{Kind: t.Kind, Name: t.Name}
		s := cause(unmodelled, p.BoundAt, "Policy %s holds a %s, and no controller for that kind is modelled, so it never reports.", p.Name, t.Kind).
			on(object, "status.compliant").
			try("snosim cannot tell whether it would be met. Leave the policy out of this run, and check it on a real cluster.")
		if byRule {
			s.Message = fmt.Sprintf("Policy %s holds a %s, for which no controller is modelled, and has no state from the operator rule that stands in.", p.Name, t.Kind)
			s.try("The rule must match the template, and write status.compliant.")
		}
		return run.from(s, p.Name, object)
	}
	return nil
}
