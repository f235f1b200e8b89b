// Package musthave is how config-policy-controller compares a wanted value with a live one, and merges
// the two. ConfigurationPolicy and OperatorPolicy share it.
package musthave

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/snosim/snosim/internal/kube"
)

// Comparer applies the controller's rules: it merges the live value into the wanted one, and asks whether
// the result is equivalent to the live value. Neither tree is ever changed.
type Comparer struct {
	// Nameless is set for a template that names no object, where an empty map equals an absent one.
	Nameless bool
	// Assumed is set once a match has relied on a zero value equalling an absent field.
	Assumed bool
	// Kept is set once a list was extended beside entries that the policy does not ask for.
	Kept bool
}

// Covers reports whether musthave is met.
func (c *Comparer) Covers(wanted, live any, inList bool) bool {
	merged, changed := c.Merge(wanted, live)
	return !changed || c.Equivalent(merged, live, inList)
}

// Equivalent reports whether mustonlyhave is met.
func (c *Comparer) Equivalent(wanted, live any, inList bool) bool {
	switch want := wanted.(type) {
	case map[string]any:
		have := kube.Map(live)
		if have == nil {
			return false
		}
		return c.sameFields(want, have, inList)
	case []any:
		have, isList := live.([]any)
		if !isList {
			return live == nil && len(want) == 0
		}
		// A list that is no field of a map is compared the other way round, so its items may lack zero values.
		return c.sameItems(have, want)
	}
	if c.Nameless && (wanted == nil) != (live == nil) {
		return isZero(wanted) && isZero(live)
	}
	return sameText(wanted, live)
}

// sameFields counts the keys, and does not compare their names: a zero value can stand in for a field that is not wanted.
func (c *Comparer) sameFields(wanted, live map[string]any, inList bool) bool {
	if len(wanted) < len(live) {
		return false
	}
	for key, value := range wanted {
		if !c.sameField(value, live[key], inList) {
			return false
		}
	}
	return true
}

// field is compare, which is Covers or Equivalent, for the values of one key of a map.
func (c *Comparer) field(wanted, live any, inList bool, compare func(wanted, live any, inList bool) bool) bool {
	return compare(map[string]any{"": wanted}, map[string]any{"": live}, inList)
}

// sameField compares the values of one key of a map, where quantities and zero values are special.
func (c *Comparer) sameField(wanted, live any, inList bool) bool {
	switch want := wanted.(type) {
	case string:
		return live != nil && (live == wanted || sameString(want, live))
	case map[string]any:
		if kube.Map(live) == nil {
			return len(want) == 0 && (inList || c.Nameless)
		}
		return c.sameFields(want, kube.Map(live), inList)
	case []any:
		have, isList := live.([]any)
		if !isList {
			return len(want) == 0
		}
		return c.sameItems(want, have)
	}
	if live == nil && wanted != nil {
		c.Assumed = true
		return isZero(wanted)
	}
	return sameText(wanted, live)
}

// sameItems sorts both lists by their printed form, and compares them item by item.
// An item that is itself a list must print alike, so there the order counts.
func (c *Comparer) sameItems(wanted, live []any) bool {
	if len(wanted) != len(live) {
		return false
	}
	if samePermutation(wanted, live) { // spares the usual case the printing
		return true
	}
	wanted, live = inPrintedOrder(wanted), inPrintedOrder(live)
	for i, item := range live {
		want, have := kube.Map(wanted[i]), kube.Map(item)
		if have == nil && !sameText(wanted[i], item) {
			return false
		}
		if have != nil && (want == nil || !c.sameFields(want, have, true)) {
			return false
		}
	}
	return true
}

func samePermutation(a, b []any) bool {
	left := slices.Clone(b)
	for _, item := range a {
		i := slices.IndexFunc(left, func(other any) bool { return kube.SameTree(item, other) })
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return true
}

func inPrintedOrder(items []any) []any {
	if len(items) < 2 {
		return items
	}
	type entry struct {
		text string
		item any
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{printed(item), item}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.text, b.text) })
	sorted := make([]any, len(items))
	for i, e := range entries {
		sorted[i] = e.item
	}
	return sorted
}

// printed is a value as Go prints it, with every list in it sorted.
func printed(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return value
	case map[string]any:
		for _, key := range kube.Keys(value) {
			parts = append(parts, key+":"+printed(value[key]))
		}
		return "map[" + strings.Join(parts, " ") + "]"
	case []any:
		for _, item := range value {
			parts = append(parts, printed(item))
		}
		slices.Sort(parts)
		return "[" + strings.Join(parts, " ") + "]"
	}
	return fmt.Sprint(value)
}

func isZero(value any) bool {
	switch value := value.(type) {
	case nil:
		return true
	case map[string]any:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return reflect.ValueOf(value).IsZero()
}

func sameString(wanted string, live any) bool {
	quantity, err := resource.ParseQuantity(wanted)
	if err != nil {
		return sameText(wanted, live)
	}
	text, isText := live.(string)
	have, err := resource.ParseQuantity(text)
	return isText && err == nil && have.Equal(quantity)
}

// sameText compares values by their printed form.
func sameText(a, b any) bool {
	if text, ok := a.(string); ok {
		if other, ok := b.(string); ok {
			return text == other
		}
	}
	return kube.SameTree(a, b) || fmt.Sprint(a) == fmt.Sprint(b)
}
