package framework

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// target returns the object that a dependency is on, as a dependency that wants no state.
func (a *addon) target(d api.Dependency) api.Dependency {
	d.Compliance = ""
	if d.Namespace == "" || kube.GroupOf(d.APIVersion) == api.PolicyGroup {
		d.Namespace = a.Cluster
	}
	return d
}

// dependencies returns those of a template, with only the first on each object.
func (a *addon) dependencies(policy *kube.Object, t api.PolicyTemplate) (kept []api.Dependency) {
	for _, d := range slices.Concat(kube.As[api.PolicySpec](policy.Spec).Dependencies, t.ExtraDependencies) {
		if !slices.ContainsFunc(kept, func(earlier api.Dependency) bool { return a.target(earlier) == a.target(d) }) {
			kept = append(kept, d)
		}
	}
	return kept
}

// conflict returns the name of an object that an extra dependency wants in another state than an earlier dependency does.
func (a *addon) conflict(policy *kube.Object, t api.PolicyTemplate) string {
	for _, extra := range t.ExtraDependencies {
		for _, d := range a.dependencies(policy, t) {
			if a.target(d) == a.target(extra) && d.Compliance != extra.Compliance {
				return extra.Name
			}
		}
	}
	return ""
}

func (a *addon) met(d api.Dependency) bool {
	kind := a.API.Lookup(d.APIVersion, d.Kind)
	if kind == nil {
		return false
	}
	key := kube.Key{Name: d.Name}
	if kind.Namespaced {
		key.Namespace = a.target(d).Namespace
	}
	return api.StateOf(a.API.Get(kind, key)) == d.Compliance
}

// pending returns the message for a template whose dependencies are not met, or "".
func (a *addon) pending(policy *kube.Object, t api.PolicyTemplate) string {
	var unmet []string
	for _, d := range a.dependencies(policy, t) {
		a.hasDependencies = true
		if !a.met(d) {
			unmet = append(unmet, d.Kind+" "+d.Name)
		}
	}
	if len(unmet) == 0 {
		return ""
	}
	slices.Sort(unmet)
	verb := "is"
	if len(unmet) > 1 {
		verb = "are"
	}
	text := fmt.Sprintf("Dependencies were not satisfied: %d %s still pending (%s)", len(unmet), verb, strings.Join(unmet, ", "))
	if t.IgnorePending {
		return "Compliant; " + text + " but ignorePending is true"
	}
	return "Pending; " + text
}
