package configpolicy

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/snosim/snosim/internal/kube"
)

// comparer applies the merge rules. Neither the wanted nor the live tree is ever changed.
type comparer struct {
	// nameless is set for a template that names no object, where an empty map equals an absent one.
	nameless bool
	// assumed is set once a match has relied on a zero value equalling an absent field.
	assumed bool
	// kept is set once a list was extended beside entries that the policy does not ask for.
	kept bool
}

// merge returns what musthave would write: the wanted value, plus what only the live one has.
func (c *comparer) merge(wanted, live any) any {
	switch want := wanted.(type) {
	case nil:
		if m := kube.Map(live); m != nil {
			return m
		}
	case map[string]any:
		if have := kube.Map(live); have != nil {
			merged := maps.Clone(have)
			for key, value := range want {
				merged[key] = c.merge(value, have[key])
			}
			return merged
		}
	case []any:
		if have := kube.List(live); len(have) > 0 {
			return c.mergeLists(want, have)
		}
	}
	return wanted
}

// mergeLists lets each live item claim the first wanted item that fits it or shares its name.
func (c *comparer) mergeLists(wanted, live []any) []any {
	merged, claimed := slices.Clone(wanted), make([]bool, len(wanted))
	for _, have := range live {
		i := 0
		for ; i < len(wanted); i++ {
			if !claimed[i] && (sameName(wanted[i], have) || c.covers(wanted[i], have, true)) {
				break
			}
		}
		if i == len(wanted) {
			merged = append(merged, have)
		} else {
			merged[i], claimed[i] = c.merge(wanted[i], have), true
		}
	}
	c.kept = c.kept || len(merged) > len(wanted) && slices.Contains(claimed, false)
	return merged
}

func sameName(a, b any) bool {
	name := kube.Text(a, "name")
	return name != "" && name == kube.Text(b, "name")
}

// covers reports whether musthave is met: whether merge(wanted, live) is equivalent to live.
// It makes no copies, because nearly every evaluation ends here.
func (c *comparer) covers(wanted, live any, inList bool) bool {
	switch want := wanted.(type) {
	case nil:
		return live == nil || kube.Map(live) != nil
	case map[string]any:
		have := kube.Map(live)
		if have == nil {
			return live == nil && len(want) == 0 && (inList || c.nameless)
		}
		for key, value := range want {
			if !c.field(value, have[key], inList, c.covers) {
				return false
			}
		}
		return true
	case []any:
		return c.coversList(want, live)
	}
	return sameText(wanted, live)
}

func (c *comparer) coversList(wanted []any, live any) bool {
	claimed, count := make([]bool, len(wanted)), 0
	for _, have := range kube.List(live) {
		for i, want := range wanted {
			if claimed[i] {
				continue
			}
			if c.pairs(want, have, c.covers) {
				claimed[i], count = true, count+1
				break
			}
			if sameName(want, have) {
				return false
			}
		}
	}
	return count == len(wanted)
}

// pairs compares two list items. What it assumed counts only if they fit: how far a failed
// comparison came depends on the order of a map.
func (c *comparer) pairs(wanted, live any, compare func(wanted, live any, inList bool) bool) bool {
	before := c.assumed
	fits := compare(wanted, live, true)
	if !fits {
		c.assumed = before
	}
	return fits
}

// equivalent reports whether mustonlyhave is met. The order of a list never matters.
func (c *comparer) equivalent(wanted, live any, inList bool) bool {
	switch want := wanted.(type) {
	case map[string]any:
		have := kube.Map(live)
		for key := range have {
			if _, ok := want[key]; !ok {
				return false
			}
		}
		for key, value := range want {
			if !c.field(value, have[key], inList, c.equivalent) {
				return false
			}
		}
		return have != nil || live == nil && len(want) == 0 && (inList || c.nameless)
	case []any:
		left := slices.Clone(kube.List(live))
		for _, item := range want {
			i := slices.IndexFunc(left, func(have any) bool { return c.pairs(item, have, c.equivalent) })
			if i < 0 {
				return false
			}
			left = slices.Delete(left, i, i+1)
		}
		return len(left) == 0
	}
	return sameText(wanted, live)
}

// field compares the values of one key of a map, where quantities and zero values are special.
func (c *comparer) field(wanted, live any, inList bool, compare func(wanted, live any, inList bool) bool) bool {
	switch want := wanted.(type) {
	case string:
		return live != nil && (live == wanted || sameString(want, live))
	case bool, int64, float64:
		if live == nil {
			c.assumed = true
			return reflect.ValueOf(wanted).IsZero()
		}
	case []any:
		c.assumed = c.assumed || live == nil
	}
	return compare(wanted, live, inList)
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

// sameText compares scalars by their printed form.
func sameText(a, b any) bool {
	if text, ok := a.(string); ok {
		if other, ok := b.(string); ok {
			return text == other
		}
	}
	return fmt.Sprint(a) == fmt.Sprint(b)
}
