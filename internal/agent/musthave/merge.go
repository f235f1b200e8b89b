package musthave

import (
	"maps"
	"slices"

	"github.com/snosim/snosim/internal/kube"
)

// Merge returns what musthave would write: the wanted value, plus what only the live one has.
// Where that is the live value it makes no copy, because nearly every evaluation ends so.
func (c *Comparer) Merge(wanted, live any) (merged any, changed bool) {
	switch want := wanted.(type) {
	case nil:
		if live == nil || kube.Map(live) != nil {
			return live, false
		}
		return nil, true
	case map[string]any:
		if have := kube.Map(live); have != nil {
			return c.mergeMaps(want, have)
		}
		return wanted, true
	case []any:
		if have, isList := live.([]any); isList {
			return c.mergeLists(want, have)
		}
		return wanted, true
	}
	return wanted, wanted != live
}

func (c *Comparer) mergeMaps(wanted, live map[string]any) (merged map[string]any, changed bool) {
	merged = live
	for key, want := range wanted {
		have, present := live[key]
		value, differs := c.Merge(want, have)
		if present && !differs {
			continue
		}
		if !changed {
			merged, changed = maps.Clone(live), true
		}
		merged[key] = value
		c.Assumed = c.Assumed || !present
	}
	return merged, changed
}

// mergeLists puts the wanted items first. Each live item is merged into the first of them that fits it or
// shares its name, or else follows. Equal live items take their turns together.
func (c *Comparer) mergeLists(wanted, live []any) (merged []any, changed bool) {
	merged = slices.Clone(wanted)
	claimed, placed := make([]bool, len(wanted)), make([]bool, len(live))
	// The controller keeps the doubt of only the last pair of maps that it tried.
	var last Comparer
	for first, have := range live {
		for i := first; i < len(live); i++ {
			if placed[i] || i > first && !kube.SameTree(have, live[i]) {
				continue
			}
			placed[i] = true
			at, item, trial := c.claim(wanted, claimed, have)
			if at < 0 {
				merged = append(merged, have)
				continue
			}
			merged[at], claimed[at] = item, true
			c.Kept = c.Kept || trial.Kept
			if kube.Map(have) != nil {
				last = trial
			}
		}
	}
	c.Assumed = c.Assumed || last.Assumed
	c.Kept = c.Kept || len(merged) > len(wanted) && slices.Contains(claimed, false)
	return merged, !slices.EqualFunc(merged, live, kube.SameTree)
}

// claim returns the index of the unclaimed item that a live one belongs to, or -1; the two merged; and what that noted.
func (c *Comparer) claim(wanted []any, claimed []bool, have any) (at int, merged any, trial Comparer) {
	for i, want := range wanted {
		if claimed[i] {
			continue
		}
		trial = Comparer{Nameless: c.Nameless}
		item, changed := want, true
		if kube.Map(want) != nil { // a list in a list is not merged
			item, changed = trial.Merge(want, have)
		} else if fields := kube.Map(have); fields != nil && len(fields) == 0 {
			return i, have, trial // the controller reads an item that is no map as an empty one
		}
		if !changed || trial.Equivalent(item, have, false) || sameName(want, have) {
			return i, item, trial
		}
	}
	return -1, nil, Comparer{}
}

func sameName(a, b any) bool {
	name := kube.Text(a, "name")
	return name != "" && name == kube.Text(b, "name")
}
