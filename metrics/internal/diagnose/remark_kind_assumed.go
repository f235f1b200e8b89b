package diagnose

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func kindAssumed(r remark) *symptom {
	a, is := r.record.(*history.AssumedKind)
	if !is || r.run.usedNowhere(a) {
		return nil
	}
	s := cause(unmodelled, a.T, "Nothing provides the kind %s (%s), so it is assumed to be served.", a.Object.Kind, a.APIVersion).
		on(a.Object, "").
		try("If an operator brings it, install that, and add to the scenario: operators: [{package: NAME, kinds: [{apiVersion: %s, kind: %s}]}]", a.APIVersion, a.Object.Kind)
	if kube.GroupOf(a.APIVersion) == api.PolicyGroup {
		if r.run.reportedEverywhere(a.Object.Kind) {
			return nil
		}
		s.try("Nothing evaluates a policy of this kind here. Check it on a real cluster.")
	}
	return r.run.from(s, r.original(a.Policy), history.Ref{})
}

// usedNowhere reports whether only policies that reach no cluster have a kind, which then bears on no verdict.
func (d *diagnosis) usedNowhere(a *history.AssumedKind) bool {
	isUnbound := func(policy string) bool {
		return slices.ContainsFunc(d.Reaches, func(reach *history.Reach) bool { return reach.Policy == policy && reach.Bindings == 0 })
	}
	hasKind := func(o history.Ref) bool { return o.Kind == a.Object.Kind }
	for policy, definition := range d.Defined {
		if slices.ContainsFunc(definition.Objects, hasKind) && !isUnbound(policy) {
			return false
		}
	}
	return isUnbound(a.Policy)
}
