package fields

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

func (c *checker) invalid(hint, format string, args ...any) {
	c.add(Issue{Fault: Invalid, Cause: fmt.Sprintf(format, args...), Hint: hint})
}

// value checks a value against what is left of its field's type.
func (c *checker) value(f *Field, wanted string, value any, partial bool) {
	if wanted == typeAny || c.isBlank(value) {
		return
	}
	if !fits(wanted, value) {
		cause := fmt.Sprintf("%s cannot be a YAML %s", c.path.General(), yamlType(value))
		c.add(Issue{Fault: Invalid, Cause: cause, Hint: typeHint(wanted, value), Wanted: schemaType(wanted), Got: schemaTypeOf(value)})
		return
	}
	switch value := value.(type) {
	case []any:
		if f.NonEmpty && wanted == f.Type && len(value) == 0 {
			c.invalid("", "%s needs at least one item", c.path.General())
		}
		for i, item := range value {
			c.under(i, func() { c.value(f, wanted[len(listOf):], item, false) })
		}
	case map[string]any:
		inner, isMap := strings.CutPrefix(wanted, mapOf)
		if !isMap {
			c.object(f, value, partial)
			return
		}
		for _, key := range kube.Keys(value) {
			if value[key] != nil {
				c.under(key, func() { c.value(f, inner, value[key], partial) })
			}
		}
	default:
		c.limits(f, value)
	}
}

func fits(wanted string, value any) bool {
	switch value.(type) {
	case []any:
		return strings.HasPrefix(wanted, listOf)
	case map[string]any:
		return strings.HasPrefix(wanted, mapOf) || wanted == typeObject || wanted == typeOpen
	case string:
		return wanted == typeString || wanted == typeScalar
	case bool:
		return wanted == typeBoolean
	case int64:
		return wanted == typeInteger || wanted == typeNumber || wanted == typeScalar
	case float64:
		return wanted == typeNumber
	}
	return false
}

func yamlType(value any) string {
	switch value.(type) {
	case []any:
		return "list"
	case map[string]any:
		return "map"
	case string:
		return "string"
	case bool:
		return "boolean"
	case nil:
		return "null"
	}
	return "number"
}

func schemaType(wanted string) string {
	switch {
	case strings.HasPrefix(wanted, listOf):
		return "array"
	case fits(wanted, map[string]any{}):
		return typeObject
	case wanted == typeScalar:
		return typeInteger + "," + typeString
	}
	return wanted
}

func schemaTypeOf(value any) string {
	switch value.(type) {
	case []any:
		return "array"
	case map[string]any:
		return typeObject
	case int64:
		return typeInteger
	}
	return yamlType(value)
}

func typeHint(wanted string, value any) string {
	_, isText := value.(string)
	switch {
	case strings.HasPrefix(wanted, listOf):
		return "it is a list"
	case fits(wanted, map[string]any{}):
		return "it is a map: check its indentation"
	case wanted == typeString && (yamlType(value) == "number" || yamlType(value) == "boolean"):
		return "it is a string: put it in quotes"
	case isText:
		return "its type is " + wanted + ", without quotes"
	}
	return "its type is " + wanted
}

func (c *checker) limits(f *Field, value any) {
	size, measure := 0.0, "be"
	text, isText := value.(string)
	switch value := value.(type) {
	case string:
		size, measure = float64(utf8.RuneCountInString(value)), "have a length of"
	case int64:
		size = float64(value)
	case float64:
		size = value
	}
	switch {
	case f.OneOf != nil && !slices.Contains(f.OneOf, fmt.Sprint(value)):
		given := fmt.Sprint(value)
		c.invalid(yamlfile.Suggest(given, f.OneOf), "unknown %s %.100q", f.Name, given)
	case f.Min != nil && size < *f.Min:
		c.invalid("", "%s must %s at least %g", c.path.General(), measure, *f.Min)
	case f.Max != nil && size > *f.Max:
		c.invalid("", "%s must %s at most %g", c.path.General(), measure, *f.Max)
	case f.Pattern != nil && isText && !f.Pattern.MatchString(text):
		c.invalid(f.patternHint(), "%s cannot be %.100q", c.path.General(), text)
	case !slices.Contains(f.Usual, text) && yamlfile.SlipOf(text, f.Usual) != "":
		c.add(Issue{Fault: Lookalike, Cause: fmt.Sprintf("no controller knows the %s %.100q", f.Name, text), Hint: yamlfile.Suggest(text, f.Usual)})
	}
}

func (f *Field) patternHint() string {
	if f.Like != nil {
		return "write it like " + strings.Join(f.Like, ", ")
	}
	return "it must match " + f.Pattern.String()
}
