package operatorpolicy

import (
	"errors"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Evaluate evaluates a policy as inform, or enforces it, until nothing changes. No OLM answers what
// it writes, and no time passes. It returns the policy's status, and the messages oldest first.
func Evaluate(c *kube.Client, site *reconcile.Site, policy *kube.Object, enforce bool) (status api.OperatorPolicyStatus, messages []string, err error) {
	const enough = 50
	action := "inform"
	if enforce {
		action = "enforce"
	}
	policy = policy.WithSpec(kube.OfTree(kube.With[any](policy.Spec.Map(), "remediationAction", action))).WithStatus(nil)
	for range enough {
		p := newPass(c, site, policy, acting)
		if err = p.run(); err != nil && !errors.Is(err, errNoPackage) {
			return status, nil, err
		}
		messages = append(messages, p.messages...)
		if !p.wrote {
			return p.status, messages, nil
		}
		policy = policy.WithStatus(kube.Of(p.status))
	}
	return status, nil, errors.New("the policy never settles: each evaluation changes the cluster again")
}

// Recheck evaluates an OperatorPolicy, and makes no request but dry runs.
// It reports whether the cluster meets it, and what that rests on.
func Recheck(c *kube.Client, site *reconcile.Site, policy *kube.Object) (met bool, reads []tmpl.Read) {
	p := newPass(c, site, policy, trying)
	_ = p.run() // the conditions that it did not reach stand, as they would for the controller
	return p.status.Compliant == api.Compliant, p.reads
}
