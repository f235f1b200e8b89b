package fields

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Reading says how an object is meant.
type Reading struct {
	// Partial is for a patch, which need not have the required fields, except in the items of its lists.
	Partial bool
	// Blanks each begin text that something fills in later, and that may therefore stand for any value.
	Blanks []string
	// Lacks reports whether the release lacks an entry of the release table. If it is nil, it lacks none.
	Lacks func(entry string) bool
}

// Check returns all that is the matter with an object of the kind. The kind's own mark is the caller's to report.
func (k *Kind) Check(object map[string]any, reading Reading) []Issue {
	c := checker{blanks: reading.Blanks, lacks: reading.Lacks}
	if c.lacking(k.Needs) {
		c.under("kind", func() { c.add(Issue{Fault: Later, Cause: "the kind " + k.Name, Grave: !k.Needs.Mild}) })
	}
	c.object(k.Field, object, reading.Partial)
	return c.issues
}

type checker struct {
	blanks []string
	lacks  func(entry string) bool
	path   Path
	above  []*Field
	issues []Issue
}

func (c *checker) add(issue Issue) {
	issue.Path = slices.Clone(c.path)
	c.issues = append(c.issues, issue)
}

func (c *checker) under(step any, check func()) {
	c.path = append(c.path, step)
	check()
	c.path = c.path[:len(c.path)-1]
}

func (c *checker) isBlank(value any) bool {
	text, _ := value.(string)
	return slices.ContainsFunc(c.blanks, func(blank string) bool { return strings.Contains(text, blank) })
}

func (c *checker) object(f *Field, object map[string]any, partial bool) {
	c.above = append(c.above, f)
	var misspelt []string
	for _, key := range kube.Keys(object) {
		c.under(key, func() {
			if inner := f.Get(key); inner != nil && !inner.Stray {
				c.field(f, inner, object, partial)
			} else {
				misspelt = append(misspelt, c.unknown(f, key))
			}
		})
	}
	for _, inner := range f.Fields {
		missing := inner.Required && inner.Default == "" && object[inner.Name] == nil
		_, removed := object[inner.Name]
		if missing && (!partial || removed) && !slices.Contains(misspelt, inner.Name) {
			c.under(inner.Name, func() { c.invalid("", "%s: Required value", c.path.General()) })
		}
	}
	c.above = c.above[:len(c.above)-1]
}

func (c *checker) field(parent, f *Field, holder map[string]any, partial bool) {
	if f.Mark.Unmodelled() && !parent.Mark.Unmodelled() && f.takesEffect(holder) {
		c.add(Issue{Fault: Unmodelled, Cause: f.Why, Grave: f.Mark == UnmodelledError})
	}
	if holder[f.Name] == nil { // a server drops a null
		return
	}
	if f.Earlier {
		c.add(Issue{Fault: Earlier, Cause: c.path.General() + " is a field of an earlier release"})
	}
	// An empty selector is not nothing: it selects everything.
	isSelector := f.Get("matchLabels") != nil
	if c.lacking(f.Needs) && (isSelector || f.takesEffect(holder)) {
		c.later(f.Needs, fmt.Sprint(holder[f.Name]))
	}
	c.value(f, f.Type, holder[f.Name], partial)
}

func (c *checker) lacking(need Need) bool {
	return need.Entry != "" && c.lacks != nil && c.lacks(need.Entry)
}

func (c *checker) later(need Need, value string) {
	switch {
	case need.Values == nil:
		c.add(Issue{Fault: Later, Cause: c.path.General(), Grave: !need.Mild})
	case slices.Contains(need.Values, value):
		c.add(Issue{Fault: Later, Cause: fmt.Sprintf("the value %s of %s", value, c.path.General()), Grave: !need.Mild})
	}
}

// unknown reports a key that an object does not list, and returns the name that it is a slip of, if any.
func (c *checker) unknown(f *Field, key string) (meant string) {
	if c.isBlank(key) {
		return ""
	}
	meant = yamlfile.SlipOf(key, f.names())
	if strings.HasSuffix(f.Type, typeOpen) {
		if meant != "" {
			c.add(Issue{Fault: Lookalike, Cause: fmt.Sprintf("nothing reads the key %.100q", key), Hint: fmt.Sprintf("did you mean %q?", meant)})
		}
		return ""
	}
	issue := Issue{Fault: Unknown, Cause: fmt.Sprintf("unknown field %q", c.path.General()), Hint: yamlfile.Suggest(key, f.names())}
	issue.Grave = (meant != "" || f.Decides) && f.Get(key) == nil
	if place := c.placeOf(key); place != "" && meant == "" {
		issue.Hint, issue.Grave = "check its indentation: it belongs "+place, true
	}
	c.add(issue)
	return meant
}

// placeOf says where a key is known, one level above or below where it was written.
func (c *checker) placeOf(key string) string {
	last := len(c.above) - 1
	if slices.Contains([]string{"name", "namespace", "kind", "status"}, key) { // too many objects have these
		return ""
	}
	for _, sibling := range c.above[last].Fields {
		if sibling.Get(key) != nil {
			return "under " + sibling.Name
		}
	}
	if last > 0 && c.above[last-1].Get(key) != nil {
		return "beside " + c.above[last].Name
	}
	return ""
}

// takesEffect reports whether the object that holds a field gives it a value that would make a difference.
func (f *Field) takesEffect(holder map[string]any) bool {
	if f.When != "" && holder[f.When] == nil {
		return false
	}
	switch value := holder[f.Name].(type) {
	case nil:
		return false
	case []any:
		return len(value) > 0
	case map[string]any:
		return slices.ContainsFunc(kube.Keys(value), func(key string) bool {
			return f.Get(key) == nil || f.Get(key).takesEffect(value)
		})
	default:
		text := fmt.Sprint(value)
		unset := f.Default == "" && f.Neutral == nil && value == false
		return text != "" && text != f.Default && !unset && !slices.Contains(f.Neutral, text)
	}
}
