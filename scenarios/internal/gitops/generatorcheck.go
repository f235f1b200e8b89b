package gitops

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// checker gathers what the real PolicyGenerator refuses before it reads any manifest.
type checker struct {
	*generator
	problems yamlfile.Problems
}

func (g *generator) check() yamlfile.Problems {
	c := &checker{generator: g}
	c.require(g.At, g.Defaults.Namespace != "", "policyDefaults.namespace is required")
	c.require(g.At, len(g.Policies) > 0, "policies is required")
	c.name(g.At, "placementBindingDefaults.name", g.BindingDefaults.Name)
	c.options(g.Defaults.At, &g.Defaults.policyOptions)
	c.placement(g.SetDefaults.Placement)
	var policies, sets []string
	for i := range g.Policies {
		p := &g.Policies[i]
		c.ownName(p.At, "policy", p.Name, &policies)
		c.policy(p)
	}
	for _, set := range g.Sets {
		c.ownName(set.At, "policy set", set.Name, &sets)
		c.placement(set.Placement)
	}
	return c.problems
}

func (c *checker) require(at yamlfile.Position, holds bool, cause string) {
	if !holds {
		c.problems.Add(at, cause, "")
	}
}

func (c *checker) name(at yamlfile.Position, what, name string) {
	if name != "" && validation.IsDNS1123Subdomain(name) != nil {
		c.problems.Add(at, fmt.Sprintf("%s %q is not a DNS name", what, name), "use lower-case letters, digits, hyphens and dots")
	}
}

func (c *checker) ownName(at yamlfile.Position, what, name string, taken *[]string) {
	c.require(at, name != "", "a "+what+" needs a name")
	c.require(at, !slices.Contains(*taken, name), fmt.Sprintf("there is already a %s named %q", what, name))
	c.name(at, "the "+what+"'s name", name)
	*taken = append(*taken, name)
}

func (c *checker) options(at yamlfile.Position, o *policyOptions) {
	ordered := isOn(o.OrderManifests, false)
	c.require(at, !c.Defaults.OrderPolicies || len(o.Dependencies) == 0, "dependencies and orderPolicies exclude each other")
	c.require(at, !ordered || !isOn(o.Consolidate, true), "orderManifests and consolidateManifests: true exclude each other")
	c.dependencies(at, o.Dependencies)
	c.templateOptions(at, &o.templateOptions, ordered)
	c.placement(o.Placement)
}

func (c *checker) templateOptions(at yamlfile.Position, o *templateOptions, ordered bool) {
	c.require(at, !ordered || len(o.ExtraDependencies) == 0, "extraDependencies and orderManifests exclude each other")
	c.dependencies(at, o.ExtraDependencies)
	c.problems.Take(at, cmp.Or(checkInterval(o.EvaluationInterval.Compliant), checkInterval(o.EvaluationInterval.NonCompliant)))
}

func (c *checker) dependencies(at yamlfile.Position, dependencies []api.Dependency) {
	for _, d := range dependencies {
		c.require(at, d.Name != "", "a dependency needs a name")
	}
}

// below runs a check of settings that may be inherited, and keeps only the causes that are new.
func (c *checker) below(check func()) {
	above := c.problems
	c.problems = nil
	check()
	own := slices.DeleteFunc(c.problems, func(p yamlfile.Problem) bool {
		return slices.ContainsFunc(above, func(told yamlfile.Problem) bool { return told.Cause == p.Cause })
	})
	c.problems = append(above, own...)
}

func (c *checker) policy(p *policyEntry) {
	c.require(p.At, len(p.Manifests) > 0, "a policy needs manifests")
	c.problems.Take(p.At, checkLength(p.At, c.Defaults.Namespace, p.Name))
	c.below(func() { c.options(p.At, &p.policyOptions) })
	for i := range p.Manifests {
		m := &p.Manifests[i]
		c.below(func() { c.templateOptions(m.At, &m.templateOptions, isOn(p.OrderManifests, false)) })
		if isOn(p.Consolidate, true) {
			c.consolidated(p, m)
		}
	}
}

// consolidated refuses the settings of a manifest that only a ConfigurationPolicy of its own could have.
func (c *checker) consolidated(p *policyEntry, m *manifestEntry) {
	own, shared := c.ofConfigPolicy(&m.templateOptions), c.ofConfigPolicy(&p.templateOptions)
	for _, field := range kube.Keys(own) {
		if !reflect.DeepEqual(own[field], shared[field]) {
			cause := fmt.Sprintf("this manifest has its own %s, but consolidateManifests is true", field)
			c.problems.Add(m.At, cause, "set it on the policy, or set consolidateManifests: false")
		}
	}
}

func (c *checker) ofConfigPolicy(o *templateOptions) tree {
	return tree{
		"evaluationInterval": o.EvaluationInterval, "customMessage": o.CustomMessage, "namespaceSelector": o.NamespaceSelector,
		"pruneObjectBehavior": o.PruneObjectBehavior, "remediationAction": o.RemediationAction, "severity": o.Severity,
		"extraDependencies": c.complete(o.ExtraDependencies), "ignorePending": *o.IgnorePending,
	}
}

func (c *checker) placement(o *placementOptions) {
	if o == nil {
		return
	}
	ways := []bool{o.selector() != nil, o.PlacementName+o.RuleName != "", o.PlacementPath+o.RulePath != ""}
	given := slices.DeleteFunc(ways, func(isGiven bool) bool { return !isGiven })
	c.require(o.At, len(given) <= 1, "give only one of labelSelector, placementPath and placementName")
	c.name(o.At, "placementName", o.PlacementName)
	c.name(o.At, "the placement's name", o.Name)
	_, err := selectorOf(o.selector())
	c.problems.Take(o.At, err)
	if o.makesRule() || o.ClusterSelector != nil || o.ClusterSelectors != nil {
		c.note(manifest.Note{
			Class: result.ClassScenario, Needs: "GeneratedRules", At: o.At,
			Message: "Today's PolicyGenerator refuses clusterSelector, clusterSelectors, placementRuleName and placementRulePath.",
			Try:     "Use labelSelector, placementName or placementPath; for an older hub, set release: acm-2.7.",
		})
	}
}
