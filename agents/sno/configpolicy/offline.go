package configpolicy

import (
	"errors"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Verdict is the result of evaluating a policy outside a run.
type Verdict struct {
	State    api.State
	Messages []string // oldest first
	Related  []api.RelatedObject
}

// Evaluate evaluates a policy as inform, or enforces it until nothing changes. A template that fails is an error.
func Evaluate(c *kube.Client, site *reconcile.Site, policy *kube.Object, enforce bool) (Verdict, error) {
	const enough = 50
	var v Verdict
	var trusted []written
	policy = policy.WithSpec(kube.Edit(policy.Spec, func(s *api.ConfigSpec) {
		if s.RemediationAction = "enforce"; !enforce {
			s.RemediationAction, s.EvaluationInterval = "inform", api.ByState{}
		}
	}))
	policy.Status = nil
	for range enough {
		e := newEvaluation(c, site, policy)
		e.trusted = trusted
		e.run()
		trusted = e.written
		if e.templateErr != nil {
			return v, e.templateErr
		}
		v = Verdict{stateOf(e.details), append(v.Messages, e.messages...), e.related}
		if policy.Status = kube.Of(e.status()); !e.wrote {
			return v, nil
		}
	}
	return v, errors.New("the policy never settles: each evaluation changes the cluster again")
}
