package scenarios

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewUnheard tells of templates whose state would never reach a policy that says Compliant.
func (l *loader) reviewUnheard() {
	var policies []manifest.Manifest
	for _, m := range l.hubObjects() {
		if api.Policy.Describes(m.APIVersion, m.Kind) {
			policies = append(policies, m)
		}
	}
	l.reviewAddedKinds(policies)
	l.reviewWrapped(policies)
}

// reviewAddedKinds finds a policy that comes to hold a template which nothing evaluates.
// It keeps the state that it had, so the run itself would show nothing.
func (l *loader) reviewAddedKinds(policies []manifest.Manifest) {
	if !l.Behaviour.StickyState {
		return
	}
	reported := map[kube.Key]bool{}
	for _, m := range policies {
		kind := l.silentKindIn(m.Object)
		if kind == "" {
			reported[m.Key()] = true
		} else if reported[m.Key()] {
			l.remark(m, remark{
				class: result.ClassUnmodelled, fails: true, try: "Leave the template out of this run, and check it on a real cluster.",
				before: fmt.Sprintf("A step adds a %.100s to ", kind), after: ", and no controller for that kind is modelled, so the policy keeps the state that it had.",
			})
		}
	}
}

// silentKindIn returns the kind of a template that has no controller, and to which no rule gives a state; or "".
func (l *loader) silentKindIn(policy *kube.Object) string {
	for _, t := range kube.As[api.PolicySpec](policy.Spec).Templates {
		template, err := t.Object()
		if err == nil && api.TemplateKindOf(template.Kind) == nil && !l.ruleReports(template) {
			return template.Kind
		}
	}
	return ""
}

func (l *loader) ruleReports(template *kube.Object) bool {
	for _, operator := range l.Operators {
		for _, rule := range operator.Rules {
			if rule.Status["compliant"] != nil && rule.When.Matches(template) {
				return true
			}
		}
	}
	return false
}

// reviewWrapped finds an OperatorPolicy that a ConfigurationPolicy makes, and whose state no policy checks.
func (l *loader) reviewWrapped(policies []manifest.Manifest) {
	isWrapped := func(t api.ObjectTemplate) bool {
		return t.Ref().Kind == api.OperatorPolicy.Name && !t.ComplianceType.Is(api.MustNotHave)
	}
	var checked []string
	for _, m := range policies {
		for _, t := range api.Wanted(m.Object) {
			if isWrapped(t) && t.Definition.Map()["status"] != nil {
				checked = append(checked, t.Ref().Name)
			}
		}
	}
	for _, m := range policies {
		for _, t := range api.Wanted(m.Object) {
			if isWrapped(t) && !slices.Contains(checked, t.Ref().Name) && !slices.Contains(checked, "") {
				l.remark(pointingAt(m, positionOf(m, t.Ref())), remark{
					class: result.ClassFalseSuccess, try: "Add status: {compliant: Compliant} to that object.",
					before: "Nothing checks the state of the OperatorPolicy that a ConfigurationPolicy makes in ", after: ", so that is Compliant whether or not the operator is installed.",
				})
			}
		}
	}
}
