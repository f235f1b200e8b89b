package diagnose

import (
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func cguCannotStart(r rollout) *symptom {
	cgu := r.cgu
	// A policy that TALM cannot find is better explained by why it is not there.
	blocked := cgu.State == history.Invalid && (!r.policyAtFault || cgu.Reason != api.NotAllPoliciesExist)
	if !blocked && cgu.State != history.Waiting {
		return nil
	}
	class, hint := reference, "Check managedPolicies and the clusters against the policies that are bound."
	switch cgu.Reason {
	case api.AmbiguousNames:
		class, hint = conflict, "A CGU names policies without their namespace: rename one of them."
	case api.UnresolvableDependency:
		class, hint = ordering, "Give the dependency an earlier wave than the policy that needs it."
	}
	s := cause(class, cgu.T, "The ClusterGroupUpgrade cannot start, so nothing is enforced: %s: %s", cgu.Reason, strings.TrimSpace(cgu.Message)).
		on(cgu.Object, "status.conditions").
		try("%s", hint)
	return r.run.from(s, r.firstNamed(), cgu.Object)
}

// firstNamed returns the first policy whose name is in the CGU's message, or "".
func (r rollout) firstNamed() string {
	for _, name := range kube.Keys(r.run.Roots) {
		if strings.Contains(r.cgu.Message, api.RootOf(name).Name) {
			return name
		}
	}
	return ""
}
