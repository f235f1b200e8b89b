package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/agents/sno/operatorpolicy"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/kube"
)

// evalNamespace is that of an OperatorPolicy that names none. It shows in the mark on an enforced Subscription.
const evalNamespace = "managed"

func evaluateOperatorPolicy(c *kube.Client, site *reconcile.Site, policy *kube.Object, enforce bool) (configpolicy.Verdict, error) {
	if !site.Release.OperatorPolicies {
		return configpolicy.Verdict{}, errors.New("this release has no OperatorPolicy")
	}
	if err := refusalOfOperatorPolicy(policy); err != nil {
		return configpolicy.Verdict{}, fmt.Errorf("a cluster refuses this OperatorPolicy: %w", err)
	}
	policy = policy.Copy()
	policy.Namespace = cmp.Or(policy.Namespace, evalNamespace)
	status, messages, err := operatorpolicy.Evaluate(c, site, policy, enforce)
	return configpolicy.Verdict{State: status.Compliant, Messages: messages, Related: status.RelatedObjects}, err
}

// refusalOfOperatorPolicy returns the first thing that the real CRD would refuse. Without it, a misspelt mustnothave would be taken for musthave.
func refusalOfOperatorPolicy(policy *kube.Object) error {
	row := api.TemplateKindOf(policy.Kind)
	// The flag decides the action, so informonly is no fault.
	template := row.New("", policy.Name).WithSpec(kube.OfTree(kube.Without(policy.Spec.Map(), "remediationAction")))
	for _, issue := range fields.Listed(row.APIVersion, row.Name).Check(template.Tree(), fields.Reading{Blanks: []string{"{{hub"}}) {
		if issue.Fault == fields.Invalid || issue.Fault == fields.Unknown {
			return errors.New(issue.Cause)
		}
	}
	if objections := row.Check(policy.Spec); len(objections) > 0 {
		return errors.New(objections[0].Message)
	}
	return nil
}
