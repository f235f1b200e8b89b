package gitops

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// placed is a placement and what is bound to it.
type placed struct {
	manifest.Manifest
	// elsewhere: the user defines it, and it is not emitted. shared: equal selectors use it too.
	elsewhere, shared bool
	subjects          []api.Ref
}

func (g *generator) place(at yamlfile.Position, kind, name string, own, defaults *placementOptions) error {
	own, defaults = cmp.Or(own, &placementOptions{}), cmp.Or(defaults, &placementOptions{})
	if !own.selects() {
		inherited := *defaults
		inherited.Name, own = cmp.Or(own.Name, defaults.Name), &inherited
	}
	p, err := g.placement(at, own)
	if err != nil {
		return err
	}
	if p.Name == "" {
		p.shared = defaults.Name != "" && (own.Name == "" || own.Name == defaults.Name)
		p.Name = cmp.Or(own.Name, "placement-"+name)
	}
	index := slices.IndexFunc(g.placements, func(other *placed) bool {
		return p.shared && other.shared && p.Spec.Equal(other.Spec) || !p.shared && other.Name == p.Name
	})
	if index < 0 {
		if p.shared {
			p.Name = numbered(defaults.Name, 1+len(slices.DeleteFunc(slices.Clone(g.placements), func(other *placed) bool { return !other.shared })))
		}
		index, g.placements = len(g.placements), append(g.placements, p)
	}
	g.placements[index].subjects = append(g.placements[index].subjects, api.Ref{APIGroup: api.PolicyGroup, Kind: kind, Name: name})
	return nil
}

func (o *placementOptions) selects() bool {
	return cmp.Or(o.LabelSelector, o.ClusterSelector, o.ClusterSelectors) != nil || o.PlacementName+o.PlacementPath+o.RuleName+o.RulePath != ""
}

func (g *generator) placement(at yamlfile.Position, o *placementOptions) (*placed, error) {
	kind, selector := api.Placement, cmp.Or(o.LabelSelector, o.ClusterSelector, o.ClusterSelectors)
	name, path := cmp.Or(o.PlacementName, o.RuleName), cmp.Or(o.PlacementPath, o.RulePath)
	if o.RuleName+o.RulePath != "" || selector != o.LabelSelector {
		kind = api.PlacementRule
	}
	switch {
	case selector != nil && name+path != "" || name != "" && path != "":
		return nil, yamlfile.Bad(o.At, "give only one of labelSelector, placementPath and placementName")
	case name != "":
		return &placed{Manifest: generated(at, kind.APIVersion, kind.Name, g.Defaults.Namespace, name, nil), elsewhere: true}, nil
	case path != "":
		found, err := g.Files.Read(filepath.Join(filepath.Dir(g.At.File), path))
		if index := slices.IndexFunc(found, func(m manifest.Manifest) bool { return m.Kind == kind.Name }); index >= 0 {
			return &placed{Manifest: found[index]}, err
		}
		return nil, cmp.Or(err, errors.New(path+" holds no "+kind.Name))
	}
	spec := tree{"clusterSelector": selectorOf(selector)}
	if kind == api.Placement {
		tolerate := func(taint string) tree { return tree{"key": api.ClusterGroup + "/" + taint, "operator": "Exists"} }
		spec = tree{
			"predicates":  []any{tree{"requiredClusterSelector": tree{"labelSelector": selectorOf(selector)}}},
			"tolerations": []any{tolerate("unavailable"), tolerate("unreachable")},
		}
	}
	return &placed{Manifest: generated(at, kind.APIVersion, kind.Name, g.Defaults.Namespace, "", tree{"spec": spec})}, nil
}

// selectorOf reads a Kubernetes selector, or a flat map in which "" means that the label exists.
func selectorOf(n *yamlfile.Node) any {
	if n.KeepAsTyped(); n.Get("matchLabels") != nil || n.Get("matchExpressions") != nil {
		return n.Tree()
	}
	expressions := []any{}
	for _, key := range kube.Keys(kube.Map(n.Tree())) {
		if value := n.Text(key); value == "" {
			expressions = append(expressions, tree{"key": key, "operator": "Exists"})
		} else {
			expressions = append(expressions, tree{"key": key, "operator": "In", "values": []any{value}})
		}
	}
	return tree{"matchExpressions": expressions}
}

// bind returns the placements, then their bindings in order of placement name.
func (g *generator) bind() (rendered []manifest.Manifest, err error) {
	for _, p := range g.placements {
		if !p.elsewhere {
			rendered = append(rendered, p.Manifest)
		}
	}
	slices.SortStableFunc(g.placements, func(a, b *placed) int { return cmp.Compare(a.Name, b.Name) })
	several := 0
	for _, p := range g.placements {
		name := "binding-" + p.subjects[0].Name
		if len(p.subjects) > 1 {
			if several++; g.BindingDefaults.Name == "" {
				return nil, errors.New("placementBindingDefaults.name is required, because " + p.Name + " places several policies")
			}
			name = numbered(g.BindingDefaults.Name, several)
		}
		rendered = append(rendered, bindingFor(p.Manifest, name, p.subjects))
	}
	return rendered, nil
}
