package gitops

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// generator is a PolicyGenerator being rendered.
type generator struct {
	Renderer
	generatorFile
	depth      int
	placements []*placed
}

func (r Renderer) policyGenerator(document *yamlfile.Node, depth int) (rendered []manifest.Manifest, err error) {
	g := &generator{Renderer: r, depth: depth}
	var problems yamlfile.Problems
	if yamlfile.Decode(document, &g.generatorFile, &problems); g.Defaults.Namespace == "" {
		problems.Add(g.At, "policyDefaults.namespace is required", "")
	}
	if problems != nil {
		return nil, problems
	}
	for i := range g.Policies {
		p := &g.Policies[i]
		if inherit(&p.policyOptions, g.Defaults.policyOptions); g.Defaults.OrderPolicies && i > 0 {
			p.Dependencies = []api.Dependency{{Name: g.Policies[i-1].Name}}
		}
		policy, err := g.policy(p)
		problems.Take(p.At, err)
		rendered = append(rendered, policy)
		if inSet := g.joinSets(p); isOn(p.GeneratePlacement, true) && (!inSet || isOn(p.PlacementWhenInSet, false)) {
			problems.Take(p.At, g.place(p.At, api.Policy.Name, p.Name, p.Placement, g.Defaults.Placement))
		}
	}
	for _, set := range g.Sets {
		rendered = append(rendered, generated(set.At, api.PolicySet.APIVersion, api.PolicySet.Name, g.Defaults.Namespace, set.Name,
			tree{"spec": tree{"description": set.Description, "policies": plain(set.Policies)}}))
		if inherit(&set.setOptions, g.SetDefaults); isOn(set.GeneratePlacement, true) {
			problems.Take(set.At, g.place(set.At, api.PolicySet.Name, set.Name, set.Placement, g.SetDefaults.Placement))
		}
	}
	placements, err := g.bind()
	problems.Take(g.At, err)
	return append(rendered, placements...), problems.Err()
}

func (g *generator) joinSets(p *policyEntry) bool {
	for _, name := range p.Sets {
		at := slices.IndexFunc(g.Sets, func(s setEntry) bool { return s.Name == name })
		if at < 0 {
			at, g.Sets = len(g.Sets), append(g.Sets, setEntry{At: p.At, Name: name})
		}
		if !slices.Contains(g.Sets[at].Policies, p.Name) {
			g.Sets[at].Policies = append(g.Sets[at].Policies, p.Name)
		}
	}
	return slices.ContainsFunc(g.Sets, func(s setEntry) bool { return slices.Contains(s.Policies, p.Name) })
}

func (g *generator) policy(p *policyEntry) (manifest.Manifest, error) {
	policy := generated(p.At, api.Policy.APIVersion, api.Policy.Name, g.Defaults.Namespace, p.Name, nil)
	if p.Name == "" || len(p.Manifests) == 0 {
		return policy, errors.New("a policy needs a name and manifests")
	}
	if isOn(p.OrderManifests, false) && isOn(p.Consolidate, true) {
		return policy, errors.New("orderManifests needs consolidateManifests: false")
	}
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
	return policy, cmp.Or(err, checkLength(p.At, policy.Namespace, p.Name))
}

func commonAction(templates []any) (action string) {
	for i, t := range templates {
		own := kube.Text(t, "objectDefinition", "spec", "remediationAction")
		if strings.EqualFold(own, api.InformOnly) {
			own = "inform"
		}
		if i > 0 && own != action {
			return ""
		}
		action = own
	}
	return action
}

func (g *generator) complete(dependencies []api.Dependency) (completed []api.Dependency) {
	for _, d := range dependencies {
		d.APIVersion, d.Kind, d.Compliance = cmp.Or(d.APIVersion, api.Policy.APIVersion), cmp.Or(d.Kind, api.Policy.Name), cmp.Or(d.Compliance, api.Compliant)
		if d.Kind == api.Policy.Name {
			d.Namespace = cmp.Or(d.Namespace, g.Defaults.Namespace)
		}
		completed = append(completed, d)
	}
	return completed
}
