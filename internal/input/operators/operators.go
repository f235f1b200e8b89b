// Package operators describes operators as data: which kinds a package brings, and what status
// or objects follow which object after what delay. Scenarios add to the shipped ones.
package operators

import (
	_ "embed"
	"path"
	"slices"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Operator is one operator.
type Operator struct {
	At      yamlfile.Position `json:"-"`
	Package string            `json:"package,omitempty" doc:"The OLM package that installs it. Leave it out for one that every SNO has."`
	Kinds   []Kind            `json:"kinds,omitempty" doc:"The kinds that it brings. They are served once it is installed."`
	Rules   []Rule            `json:"rules,omitempty" doc:"What it does once it runs."`
}

// Kind is a kind that an operator brings.
type Kind struct {
	APIVersion    string   `json:"apiVersion" doc:"Group and version, such as ptp.openshift.io/v1."`
	Kind          string   `json:"kind" doc:"The kind's name."`
	Plural        string   `json:"plural,omitempty" doc:"Its resource name, where that is irregular."`
	ClusterScoped bool     `json:"clusterScoped,omitempty" doc:"True if its objects have no namespace."`
	AlsoVersions  []string `json:"alsoVersions,omitempty" doc:"Other versions that are served."`
	NotOnChannels []string `json:"notOnChannels,omitempty" doc:"Channels of the package that do not bring it; * is a wildcard."`
}

// Describe returns the kind as a cluster serves it.
func (k Kind) Describe() *kube.Kind {
	kind := kube.NewKind(k.APIVersion, k.Kind, k.Plural, !k.ClusterScoped)
	kind.OtherVersions = k.AlsoVersions
	return kind
}

// Rule is one reaction. Its strings may use ${cluster}, ${node}, the trigger's fields as in
// ${metadata.name}, and ${hash}, which changes with the trigger's spec.
type Rule struct {
	At     yamlfile.Position `json:"-"`
	When   Trigger           `json:"when,omitzero" doc:"The objects that it reacts to. Leave it out to act once the operator runs."`
	After  yamlfile.Duration `json:"after,omitempty" doc:"The delay. Default: none."`
	Status map[string]any    `json:"status,omitempty" doc:"Status to merge into the object."`
	Create []map[string]any  `json:"create,omitempty" doc:"Objects to create or update, each with its status."`
}

// Trigger matches objects.
type Trigger struct {
	APIVersion string `json:"apiVersion" doc:"Their group and version."`
	Kind       string `json:"kind" doc:"Their kind."`
	Name       string `json:"name,omitempty" doc:"Only the object of this name."`
	Has        string `json:"has,omitempty" doc:"Only objects whose spec has this key, at any depth."`
}

// Matches reports whether the rule reacts to an object.
func (t Trigger) Matches(o *kube.Object) bool {
	if t.Kind != o.Kind || kube.GroupOf(t.APIVersion) != kube.GroupOf(o.APIVersion) || t.Name != "" && t.Name != o.Name {
		return false
	}
	found := t.Has == ""
	if !found {
		kube.Walk(o.Spec.Tree(), func(m map[string]any) { found = found || m[t.Has] != nil })
	}
	return found
}

//go:embed shipped.yaml
var shippedText []byte

// Shipped returns the operators that the DU profiles need.
var Shipped = sync.OnceValue(func() (list []Operator) {
	documents, err := yamlfile.Parse("shipped.yaml", shippedText)
	if err != nil {
		panic(err)
	}
	var problems yamlfile.Problems
	if yamlfile.Decode(documents[0], &list, &problems); problems != nil {
		panic(problems)
	}
	return list
})

// Set is all the operators of a run. The fleet shares it.
type Set struct {
	All []Operator
	// Stock are the kinds of operators that need no install.
	Stock []*kube.Kind

	// crds are by package, and notOnChannels by the name of a CRD.
	crds          map[string][]*kube.Object
	notOnChannels map[string][]string
}

// NewSet returns the shipped operators and the user's.
func NewSet(extra []Operator) *Set {
	s := &Set{All: slices.Concat(Shipped(), extra), crds: map[string][]*kube.Object{}, notOnChannels: map[string][]string{}}
	for _, operator := range s.All {
		s.crds[operator.Package] = slices.Clip(s.crds[operator.Package])
		for _, kind := range operator.Kinds {
			if operator.Package == "" {
				s.Stock = append(s.Stock, kind.Describe())
			} else {
				crd := api.Definition(kind.Describe())
				s.crds[operator.Package] = append(s.crds[operator.Package], crd)
				s.notOnChannels[crd.Name] = kind.NotOnChannels
			}
		}
	}
	return s
}

// Replace makes the package that brings a CRD's kind install that CRD. It reports whether one does.
func (s *Set) Replace(crd *kube.Object) (replaced bool) {
	for _, crds := range s.crds {
		for i := range crds {
			if api.Defined(crds[i]).Is(api.Defined(crd)) {
				crds[i], replaced = crd, true
			}
		}
	}
	return replaced
}

// CRDs returns what installing a package from a channel creates; known is false if no operator describes it.
func (s *Set) CRDs(pkg, channel string) (crds []*kube.Object, known bool) {
	crds, known = s.crds[pkg]
	lacks := func(crd *kube.Object) bool {
		return slices.ContainsFunc(s.notOnChannels[crd.Name], func(pattern string) bool {
			matched, _ := path.Match(pattern, channel) // a bad pattern matches nothing
			return matched
		})
	}
	return slices.DeleteFunc(slices.Clone(crds), lacks), known
}

// Brought returns the kinds that some package brings.
func (s *Set) Brought() (kinds []*kube.Kind) {
	for _, pkg := range kube.Keys(s.crds) {
		for _, crd := range s.crds[pkg] {
			kinds = append(kinds, api.Defined(crd))
		}
	}
	return kinds
}

// StatusKinds returns the kinds to which some rule gives a status.
func (s *Set) StatusKinds() (kinds []string) {
	for _, operator := range s.All {
		for _, rule := range operator.Rules {
			if rule.Status != nil {
				kinds = append(kinds, rule.When.Kind)
			}
			for _, created := range rule.Create {
				if created["status"] != nil {
					kinds = append(kinds, kube.Text(created, "kind"))
				}
			}
		}
	}
	return kinds
}
