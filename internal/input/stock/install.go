package stock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/machine"
	"github.com/snosim/snosim/internal/api/tuned"
	"github.com/snosim/snosim/internal/kube"
)

// contents are the objects of an Install.
type contents struct {
	// all has the CRDs first, and then the namespaces.
	all []*kube.Object
	// blanks and named index those that differ by SNO: the stock ones, and the user's.
	blanks, named []int
	// rendersEach: the MachineConfigs may differ by SNO, and so may what is rendered from them.
	rendersEach bool
	claims      map[string]string
}

// origin is where an object came from, which decides what its placeholders mean.
type origin int

const (
	fromStock origin = iota
	fromManifest
	fromUser
)

// layers is objects, of which a later one takes the place of an earlier one of its name.
type layers struct {
	objects []*kube.Object
	places  map[id]int
	origins map[id]origin
}

func (l *layers) get(o *kube.Object) *kube.Object {
	if i, known := l.places[idOf(o)]; known {
		return l.objects[i]
	}
	return nil
}

func (l *layers) put(o *kube.Object, from origin) {
	l.origins[idOf(o)] = from
	if i, known := l.places[idOf(o)]; known {
		l.objects[i] = o
		return
	}
	l.places[idOf(o)] = len(l.objects)
	l.objects = append(l.objects, o)
}

// addManifest merges, as the operators fill in what a manifest leaves out of their objects.
func (l *layers) addManifest(o *kube.Object) {
	below := l.get(o)
	if below == nil || l.origins[idOf(o)] != fromStock {
		l.put(stored(o), fromManifest)
		return
	}
	l.put(fromTree(kube.Map(kube.MergePatch(below.Tree(), o.Tree()))), fromStock)
}

// addGiven leaves a stock object its status, if the user's has none.
func (l *layers) addGiven(o *kube.Object) {
	if below := l.get(o); below != nil && o.Status == nil && l.origins[idOf(o)] == fromStock {
		l.put(stored(o.WithStatus(below.Status)), fromStock)
		return
	}
	l.put(stored(o), fromUser)
}

func (in *Install) contents() *contents {
	in.building.Do(func() { in.built = in.build() })
	return &in.built
}

func (in *Install) build() contents {
	l := layers{places: map[id]int{}, origins: map[id]origin{}}
	hasOwnNode := slices.ContainsFunc(in.Given, isNode)
	var nodeStatus *kube.Part
	for _, o := range in.stockObjects() {
		if isNode(o) && hasOwnNode {
			nodeStatus = o.Status
			continue
		}
		l.put(o, fromStock)
	}
	for _, o := range in.Manifests {
		l.addManifest(o)
	}
	for _, o := range in.Given {
		if isNode(o) {
			o = o.WithStatus(cmp.Or(o.Status, nodeStatus))
		}
		l.addGiven(o)
	}
	rank := map[string]int{api.CRD.Name: -2, api.Namespace.Name: -1}
	slices.SortStableFunc(l.objects, func(a, b *kube.Object) int { return rank[a.Kind] - rank[b.Kind] })

	c := contents{all: l.objects, claims: map[string]string{}}
	c.rendersEach = slices.ContainsFunc(in.Given, func(o *kube.Object) bool { return decidesRendering(o) && mentions(o, namePlaceholder) })
	c.rendersEach = c.rendersEach || slices.ContainsFunc(c.all, tuned.MatchesByNode)
	if !c.rendersEach {
		c.all = in.rendered(c.all)
	}
	for i, o := range c.all {
		switch from := l.origins[idOf(o)]; {
		case machine.IsMade(o) && !c.rendersEach: // what looks like a placeholder in it is a user's text
		case from == fromStock && mentions(o, "${"):
			c.blanks = append(c.blanks, i)
		case from == fromUser && mentions(o, namePlaceholder):
			c.named = append(c.named, i)
		}
		if api.SpokeClusterClaim.Describes(o.APIVersion, o.Kind) {
			c.claims[o.Name] = kube.Text(o.Spec.Tree(), "value")
		}
	}
	c.claims[api.VersionClaim] = in.version() // the klusterlet keeps that one true
	return c
}

func isNode(o *kube.Object) bool { return api.Node.Describes(o.APIVersion, o.Kind) }

func mentions(o *kube.Object, text string) bool { return strings.Contains(string(o.JSON()), text) }
