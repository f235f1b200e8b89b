package access

import (
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

var (
	hubAction = regexp.MustCompile(`(?s)\{\{hub.*?hub\}\}`)
	// readingCall matches a call that reads an object. Its group is the kind, unless a lookup computes that.
	readingCall = regexp.MustCompile(`\b(?:from|copy)(ConfigMap|Secret)|(?:get|has)(Node)sWithExactRoles|\blookup\s+(?:\S+\s+"(\w+)")?`)
)

// WithTemplates widens some scopes by the built-in kinds that a plan's hub templates may read, each where they may read it.
// An external hub may hold such objects from before the run, without its label.
func WithTemplates(scopes []remote.Scope, p *plan.Plan, served kube.Kinds) []remote.Scope {
	for _, policy := range plannedPolicies(p) {
		namespace := kube.Text(policy, "metadata", "namespace")
		kinds := kindsRead(policy, served)
		if kube.Text(policy, "spec", "hubTemplateOptions", "serviceAccountName") != "" {
			scopes = withScope(scopes, remote.Scope{Kind: api.ServiceAccount, Namespace: namespace})
			namespace = "" // the account may read everything
		}
		for _, kind := range kinds {
			scope := remote.Scope{Kind: kind}
			if kind.Namespaced {
				scope.Namespace = namespace
			}
			scopes = withScope(scopes, scope)
		}
	}
	return scopes
}

// withScope adds a scope, unless one of the others holds all of it.
func withScope(scopes []remote.Scope, scope remote.Scope) []remote.Scope {
	holds := func(wide, narrow remote.Scope) bool {
		return wide.Kind.Is(narrow.Kind) && wide.Labels == "" && (wide.Namespace == "" || wide.Namespace == narrow.Namespace)
	}
	if slices.ContainsFunc(scopes, func(s remote.Scope) bool { return holds(s, scope) }) {
		return scopes
	}
	return append(slices.DeleteFunc(scopes, func(s remote.Scope) bool { return holds(scope, s) }), scope)
}

// plannedPolicies returns each Policy that the plan puts on the hub at some time.
func plannedPolicies(p *plan.Plan) []map[string]any {
	var objects []map[string]any
	for _, a := range p.Actions {
		objects = append(objects, a.Objects...)
	}
	for _, m := range givenToHub(p) {
		objects = append(objects, m.Tree())
	}
	return slices.DeleteFunc(objects, func(o map[string]any) bool { return kube.Text(o, "kind") != api.Policy.Name })
}

// kindsRead returns the built-in kinds that a Policy's hub templates name: all but Events, if one computes a kind.
func kindsRead(policy map[string]any, served kube.Kinds) (kinds []*kube.Kind) {
	named := map[string]bool{}
	kube.MapText(policy, func(text string) string {
		actions := strings.Join(hubAction.FindAllString(text, -1), "")
		for _, call := range readingCall.FindAllStringSubmatch(actions, -1) {
			named[strings.Join(call[1:], "")] = true
		}
		return text
	})
	for _, kind := range served {
		if kind.Builtin && (named[kind.Name] || named[""] && !kind.Is(api.Event)) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// inTemplates returns the kinds of those scopes.
func inTemplates(p *plan.Plan, served kube.Kinds) (kinds []*kube.Kind) {
	for _, scope := range WithTemplates(nil, p, served) {
		kinds = append(kinds, scope.Kind)
	}
	return kinds
}
