package expect

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"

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

// typeOf follows an expression through the result's types. It returns nil where it cannot tell.
func typeOf(e ast.Expr, scope map[string]reflect.Type) (reflect.Type, error) {
	switch e.Kind() {
	case ast.IdentKind:
		t, known := scope[e.AsIdent()]
		if !known && !slices.Contains([]string{"int", "double", "string", "bool", "list", "map"}, e.AsIdent()) {
			return nil, fmt.Errorf("result.json has no %q (%s)", e.AsIdent(), yamlfile.Suggest(e.AsIdent(), kube.Keys(scope)))
		}
		return t, nil
	case ast.SelectKind:
		t, err := typeOf(e.AsSelect().Operand(), scope)
		if t == nil || err != nil {
			return nil, err
		}
		if t, err = member(t, e.AsSelect().FieldName()); e.AsSelect().IsTestOnly() {
			t = nil
		}
		return t, err
	case ast.CallKind:
		return typeOfCall(e.AsCall(), scope)
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		t, err := typeOf(loop.IterRange(), scope)
		if err != nil {
			return nil, err
		}
		inner := kube.Union(scope, map[string]reflect.Type{loop.AccuVar(): nil, loop.IterVar(): nil})
		if t != nil && t.Kind() == reflect.Slice {
			inner[loop.IterVar()] = t.Elem()
		}
		_, err = typeOf(loop.LoopStep(), inner)
		return nil, err
	default:
		return nil, nil
	}
}

func typeOfCall(call ast.CallExpr, scope map[string]reflect.Type) (reflect.Type, error) {
	operands := call.Args()
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	var element reflect.Type
	for i, operand := range operands {
		t, err := typeOf(operand, scope)
		if err != nil {
			return nil, err
		}
		if i == 0 && t != nil && call.FunctionName() == operators.Index && (t.Kind() == reflect.Slice || t.Kind() == reflect.Map) {
			element = t.Elem()
		}
	}
	return element, nil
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
