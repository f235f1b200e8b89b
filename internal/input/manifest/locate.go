package manifest

import (
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Written returns the object's tree with the keys of its metadata that reading it dropped.
func (m Manifest) Written() map[string]any {
	tree := m.Tree()
	tree["metadata"] = kube.Union(kube.Map(m.Source.Get("metadata").Tree()), kube.Map(tree["metadata"]))
	return tree
}

// Locate returns where a field was written or, failing that, the nearest place above it.
// Each step of the path is a key or a list's index.
func (m Manifest) Locate(path ...any) yamlfile.Position {
	if m.Source != nil {
		return m.Source.Locate(path...)
	}
	// A generator keeps only the entry that brought each object that it wrapped.
	at, tree := m.At, any(m.Tree())
	for _, step := range path {
		tree = below(tree, step)
		inner, wrapped := m.Inner[RefOf(tree)]
		if step == "objectDefinition" && wrapped {
			at = inner
		}
	}
	return at
}

func below(tree, step any) any {
	switch step := step.(type) {
	case string:
		return kube.At(tree, step)
	case int:
		if items := kube.List(tree); step < len(items) {
			return items[step]
		}
	}
	return nil
}
