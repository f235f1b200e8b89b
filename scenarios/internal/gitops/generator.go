package gitops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// generator is a PolicyGenerator being rendered. Its paths count from dir.
type generator struct {
	*job
	generatorFile
	dir        string
	placements []*placed
	// bySelector holds the latest placement that was made for each selector.
	bySelector map[string]*placed
}

func (j *job) policyGenerator(document *yamlfile.Node, dir string) (rendered []manifest.Manifest, err error) {
	g := &generator{job: j, dir: dir, bySelector: map[string]*placed{}}
	var problems yamlfile.Problems
	yamlfile.DecodeExactly(document, &g.generatorFile, &problems)
	if problems != nil {
		return nil, problems
	}
	g.applyDefaults()
	problems = g.check()
	for i := range g.Policies {
		p := &g.Policies[i]
		if g.Defaults.OrderPolicies && i > 0 {
			p.Dependencies = []api.Dependency{{Name: g.Policies[i-1].Name}}
		}
		policy, err := g.policy(p)
		problems.Take(p.At, err)
		rendered = append(rendered, policy)
		if isOn(p.PlacementWhenInSet, false) || isOn(p.GeneratePlacement, true) && !g.inSet(p) {
			problems.Take(p.At, g.place(p.At, api.Policy.Name, p.Name, p.Placement, g.Defaults.Placement))
		}
	}
	for _, set := range g.Sets {
		spec := tree{"description": set.Description, "policies": plain(set.Policies)}
		rendered = append(rendered, generated(set.At, api.PolicySet, g.Defaults.Namespace, set.Name, tree{"spec": spec}))
		if isOn(set.GeneratePlacement, true) {
			problems.Take(set.At, g.place(set.At, api.PolicySet.Name, set.Name, set.Placement, g.SetDefaults.Placement))
		}
	}
	placements, err := g.bind()
	problems.Take(g.At, err)
	return append(rendered, placements...), problems.Err()
}

// applyDefaults hands each setting down to the policies, their manifests and the sets.
func (g *generator) applyDefaults() {
	defaults := &g.Defaults.policyOptions
	inherit(&defaults.templateOptions, templateOptions{ComplianceType: "musthave", RemediationAction: "inform", Severity: "low", IgnorePending: new(false)})
	defaults.orderOrConsolidate()
	for i := range g.Policies {
		p := &g.Policies[i]
		p.OrderManifests = cmp.Or(p.OrderManifests, defaults.OrderManifests)
		p.orderOrConsolidate()
		p.Placement = cmp.Or(p.Placement, &placementOptions{}) // only part of it is inherited
		inherit(&p.policyOptions, *defaults)
		for m := range p.Manifests {
			inherit(&p.Manifests[m].templateOptions, p.templateOptions)
		}
		g.joinSets(p)
	}
	for i := range g.Sets {
		set := &g.Sets[i]
		set.GeneratePlacement = cmp.Or(set.GeneratePlacement, g.SetDefaults.GeneratePlacement)
		slices.Sort(set.Policies)
		set.Policies = append([]string{}, slices.Compact(set.Policies)...)
	}
}

// orderOrConsolidate turns consolidation off for ordered manifests, unless it was asked for.
func (o *policyOptions) orderOrConsolidate() {
	if o.Consolidate == nil && isOn(o.OrderManifests, false) {
		o.Consolidate = new(false)
	}
}

func (g *generator) joinSets(p *policyEntry) {
	for _, name := range p.Sets {
		at := slices.IndexFunc(g.Sets, func(s setEntry) bool { return s.Name == name })
		if at < 0 {
			at = len(g.Sets)
			g.Sets = append(g.Sets, setEntry{At: p.At, Name: name})
		}
		g.Sets[at].Policies = append(g.Sets[at].Policies, p.Name)
	}
}

func (g *generator) inSet(p *policyEntry) bool {
	return slices.ContainsFunc(g.Sets, func(s setEntry) bool { return slices.Contains(s.Policies, p.Name) })
}

func (g *generator) policy(p *policyEntry) (manifest.Manifest, error) {
	policy := generated(p.At, api.Policy, g.Defaults.Namespace, p.Name, nil)
	templates, err := g.templates(p, policy)
	spec := put(tree{"disabled": isOn(p.Disabled, false), "policy-templates": templates}, tree{
		"dependencies": g.complete(p.Dependencies), "hubTemplateOptions": p.HubTemplateOptions, "remediationAction": commonAction(templates),
	})
	if !isOn(p.CopyPolicyMetadata, true) {
		spec["copyPolicyMetadata"] = false
	}
	policy.Spec, policy.Labels = kube.OfTree(spec), p.Labels
	policy.Annotations = kube.Union(p.Annotations, standards, map[string]string{api.PolicyGroup + "/description": p.Description})
	for name, values := range map[string][]string{"categories": p.Categories, "controls": p.Controls, "standards": p.Standards} {
		if values != nil {
			policy.Annotations[api.PolicyGroup+"/"+name] = strings.Join(values, ",")
		}
	}
	return policy, err
}

// commonAction returns the action of all the templates that have one, if they spell it alike.
func commonAction(templates []any) (common string) {
	for _, t := range templates {
		own := kube.Text(t, "objectDefinition", "spec", "remediationAction")
		common = cmp.Or(common, own)
		if own != "" && own != common {
			return ""
		}
	}
	if strings.EqualFold(common, api.InformOnly) {
		return "inform"
	}
	return common
}

func (g *generator) complete(dependencies []api.Dependency) (completed []api.Dependency) {
	for _, d := range dependencies {
		d.APIVersion = cmp.Or(d.APIVersion, api.Policy.APIVersion)
		d.Kind = cmp.Or(d.Kind, api.Policy.Name)
		d.Compliance = cmp.Or(d.Compliance, api.Compliant)
		if d.Kind == api.Policy.Name {
			d.Namespace = cmp.Or(d.Namespace, g.Defaults.Namespace)
		}
		completed = append(completed, d)
	}
	return completed
}
