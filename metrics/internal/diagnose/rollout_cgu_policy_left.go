package diagnose

import (
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// cguPolicyLeft finds a CGU that waits for a policy which has since been taken off the cluster. TALM takes a policy
// that is on no cluster at all for NonCompliant.
func cguPolicyLeft(r rollout) *symptom {
	p := r.Policy(r.CGU.Policy)
	if p == nil || p.Bound || r.run.Roots[p.Name] == nil || r.Start == judge.Unset || !r.Covers(p.BoundAt) || !r.run.RecordsUpgrades() {
		return nil
	}
	s := cause(ordering, p.BoundAt, "%s waits for policy %s, which left the cluster while it was being enforced.", r.run.nameOfCGU(r.CGU.Object), p.Name).
		on(r.CGU.Object, "status").
		seen("the policy's placement stopped selecting the cluster at %s", p.BoundAt).
		try("TALM takes a policy that is on no cluster for NonCompliant. Place it by a label that enforcing it does not change, and not by openshiftVersion.")
	return r.run.from(s, p.Name, history.Ref{})
}
