package expect

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// retype gives times and rates their declared type back: JSON makes an integer of 900.0, and CEL
// would then refuse to multiply it by 1.1 in some runs and not in others.
func retype(value any, t reflect.Type) any {
	switch value := value.(type) {
	case int64:
		if t.Kind() == reflect.Float64 {
			return float64(value)
		}
	case []any:
		for i := range value {
			value[i] = retype(value[i], t.Elem())
		}
	case map[string]any:
		for key := range value {
			field, _ := member(t, key)
			value[key] = retype(value[key], field)
		}
	}
	return value
}

func member(t reflect.Type, name string) (reflect.Type, error) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Map {
		return t.Elem(), nil
	}
	fields := fieldsOf(t)
	if field := fields[name]; field != nil {
		return field, nil
	}
	return nil, fmt.Errorf("result.json has no field %q there (%s)", name, yamlfile.Suggest(name, kube.Keys(fields)))
}

var fieldsByType sync.Map

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if fields, known := fieldsByType.Load(t); known {
		return fields.(map[string]reflect.Type)
	}
	fields := map[string]reflect.Type{}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		name, _, _ := strings.Cut(t.Field(i).Tag.Get("json"), ",")
		fields[name] = t.Field(i).Type
	}
	fieldsByType.Store(t, fields)
	return fields
}
