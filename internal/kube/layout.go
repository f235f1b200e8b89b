package kube

import (
	"bytes"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// layout is how a Go type lies in JSON. With it a status becomes a tree, or another view, without the text in between,
// which would be a tenth of a run. Whatever is unusual goes by way of the text after all.
type layout struct {
	// usual: the type's kind and its members tell all.
	usual   bool
	members []member
	// inner is of what a pointer, a slice or a map holds.
	inner *layout
}

type member struct {
	name                string
	omitEmpty, omitZero bool
	*layout
}

var layouts sync.Map

func layoutOf(t reflect.Type) *layout {
	known, is := layouts.Load(t)
	if !is {
		known, _ = layouts.LoadOrStore(t, newLayout(t, map[reflect.Type]*layout{}))
	}
	return known.(*layout)
}

// newLayout takes the layouts that are being made, because a type may hold itself.
func newLayout(t reflect.Type, begun map[reflect.Type]*layout) *layout {
	if l := begun[t]; l != nil {
		return l
	}
	l := &layout{usual: !has[json.Marshaler](t) && !has[json.Unmarshaler](t) && !has[encoding.TextMarshaler](t)}
	begun[t] = l
	switch t.Kind() {
	case reflect.String, reflect.Bool, reflect.Int, reflect.Int32, reflect.Int64:
	case reflect.Pointer:
		l.inner = newLayout(t.Elem(), begun)
	case reflect.Slice:
		l.inner = newLayout(t.Elem(), begun)
		l.usual = l.usual && t.Elem().Kind() != reflect.Uint8
	case reflect.Map:
		l.inner = newLayout(t.Elem(), begun)
		l.usual = l.usual && t.Key() == reflect.TypeFor[string]()
	case reflect.Struct:
		for field := range t.Fields() {
			name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
			m := member{name, option == "omitempty", option == "omitzero", newLayout(field.Type, begun)}
			plainOption := option == "" || m.omitEmpty || m.omitZero && !has[interface{ IsZero() bool }](field.Type)
			l.usual = l.usual && field.IsExported() && name != "" && name != "-" && plainOption
			l.members = append(l.members, m)
		}
	default:
		l.usual = false
	}
	return l
}

func has[Methods any](t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[Methods]()) || reflect.PointerTo(t).Implements(reflect.TypeFor[Methods]())
}

// treeOf returns what decoding the value's JSON would.
func (l *layout) treeOf(v reflect.Value) any {
	switch kind := v.Kind(); {
	case l.inner != nil && (l.usual || kind == reflect.Pointer) && v.IsNil():
		return nil
	case v.Type() == partType:
		return v.Interface().(*Part).Tree()
	case !l.usual, kind == reflect.String && !utf8.ValidString(v.String()):
		return treeByText(v)
	case kind == reflect.String:
		return v.String()
	case kind == reflect.Bool:
		return v.Bool()
	case kind == reflect.Pointer:
		return l.inner.treeOf(v.Elem())
	case kind == reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = l.inner.treeOf(v.Index(i))
		}
		return items
	case kind == reflect.Map:
		entries := make(map[string]any, v.Len())
		for key, value := range v.Seq2() {
			entries[key.String()] = l.inner.treeOf(value)
		}
		return entries
	case kind == reflect.Struct:
		fields := map[string]any{}
		for i, m := range l.members {
			if field := v.Field(i); !m.omits(field) {
				fields[m.name] = m.treeOf(field)
			}
		}
		return fields
	}
	return v.Int()
}

func (m member) omits(v reflect.Value) bool {
	switch kind := v.Kind(); {
	case m.omitZero:
		return v.IsZero()
	case !m.omitEmpty || kind == reflect.Struct:
		return false
	case kind == reflect.Slice || kind == reflect.Map || kind == reflect.Array:
		return v.Len() == 0
	}
	return v.IsZero()
}

func treeByText(v reflect.Value) (tree any) {
	if v.CanAddr() {
		v = v.Addr()
	}
	text := encode(v.Interface())
	if len(text) > 1 && text[0] == '"' && !bytes.ContainsRune(text, '\\') { // nearly always a time
		return string(text[1 : len(text)-1])
	}
	_ = kjson.Unmarshal(text, &tree) // it has just been encoded
	return tree
}

// narrow fills a view with the fields that a value of another type has under the same names.
// It reports false, and fills nothing, unless those are of the same types.
func narrow(view, value reflect.Value) bool {
	to, from := layoutOf(view.Type()), layoutOf(value.Type())
	if !to.usual || !from.usual || to.members == nil || from.members == nil {
		return false
	}
	for i, wanted := range to.members {
		at := slices.IndexFunc(from.members, func(m member) bool { return m.name == wanted.name })
		switch {
		case at < 0:
		case view.Field(i).Type() == value.Field(at).Type():
			view.Field(i).Set(value.Field(at))
		default:
			view.SetZero()
			return false
		}
	}
	return true
}
