package scenarios

import (
	"fmt"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/result"
)

// listHiddenChecks warns of the user's rules that write a status which only the cluster itself could vouch for.
func (l *loader) listHiddenChecks() {
	for _, operator := range l.Operators {
		for _, rule := range operator.Rules {
			if rule.Status == nil || !api.IsPlatformOwned(rule.When.APIVersion, rule.When.Kind) {
				continue
			}
			try := "Check that policy on a real cluster."
			if rule.When.Kind == api.OperatorPolicy.Name {
				try = "Drop the rule: OperatorPolicy is modelled, and the model leaves alone a policy whose state a rule gives."
			}
			l.Remarks = append(l.Remarks, plan.Remark{
				Class: result.ClassUnmodelled, At: rule.At,
				Message: fmt.Sprintf("An operator rule writes the status of %s, so a policy that checks it tests the rule, and not the cluster.", rule.When.Kind),
				Try:     try,
			})
		}
	}
}
