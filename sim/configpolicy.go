package sim

import (
	"slices"

	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/agents/sno/operatorpolicy"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

// configPolicy is config-policy-controller, which handles both kinds of template in one process.
// So a fault strikes both, and a real program replaces both.
func configPolicy(rules *operators.Set) reconcile.Agent {
	first := configpolicy.Agent
	second := operatorpolicy.Except(func(policy *kube.Object) bool { return ruleStandsIn(rules, policy) })
	return reconcile.Agent{
		Name: first.Name,
		Start: func(env *reconcile.Env) []reconcile.Controller {
			return slices.Concat(first.Start(env), second.Start(env))
		},
		Explain: func(c *kube.Client, site *reconcile.Site) map[string][]history.Mismatch {
			byPolicy := first.Explain(c, site)
			for policy, mismatches := range second.Explain(c, site) {
				byPolicy[policy] = append(byPolicy[policy], mismatches...)
			}
			return byPolicy
		},
	}
}

// ruleStandsIn reports whether a scenario's rule gives an OperatorPolicy its state. The model then
// leaves that policy alone, or the two would overwrite each other. Loading warns of such a rule.
func ruleStandsIn(rules *operators.Set, template *kube.Object) bool {
	if template.Kind != api.OperatorPolicy.Name {
		return false
	}
	for _, operator := range rules.All {
		for _, rule := range operator.Rules {
			if rule.Status["compliant"] != nil && rule.When.Kind == template.Kind && rule.When.Matches(template) {
				return true
			}
		}
	}
	return false
}
