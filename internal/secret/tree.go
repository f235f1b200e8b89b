package secret

import (
	"fmt"
	"strings"

	"github.com/snosim/snosim/internal/kube"
)

// Place is where a value lies in a tree.
type Place struct {
	// Kind is that of the object around it.
	Kind string
	// Path holds the keys down to it, each after a dot. It may be only the last of them.
	Path string
}

// In returns the place as seen from inside a map: one that is an object brings its own kind.
func (p Place) In(m map[string]any) Place {
	kind := kube.Text(m, "kind")
	if kind != "" && (p.Kind == "" || p.Path == ".objectDefinition" || p.Path == ".items") {
		p.Kind = kind
	}
	return p
}

// At returns the place of a key's value.
func (p Place) At(key string) Place { return Place{p.Kind, "." + key} }

// view is a page while it is locked for reading.
type view struct {
	*page
	input *Input
}

// origin reports whether a scalar at a place came from a Secret, and from which.
func (v view) origin(at Place, text string) (origin string, found bool) {
	for _, l := range v.landed[text] {
		if l.Kind == at.Kind && strings.HasSuffix(at.Path, "."+l.Key) {
			return l.Origin, true
		}
	}
	if origin, found = v.unusual.find(text); found {
		return origin, true
	}
	if origin, found = v.nameIn(text); found {
		return origin, true
	}
	return v.input.unusual.find(text)
}

// mask returns a copy of a tree in which change has replaced each key and scalar that came from a Secret.
func (v view) mask(at Place, tree any, change func(text, origin string) string) any {
	switch tree := tree.(type) {
	case nil:
		return nil
	case map[string]any:
		at = at.In(tree)
		out := make(map[string]any, len(tree))
		for key, value := range tree {
			out[fmt.Sprint(v.mask(at.At(AsKey), key, change))] = v.mask(at.At(key), value, change)
		}
		return out
	case []any:
		out := make([]any, len(tree))
		for i, item := range tree {
			out[i] = v.mask(at, item, change)
		}
		return out
	}
	text := fmt.Sprint(tree)
	if origin, found := v.origin(at, text); found {
		return change(text, origin)
	}
	return tree
}

func label(_, origin string) string { return Label(origin) }

// Tree returns a tree with all that came from a Secret withheld, and the values of any Secret within it.
func (s Scope) Tree(tree any) any {
	s.read(func(v view) { tree = v.mask(Place{}, tree, label) })
	return Redact(tree)
}

// Trace calls found for each key and scalar of a tree that is a Secret's value, or was computed from one.
func (s Scope) Trace(at Place, tree any, found func(text, origin string)) {
	kube.Walk(tree, func(object map[string]any) {
		for _, value := range valuesOf(object) {
			found(value, s.OriginOf(object))
		}
	})
	s.read(func(v view) {
		v.mask(at, tree, func(text, origin string) string {
			found(text, origin)
			return text
		})
	})
}

// OriginOf names a Secret, without giving away a name that itself came from one.
func (s Scope) OriginOf(secret map[string]any) string {
	namespace, name := kube.Text(secret, "metadata", "namespace"), kube.Text(secret, "metadata", "name")
	origin := s.Origin(namespace, name)
	s.read(func(v view) {
		if earlier, found := v.origin(Place{secretKind, ".namespace"}, namespace); found {
			origin = earlier
		}
		if earlier, found := v.origin(Place{secretKind, ".name"}, name); found {
			origin = earlier
		}
	})
	return origin
}
