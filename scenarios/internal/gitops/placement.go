package gitops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// placed is a placement and what is bound to it.
type placed struct {
	manifest.Manifest
	from     placedFrom
	subjects []api.Ref
}

type placedFrom int

const (
	fromName placedFrom = iota // the user defines it elsewhere, and it is not emitted
	fromFile
	fromSelector
)

func given(n *yamlfile.Node) *yamlfile.Node {
	if n.IsNull() || n.IsMap() && len(n.Fields) == 0 {
		return nil
	}
	return n
}

func (o *placementOptions) selector() *yamlfile.Node {
	return cmp.Or(given(o.LabelSelector), given(o.ClusterSelector), given(o.ClusterSelectors))
}

func (o *placementOptions) selects() bool {
	return o.selector() != nil || o.PlacementName+o.PlacementPath+o.RuleName+o.RulePath != ""
}

func (o *placementOptions) makesRule() bool {
	return o.RuleName+o.RulePath != "" || o.selector() != given(o.LabelSelector)
}

func (o *placementOptions) kind() *kube.Kind {
	if o.makesRule() {
		return api.PlacementRule
	}
	return api.Placement
}

// place binds a policy or a set.
func (g *generator) place(at yamlfile.Position, kind, name string, own, defaults *placementOptions) error {
	own, defaults = cmp.Or(own, &placementOptions{}), cmp.Or(defaults, &placementOptions{})
	if !own.selects() && defaults.selects() {
		inherited := *defaults
		inherited.Name = own.Name
		own = &inherited
	}
	sharedName := cmp.Or(defaults.Name, cmp.Or(g.Defaults.Placement, defaults).Name)
	p, err := g.placement(at, own, sharedName, "placement-"+name)
	if err == nil {
		p, err = g.enter(p)
	}
	if err != nil {
		return err
	}
	p.subjects = append(p.subjects, api.Ref{APIGroup: api.PolicyGroup, Kind: kind, Name: name})
	return nil
}

// enter returns the one placement of that name.
func (g *generator) enter(p *placed) (*placed, error) {
	at := slices.IndexFunc(g.placements, func(other *placed) bool { return other.Name == p.Name })
	if at < 0 {
		g.placements = append(g.placements, p)
		return p, nil
	}
	switch first := g.placements[at]; {
	case first == p, p.from == fromName, p.from == fromFile && first.from == fromFile:
		return first, nil
	case first.from == fromName:
		p.subjects = first.subjects
		g.placements[at] = p
		return p, nil
	default:
		return nil, fmt.Errorf("a placement named %s is made a second time, after %s", p.Name, first.At)
	}
}

// placement returns what the options stand for. With a shared name, equal selectors get one placement.
func (g *generator) placement(at yamlfile.Position, o *placementOptions, sharedName, ownName string) (*placed, error) {
	if name := cmp.Or(o.PlacementName, o.RuleName); name != "" {
		return &placed{Manifest: generated(at, o.kind(), g.Defaults.Namespace, name, nil), from: fromName}, nil
	}
	if path := cmp.Or(o.PlacementPath, o.RulePath); path != "" {
		return g.placementIn(o.At, manifest.PathFrom(g.dir, path), o.kind())
	}
	key := string(kube.OfTree(o.selector().StrictTree()).JSON())
	name := cmp.Or(o.Name, ownName)
	if o.Name == "" && sharedName != "" {
		if g.bySelector[key] != nil {
			return g.bySelector[key], nil
		}
		name = numbered(sharedName, len(g.bySelector)+1)
	}
	selector, _ := selectorOf(o.selector()) // it has been checked
	spec := tree{"clusterSelector": selector}
	if !o.makesRule() {
		tolerate := func(taint string) tree { return tree{"key": api.ClusterGroup + "/" + taint, "operator": "Exists"} }
		spec = tree{
			"predicates":  []any{tree{"requiredClusterSelector": tree{"labelSelector": selector}}},
			"tolerations": []any{tolerate("unavailable"), tolerate("unreachable")},
		}
	}
	g.bySelector[key] = &placed{Manifest: generated(at, o.kind(), g.Defaults.Namespace, name, tree{"spec": spec}), from: fromSelector}
	return g.bySelector[key], nil
}

func (g *generator) placementIn(at yamlfile.Position, path string, kind *kube.Kind) (*placed, error) {
	if g.Files.Stat(path) == nil {
		return nil, g.absent(at, path)
	}
	documents, err := g.Files.Documents(path)
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(documents, func(n *yamlfile.Node) bool { return n.Text("kind") == kind.Name })
	if index < 0 {
		return nil, yamlfile.Bad(at, "%s holds no %s", path, kind.Name)
	}
	m, err := manifest.Of(documents[index])
	if err == nil && (m.Name == "" || m.Namespace != g.Defaults.Namespace) {
		err = yamlfile.Bad(m.At, "the placement of a placementPath must have a name, and the namespace of the policies, %s", g.Defaults.Namespace)
	}
	return &placed{Manifest: m, from: fromFile}, err
}

// selectorOf reads a Kubernetes selector or, failing that, a flat map in which "" means that the label exists.
func selectorOf(n *yamlfile.Node) (any, error) {
	if n == nil {
		return tree{"matchExpressions": []any{}}, nil
	}
	if !n.IsMap() {
		return nil, yamlfile.Bad(n.Position, "a label selector is a map")
	}
	decoder := json.NewDecoder(bytes.NewReader(kube.OfTree(n.StrictTree()).JSON()))
	decoder.DisallowUnknownFields()
	notSelector := decoder.Decode(new(metav1.LabelSelector))
	if notSelector == nil {
		return n.StrictTree(), nil
	}
	var expressions []any
	for _, key := range kube.Keys(kube.Map(n.Tree())) {
		value, isText := n.Get(key).StrictTree().(string)
		switch {
		case !isText:
			return nil, yamlfile.Problems{{
				Position: n.Locate(key), Cause: "this is neither a valid label selector nor a map of labels, at " + key,
				Hint: "values are text, so true and 4.20 need quotes; beside matchLabels and matchExpressions there may be no other key",
			}}
		case value == "":
			expressions = append(expressions, tree{"key": key, "operator": "Exists"})
		default:
			expressions = append(expressions, tree{"key": key, "operator": "In", "values": []any{value}})
		}
	}
	return tree{"matchExpressions": expressions}, nil
}

// bind returns the placements, then their bindings in order of placement name.
func (g *generator) bind() (rendered []manifest.Manifest, err error) {
	for _, p := range g.placements {
		if p.from != fromName {
			rendered = append(rendered, p.Manifest)
		}
	}
	slices.SortStableFunc(g.placements, func(a, b *placed) int { return cmp.Compare(a.Name, b.Name) })
	shared := 0
	for _, p := range g.placements {
		name := "binding-" + p.subjects[0].Name
		if len(p.subjects) > 1 || p.subjects[0].Kind == api.PolicySet.Name {
			if g.BindingDefaults.Name == "" {
				return nil, fmt.Errorf("placementBindingDefaults.name is required, because %s places several policies or a set", p.Name)
			}
			shared++
			name = numbered(g.BindingDefaults.Name, shared)
		}
		rendered = append(rendered, bindingFor(p.Manifest, name, p.subjects))
	}
	return rendered, nil
}
