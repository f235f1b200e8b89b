package yamlfile

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strings"
)

// Enum is a string type with a fixed set of values, which users may write in any letter case.
type Enum interface{ Values() []string }

// Shorthand is a struct type that users may also write as one scalar.
type Shorthand interface{ SetShorthand(text string) error }

// Decode fills a struct by its json tags and notes every unknown field and wrong type, where a
// library's decoder would stop at the first and not know its line. A field of type Position gets
// the place of its struct; one of type *Node gets the node.
func Decode(n *Node, into any, problems *Problems) {
	decoder{problems: problems}.value(n, reflect.ValueOf(into).Elem(), "")
}

// DecodeExactly is Decode for a format whose real reader takes no single value for a list, and no quoted truth.
func DecodeExactly(n *Node, into any, problems *Problems) {
	decoder{problems: problems, exact: true}.value(n, reflect.ValueOf(into).Elem(), "")
}

type decoder struct {
	problems *Problems
	exact    bool
}

func (d decoder) wrong(n *Node, path, cause, hint string) {
	if path != "" {
		cause = path + ": " + cause
	}
	d.problems.Add(n.Position, cause, hint)
}

func (d decoder) value(n *Node, v reflect.Value, path string) {
	switch target := v.Addr().Interface().(type) {
	case **Node:
		*target = n
		return
	case *map[string]any:
		if *target, _ = n.Tree().(map[string]any); *target == nil && !n.IsNull() {
			d.wrong(n, path, "want a map, got "+n.describe(), "")
		}
		return
	case encoding.TextUnmarshaler:
		if d.want(n, n.IsScalar(), path, "a single value") && !n.IsNull() {
			d.check(n, path, target.UnmarshalText([]byte(n.Value)))
		}
		return
	case Shorthand:
		if n.IsScalar() && !n.IsNull() {
			d.fields(n, v, path) // a scalar has none, but this notes its position
			d.check(n, path, target.SetShorthand(n.Value))
			return
		}
	}
	if !n.IsNull() {
		d.byKind(n, v, path)
	}
}

func (d decoder) check(n *Node, path string, err error) {
	if err != nil {
		d.wrong(n, path, err.Error(), "")
	}
}

func (d decoder) want(n *Node, ok bool, path, what string) bool {
	if !ok {
		d.wrong(n, path, "want "+what+", got "+n.describe(), "")
	}
	return ok
}

func (d decoder) byKind(n *Node, v reflect.Value, path string) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(n, v.Elem(), path)
	case reflect.Struct:
		if d.want(n, n.IsMap(), path, "a map") {
			d.fields(n, v, path)
		}
	case reflect.Map:
		if d.want(n, n.IsMap(), path, "a map") {
			d.entries(n, v, path)
		}
	case reflect.Slice:
		items := n.Items
		if _, short := reflect.New(v.Type().Elem()).Interface().(Shorthand); n.IsScalar() && !d.exact && (short || v.Type().Elem().Kind() == reflect.String) {
			items = []*Node{n}
		} else if !d.want(n, n.IsList(), path, "a list") {
			return
		}
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		for i, item := range items {
			if itemPath := fmt.Sprintf("%s[%d]", path, i); d.want(item, !item.IsNull(), itemPath, "a value") {
				d.value(item, v.Index(i), itemPath)
			}
		}
	default:
		d.scalar(n, v, path)
	}
}

func (d decoder) scalar(n *Node, v reflect.Value, path string) {
	if v.Kind() == reflect.String {
		if d.want(n, n.IsScalar(), path, "text") {
			v.SetString(d.spelling(n, v, path))
		}
		return
	}
	value := n.Tree()
	if _, quoted := value.(string); quoted && !d.exact { // "270" is as good as 270
		if documents, err := Parse("", []byte(n.Value)); err == nil && len(documents) == 1 {
			value = documents[0].Tree()
		}
	}
	whole, isWhole := value.(int64)
	fraction, isFraction := value.(float64)
	truth, isTruth := value.(bool)
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(d.want(n, isTruth, path, "true or false") && truth)
	case v.CanFloat():
		d.want(n, isWhole || isFraction, path, "a number")
		v.SetFloat(fraction + float64(whole))
	case d.want(n, isWhole && (v.Kind() == reflect.Int64 || max(whole, -whole) <= math.MaxInt32), path, "a whole number"):
		v.SetInt(whole)
	}
}

func (d decoder) spelling(n *Node, v reflect.Value, path string) string {
	enum, ok := v.Interface().(Enum)
	if !ok {
		return n.Value
	}
	for _, value := range enum.Values() {
		if strings.EqualFold(value, strings.TrimSpace(n.Value)) {
			return value
		}
	}
	d.wrong(n, path, fmt.Sprintf("unknown value %q", n.Value), Suggest(n.Value, enum.Values()))
	return ""
}

func (d decoder) entries(n *Node, v reflect.Value, path string) {
	v.Set(reflect.MakeMap(v.Type()))
	for _, field := range n.Fields {
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		d.scalar(NewText(field.At, field.Key), key, path)
		d.value(field.Value, value, path+"."+field.Key)
		v.SetMapIndex(key, value)
	}
}

func (d decoder) fields(n *Node, v reflect.Value, path string) {
	byName := map[string]reflect.Value{}
	var names []string
	for _, field := range reflect.VisibleFields(v.Type()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Type == reflect.TypeFor[Position]() {
			v.FieldByIndex(field.Index).Set(reflect.ValueOf(n.Position))
		} else if name != "" && name != "-" {
			byName[name], names = v.FieldByIndex(field.Index), append(names, name)
		}
	}
	for _, field := range n.Fields {
		if target, known := byName[field.Key]; known {
			d.value(field.Value, target, strings.TrimPrefix(path+"."+field.Key, "."))
		} else {
			d.wrong(&Node{Position: field.At}, path, fmt.Sprintf("unknown field %q", field.Key), Suggest(field.Key, names))
		}
	}
}

func (n *Node) describe() string {
	switch {
	case n.IsMap():
		return "a map"
	case n.IsList():
		return "a list"
	case n.IsNull():
		return "nothing"
	}
	return fmt.Sprintf("%.60q", n.Value)
}
