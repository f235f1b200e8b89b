package kube

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Part is an immutable piece of an object, such as its spec. It is born as a Go value, a JSON
// tree or JSON text, and makes the other forms on first use. Clusters share Parts, so a policy
// is parsed once for the whole fleet. A nil Part is an absent field.
type Part struct {
	value any // pointer to a struct; set only when the Part was born from one

	mu    sync.Mutex
	tree  any
	text  []byte
	size  int
	memos []memo
}

type memo struct{ key, value any }

// Of wraps a value, which nobody may change afterwards.
func Of[T any](value T) *Part { return &Part{value: &value} }

// OfTree wraps decoded JSON, which nobody may change afterwards.
func OfTree(tree any) *Part {
	if tree == nil {
		return nil
	}
	return &Part{tree: tree}
}

// OfText wraps JSON text, which nobody may change afterwards.
func OfText(text []byte) *Part { return &Part{text: text} }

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
		_ = kjson.Unmarshal(p.JSON(), value) // the decoder carries on past a mismatched field
		return value
	})
}

// Memo returns what build made the first time that a T was asked of this Part.
func Memo[T any](p *Part, build func() T) T {
	if p == nil {
		return build()
	}
	key := any((*T)(nil))
	p.mu.Lock()
	for _, m := range p.memos {
		if m.key == key {
			p.mu.Unlock()
			return m.value.(T)
		}
	}
	p.mu.Unlock()
	value := build()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.memos = append(p.memos, memo{key, value})
	return value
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
	edited := OfTree(applyChange(p.Tree(), (&Part{value: before}).Tree(), (&Part{value: &after}).Tree()))
	edited.memos = []memo{{(**T)(nil), &after}}
	return edited
}

// Tree returns the Part as decoded JSON, to be read only.
func (p *Part) Tree() any {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if w, ok := p.value.(*whole); ok && p.tree == nil {
		p.tree = w.Tree()
	}
	if p.tree == nil {
		_ = kjson.Unmarshal(p.encode(), &p.tree) // the text came from an encoder or a decoder
	}
	return p.tree
}

// Map returns Tree if that is a JSON object, and otherwise nil.
func (p *Part) Map() map[string]any { return Map(p.Tree()) }

// JSON returns the Part as text, to be read only.
func (p *Part) JSON() []byte {
	if p == nil {
		return []byte("null")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.encode()
}

func (p *Part) encode() []byte {
	if p.text != nil {
		return p.text
	}
	source := p.value
	if source == nil {
		source = p.tree
	}
	text, err := json.Marshal(source)
	if err != nil {
		panic(fmt.Sprintf("kube: a part holds something that is not JSON: %v", err))
	}
	return text // not kept: most Parts are encoded once, and the text would double their memory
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
	}
	return SameTree(p.Tree(), q.Tree())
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
