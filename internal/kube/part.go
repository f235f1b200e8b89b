package kube

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"sync/atomic"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Part is an immutable piece of an object, such as its spec. It is born as a Go value, a JSON
// tree or JSON text, and makes the other forms on first use. Clusters share Parts, so a policy
// is parsed once for the whole fleet. A nil Part is an absent field.
type Part struct {
	// One of these is set.
	value any // pointer to a struct
	tree  any
	text  []byte
	// packed: the text is a tree's, so equal data has equal text.
	packed bool

	size  atomic.Int32
	memos atomic.Pointer[memo]
}

// Of wraps a value, which nobody may change afterwards.
func Of[T any](value T) *Part {
	together := &struct {
		part  Part
		value T
	}{value: value}
	together.part.value = &together.value
	return &together.part
}

// OfTree wraps decoded JSON, which nobody may change afterwards.
func OfTree(tree any) *Part {
	if tree == nil {
		return nil
	}
	return &Part{tree: tree}
}

// OfText wraps JSON text, which nobody may change afterwards.
func OfText(text []byte) *Part { return &Part{text: text} }

// Packed returns a small Part as text, for one that no other cluster shares: a tree takes five times the memory.
// A large one stays a tree, whose branches it is likely to have in common with others.
func (p *Part) Packed() *Part {
	const small = 2 << 10
	if p == nil || p.tree == nil || p.Size() > small {
		return p
	}
	return &Part{text: p.JSON(), packed: true}
}

// As returns the Part as a T, to be read only. Fields of another shape are left zero.
func As[T any](p *Part) *T {
	if p == nil {
		return new(T)
	}
	if value, ok := p.value.(*T); ok {
		return value
	}
	return Memo(p, func() *T {
		value := new(T)
		if p.value != nil && narrow(reflect.ValueOf(value).Elem(), reflect.ValueOf(p.value).Elem()) {
			return value
		}
		_ = kjson.Unmarshal(p.JSON(), value) // the decoder carries on past a mismatched field
		return value
	})
}

// Edit returns the Part with a change made, or the same Part if nothing changed. Fields that T
// does not know survive. change gets a shallow copy: it must replace slices and maps, not edit them.
func Edit[T any](p *Part, change func(*T)) *Part {
	before := As[T](p)
	after := *before
	change(&after)
	if sameValue(reflect.ValueOf(before), reflect.ValueOf(&after)) {
		return p
	}
	if p == nil || p.value == any(before) {
		return &Part{value: &after}
	}
	known := Memo(p, func() knownTree[T] { return knownTree[T]{(&Part{value: before}).makeTree()} })
	edited := OfTree(applyChange(p.passingTree(), known.any, (&Part{value: &after}).makeTree())).Packed()
	Memo(edited, func() *T { return &after })
	return edited
}

// knownTree is as much of a Part's tree as a T holds.
type knownTree[T any] struct{ any }

type madeTree struct{ any }

// Tree returns the Part as decoded JSON, to be read only.
func (p *Part) Tree() any {
	switch {
	case p == nil:
		return nil
	case p.tree != nil:
		return p.tree
	}
	return Memo(p, func() madeTree { return madeTree{p.makeTree()} }).any
}

// Glance is Tree for a caller that looks once. It keeps no tree, which would be most of the Part's memory.
func (p *Part) Glance() any {
	if p == nil || p.tree != nil {
		return p.Tree()
	}
	if made, _ := recall[struct{}, madeTree](p.memos.Load(), struct{}{}); made != nil {
		return made.any
	}
	return p.makeTree()
}

// passingTree does not undo a packing.
func (p *Part) passingTree() any {
	if p.packed {
		return p.Glance()
	}
	return p.Tree()
}

func (p *Part) makeTree() (tree any) {
	if w, ok := p.value.(*whole); ok {
		return w.Tree()
	}
	if p.value != nil {
		return layoutOf(reflect.TypeOf(p.value)).treeOf(reflect.ValueOf(p.value))
	}
	_ = kjson.Unmarshal(p.JSON(), &tree) // the text came from an encoder or a decoder
	return tree
}

// Map returns Tree if that is a JSON object, and otherwise nil.
func (p *Part) Map() map[string]any { return Map(p.Tree()) }

// JSON returns the Part as text, to be read only.
func (p *Part) JSON() []byte {
	if p == nil {
		return []byte("null")
	}
	if p.text != nil {
		return p.text
	}
	// Not kept: most Parts are encoded once, and the text would double their memory.
	if p.value != nil {
		return encode(p.value)
	}
	return encode(p.tree)
}

func encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("kube: a part holds something that is not JSON: %v", err))
	}
	return text
}

// MarshalJSON lets a struct hold a user's arbitrary object as a *Part.
func (p *Part) MarshalJSON() ([]byte, error) { return p.JSON(), nil }

// UnmarshalJSON keeps the text for later.
func (p *Part) UnmarshalJSON(text []byte) error {
	p.text = bytes.Clone(text)
	return nil
}

// Equal reports whether two Parts hold the same data.
func (p *Part) Equal(q *Part) bool {
	switch {
	case p == q:
		return true
	case p == nil || q == nil:
		return false
	case p.value != nil && reflect.TypeOf(p.value) == reflect.TypeOf(q.value):
		if fast, ok := p.value.(interface{ Same(other any) bool }); ok {
			return fast.Same(q.value)
		}
		return sameValue(reflect.ValueOf(p.value), reflect.ValueOf(q.value))
	case p.text != nil && bytes.Equal(p.text, q.text):
		return true
	case (p.packed || p.tree != nil) && (q.packed || q.tree != nil) && p.Size() != q.Size(), p.packed && q.packed:
		return false
	}
	return SameTree(p.passingTree(), q.passingTree())
}

// sameValue is reflect.DeepEqual, except that it compares nested Parts by content.
func sameValue(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.String:
		return a.String() == b.String()
	case reflect.Pointer:
		if a.Pointer() == b.Pointer() || a.IsNil() || b.IsNil() {
			return a.Pointer() == b.Pointer()
		}
		if a.Type() == partType {
			return a.Interface().(*Part).Equal(b.Interface().(*Part))
		}
		return sameValue(a.Elem(), b.Elem())
	case reflect.Struct:
		for i := range a.NumField() {
			if !sameValue(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Slice:
		if a.Len() != b.Len() {
			return false
		}
		for i := 0; i < a.Len() && a.Pointer() != b.Pointer(); i++ {
			if !sameValue(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return true
	case reflect.Map:
		return a.Len() == b.Len() && (a.Len() == 0 || reflect.DeepEqual(a.Interface(), b.Interface()))
	default:
		return a.Equal(b)
	}
}

var partType = reflect.TypeFor[*Part]()

// Typed reports whether the Part was born from a T, and so holds nothing that T does not.
func Typed[T any](p *Part) bool {
	if p == nil {
		return false
	}
	_, typed := p.value.(*T)
	return typed
}
