package yamlfile

import (
	"math"
	"strings"

	"go.yaml.in/yaml/v3"
)

const nullTag, textTag = "!!null", "!!str"

// Node is a value and where it was written. Its read methods accept nil.
type Node struct {
	Position
	Kind   yaml.Kind
	Value  string // a scalar, as typed
	Items  []*Node
	Fields []Field

	tag   string
	plain bool
}

// Field is one entry of a map.
type Field struct {
	Key   string
	At    Position
	Value *Node
}

// NewMap returns an empty map.
func NewMap(at Position) *Node { return &Node{Position: at, Kind: yaml.MappingNode} }

// NewList returns a list.
func NewList(at Position, items ...*Node) *Node {
	return &Node{Position: at, Kind: yaml.SequenceNode, Items: items}
}

// NewText returns a string.
func NewText(at Position, text string) *Node {
	return &Node{Position: at, Kind: yaml.ScalarNode, Value: text, tag: textTag}
}

// IsMap reports whether the node is a map.
func (n *Node) IsMap() bool { return n != nil && n.Kind == yaml.MappingNode }

// IsList reports whether the node is a list.
func (n *Node) IsList() bool { return n != nil && n.Kind == yaml.SequenceNode }

// IsScalar reports whether the node is a single value, null included.
func (n *Node) IsScalar() bool { return n != nil && n.Kind == yaml.ScalarNode }

// IsNull reports whether the node is absent or null.
func (n *Node) IsNull() bool { return n == nil || n.tag == nullTag }

// Get returns the value under the keys, or nil.
func (n *Node) Get(keys ...string) *Node {
	if n == nil || len(keys) == 0 {
		return n
	}
	for _, field := range n.Fields {
		if field.Key == keys[0] {
			return field.Value.Get(keys[1:]...)
		}
	}
	return nil
}

// Text returns the scalar under the keys as it was typed, or "".
func (n *Node) Text(keys ...string) string {
	if n = n.Get(keys...); n.IsNull() {
		return ""
	}
	return n.Value
}

// List returns the items of the list under the keys.
func (n *Node) List(keys ...string) []*Node {
	if n = n.Get(keys...); n == nil {
		return nil
	}
	return n.Items
}

// Set puts a value into a map.
func (n *Node) Set(key string, value *Node) {
	for i := range n.Fields {
		if n.Fields[i].Key == key {
			n.Fields[i].Value = value
			return
		}
	}
	n.Fields = append(n.Fields, Field{key, value.Position, value})
}

// KeepAsTyped makes text of a scalar, or of a map's or list's scalars, so that 4.20 stays "4.20".
func (n *Node) KeepAsTyped() {
	if n == nil {
		return
	}
	if n.IsScalar() {
		n.Value, n.tag, n.plain = n.Text(), textTag, false
	}
	for _, item := range n.Items {
		item.KeepAsTyped()
	}
	for _, field := range n.Fields {
		field.Value.KeepAsTyped()
	}
}

// Tree returns the node as decoded JSON, reading scalars as kubectl does: a bare yes is true.
func (n *Node) Tree() any { return n.tree(true) }

// StrictTree is Tree for text that controllers parse, where only true and false are booleans.
func (n *Node) StrictTree() any { return n.tree(false) }

func (n *Node) tree(oldBooleans bool) any {
	switch {
	case n.IsNull():
		return nil
	case n.IsMap():
		tree := make(map[string]any, len(n.Fields))
		for _, field := range n.Fields {
			tree[field.Key] = field.Value.tree(oldBooleans)
		}
		return tree
	case n.IsList():
		tree := make([]any, len(n.Items))
		for i, item := range n.Items {
			tree[i] = item.tree(oldBooleans)
		}
		return tree
	case n.tag == "!!int" || n.tag == "!!float" || n.tag == "!!bool":
		return n.scalar()
	case oldBooleans && n.plain:
		switch strings.ToLower(n.Value) {
		case "yes", "on":
			return true
		case "no", "off":
			return false
		}
	}
	return n.Value
}

func (n *Node) scalar() any {
	var value any
	_ = (&yaml.Node{Kind: yaml.ScalarNode, Tag: n.tag, Value: n.Value}).Decode(&value) // what does not decode stays text
	switch value := value.(type) {
	case bool:
		return value
	case int:
		return int64(value)
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return int64(value)
		}
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			return value
		}
	}
	return n.Value
}

// Marshal writes decoded JSON as YAML with sorted keys and an indent of two.
func Marshal(tree any) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(tree) // decoded JSON always encodes
	_ = encoder.Close()
	return out.String()
}
