package fields

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

var metadataFields = sync.OnceValue(func() []*Field { return fieldsOfType(reflect.TypeFor[metav1.ObjectMeta]()) })

// builtinFields returns the fields of one of Kubernetes' own kinds, or nil for any other.
func builtinFields(apiVersion, name string) []*Field {
	object, err := scheme.Scheme.New(schema.FromAPIVersionAndKind(apiVersion, name))
	if err != nil {
		return nil
	}
	return fieldsOfType(reflect.TypeOf(object).Elem())
}

// described holds the fields of each struct type. They have no marks: such a kind has one as a whole.
var described sync.Map

// fieldsOfType describes a struct that lies within the given ones.
func fieldsOfType(t reflect.Type, within ...reflect.Type) []*Field {
	if known, found := described.Load(t); found {
		return known.([]*Field)
	}
	within = append(slices.Clip(within), t)
	var fields []*Field
	for member := range t.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		switch {
		case name == "" && member.Anonymous:
			fields = append(fields, fieldsOfType(member.Type, within...)...)
		case name != "" && name != "-":
			f := &Field{Name: name}
			f.Type, f.Fields = typeOf(member.Type, within...)
			fields = append(fields, f)
		}
	}
	described.Store(t, fields)
	return fields
}

// typeOf takes a type that holds itself, as a CRD's schema does, for anything at the second level.
func typeOf(t reflect.Type, within ...reflect.Type) (string, []*Field) {
	if slices.Contains(within, t) || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return typeAny, nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeOf(t.Elem(), within...)
	case reflect.Struct:
		return typeObject, fieldsOfType(t, within...)
	case reflect.Map:
		inner, fields := typeOf(t.Elem(), within...)
		return mapOf + inner, fields
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return typeString, nil
		}
		inner, fields := typeOf(t.Elem(), within...)
		return listOf + inner, fields
	case reflect.String:
		return typeString, nil
	case reflect.Bool:
		return typeBoolean, nil
	case reflect.Int32, reflect.Int64:
		return typeInteger, nil
	default:
		return typeAny, nil
	}
}
