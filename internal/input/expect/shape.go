package expect

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// shape is what can be told of an expression's value before a run. The zero shape tells nothing.
type shape struct {
	// t is its type, if it is a part of the result.
	t reflect.Type
	// words are all that it can be, if it is a class or the like.
	words *vocabulary
	// texts are the constants that it may be.
	texts []string
	// items are what a list holds, or a map's keys. values are what a map holds.
	items, values *shape
}

func shapeOfType(t reflect.Type) shape {
	switch t.Kind() {
	case reflect.Slice:
		return shape{t: t, items: new(shapeOfType(t.Elem()))}
	case reflect.Map:
		return shape{t: t, values: new(shapeOfType(t.Elem()))}
	default:
		return shape{t: t}
	}
}

// item returns what a loop over the value, or `in`, meets.
func (s shape) item() shape { return *cmp.Or(s.items, &shape{}) }

func (s shape) field(name string) (shape, error) {
	if s.values != nil {
		return *s.values, nil
	}
	if s.t == nil {
		return shape{}, nil
	}
	t, err := member(s.t, name)
	if err != nil {
		return shape{}, err
	}
	field := shapeOfType(t)
	field.words = vocabularies[fieldID{s.t, name}]
	return field, nil
}

// either returns the shape of a value that is one or the other.
func either(a, b shape) shape {
	joined := shape{items: eitherOf(a.items, b.items), values: eitherOf(a.values, b.values)}
	if a.t == b.t {
		joined.t = a.t
	}
	switch {
	case a.words == b.words:
		joined.words, joined.texts = a.words, slices.Concat(a.texts, b.texts)
	case a.words != nil && b.words != nil:
		joined.words = a.words.with(b.words.all)
	case a.words != nil && b.texts != nil:
		joined.words = a.words.with(b.texts)
	case b.words != nil && a.texts != nil:
		joined.words = b.words.with(a.texts)
	}
	return joined
}

func eitherOf(a, b *shape) *shape {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(either(*a, *b))
}

// scope holds the variables.
type scope map[string]shape

func rootScope() scope {
	variables := scope{}
	for name := range fieldsOf(root) {
		variables[name], _ = shapeOfType(root).field(name) // it is one of its fields
	}
	return variables
}

// shapeOf follows an expression through the result's types, and refuses names and words that do not exist.
func (sc scope) shapeOf(e ast.Expr) (shape, error) {
	switch e.Kind() {
	case ast.LiteralKind:
		if text, isText := e.AsLiteral().(types.String); isText {
			return shape{texts: []string{string(text)}}, nil
		}
	case ast.IdentKind:
		return sc.variable(e.AsIdent())
	case ast.SelectKind:
		return sc.selection(e.AsSelect())
	case ast.ListKind:
		items, err := sc.anyOf(e.AsList().Elements())
		return shape{items: items}, err
	case ast.MapKind:
		return sc.mapping(e.AsMap())
	case ast.CallKind:
		return sc.call(e.AsCall())
	case ast.ComprehensionKind:
		return sc.loop(e.AsComprehension())
	}
	return shape{}, nil
}

var typeNames = []string{"int", "double", "string", "bool", "list", "map"}

func (sc scope) variable(name string) (shape, error) {
	variable, known := sc[name]
	if !known && !slices.Contains(typeNames, name) {
		return shape{}, fmt.Errorf("result.json has no %q (%s)", name, yamlfile.Suggest(name, kube.Keys(sc)))
	}
	return variable, nil
}

func (sc scope) selection(e ast.SelectExpr) (shape, error) {
	operand, err := sc.shapeOf(e.Operand())
	if err != nil {
		return shape{}, err
	}
	field, err := operand.field(e.FieldName())
	if e.IsTestOnly() {
		return shape{}, err
	}
	return field, err
}

// anyOf returns the shape of a value that is one of the expressions, or nil if there are none.
func (sc scope) anyOf(expressions []ast.Expr) (joined *shape, err error) {
	for _, e := range expressions {
		one, err := sc.shapeOf(e)
		if err != nil {
			return nil, err
		}
		joined = eitherOf(joined, &one)
	}
	return joined, nil
}

func (sc scope) mapping(e ast.MapExpr) (shape, error) {
	var keys, values []ast.Expr
	for _, entry := range e.Entries() {
		keys = append(keys, entry.AsMapEntry().Key())
		values = append(values, entry.AsMapEntry().Value())
	}
	keyShape, keyErr := sc.anyOf(keys)
	valueShape, valueErr := sc.anyOf(values)
	return shape{items: keyShape, values: valueShape}, cmp.Or(keyErr, valueErr)
}

// loop follows a macro. The step of filter and map adds to a list, so its shape is that of their result.
func (sc scope) loop(e ast.ComprehensionExpr) (shape, error) {
	over, err := sc.shapeOf(e.IterRange())
	if err != nil {
		return shape{}, err
	}
	inner := scope(kube.Union(sc, scope{e.AccuVar(): {}, e.IterVar(): over.item()}))
	step, err := inner.shapeOf(e.LoopStep())
	return shape{items: step.items}, err
}
