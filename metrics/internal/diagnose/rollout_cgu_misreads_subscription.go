package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cguMisreadsSubscription finds a CGU that never records coming to a policy with a templated Subscription.
// The hub refuses the view that TALM names after it, and that ends each pass before the status is written.
func cguMisreadsSubscription(r rollout) *symptom {
	next := r.firstUnmet()
	if next == nil || next.Name == r.CGU.Policy || r.run.Roots[next.Name].TALM.Templated == "" {
		return nil
	}
	waitsForOthers := r.Start == judge.Unset && r.run.holderOf(r.CGU.Object) != ""
	if waitsForOthers || r.CGU.State == history.Created {
		return nil
	}
	s := cause(reference, r.CGU.T, "%s gets no further than policy %s, and approves no InstallPlan: TALM resolves no template, and looks for the Subscription %s.",
		r.run.nameOfCGU(r.CGU.Object), next.Name, r.run.Roots[next.Name].TALM.Templated).
		on(r.CGU.Object, "status").
		try(untemplateSubscription)
	return r.run.from(s, next.Name, history.Ref{})
}

const untemplateSubscription = "Write the Subscription's name and namespace without a template."

// firstUnmet returns the first of the CGU's policies that the cluster does not meet, or nil.
func (r rollout) firstUnmet() *judge.Policy {
	for _, name := range r.CGU.Order {
		if p := r.Policy(name); p != nil && p.Bound && r.run.Roots[name] != nil && !p.Compliant() {
			return p
		}
	}
	return nil
}
