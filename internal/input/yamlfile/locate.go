package yamlfile

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// Locate returns where the last of a path's steps that exists was written. Each is a key or a list's index.
func (n *Node) Locate(path ...any) Position {
	at := n.Position
	for _, step := range path {
		field := slices.IndexFunc(n.Fields, func(f Field) bool { return step == f.Key })
		index, isIndex := step.(int)
		switch {
		case field >= 0:
			at, n = n.Fields[field].At, n.Fields[field].Value
		case isIndex && index < len(n.Items):
			at, n = n.Items[index].Position, n.Items[index]
		default:
			return at
		}
	}
	return at
}

// Each visits the node and all beneath it, in the order of writing, each with the key that it or its list is under.
func (n *Node) Each(visit func(key string, n *Node)) { n.each("", visit) }

func (n *Node) each(key string, visit func(string, *Node)) {
	if n == nil {
		return
	}
	visit(key, n)
	for _, item := range n.Items {
		item.each(key, visit)
	}
	for _, field := range n.Fields {
		field.Value.each(field.Key, visit)
	}
}

// NodeOf returns decoded JSON as a node that was all written in one place.
func NodeOf(at Position, tree map[string]any) *Node {
	var raw yaml.Node
	_ = raw.Encode(tree) // decoded JSON always encodes
	n := (&builder{}).build(&raw, 0, false)
	n.Each(func(_ string, n *Node) {
		n.Position = at
		for i := range n.Fields {
			n.Fields[i].At = at
		}
	})
	return n
}
