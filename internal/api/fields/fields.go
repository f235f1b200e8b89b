// Package fields is the table of what users can give a hub: each kind and each field, what the real
// CRD asks of it, and whether snosim acts on it. The table is the text under table/, and docs/fields.md
// gives its grammar. The loader checks every object against it. The text under sno/ is the like for an SNO's kinds.
package fields

import (
	"embed"
	"regexp"
	"slices"
	"sync"

	"github.com/snosim/snosim/internal/kube"
)

// Mark says what snosim does with a field or a kind.
type Mark string

// The marks.
const (
	// Acted is read by an agent, as the real controller reads it.
	Acted Mark = "acted"
	// Inert cannot change a rollout.
	Inert Mark = "inert"
	// UnmodelledWarning would change a real rollout, and no agent reads it.
	UnmodelledWarning Mark = "unmodelled-warning"
	// UnmodelledError is the same, and decides who gets what or whether something runs at all.
	UnmodelledError Mark = "unmodelled-error"
)

// Unmodelled reports whether the mark is one of those two.
func (m Mark) Unmodelled() bool { return m == UnmodelledWarning || m == UnmodelledError }

// The types. A list of T is written []T, and a map of T is written {}T.
const (
	typeString  = "string"
	typeInteger = "integer"
	typeNumber  = "number"
	typeBoolean = "boolean"
	typeScalar  = "scalar" // a string or an integer
	typeObject  = "object"
	typeOpen    = "open" // an object that keeps the fields that it does not list
	typeAny     = "any"

	listOf = "[]"
	mapOf  = "{}"
)

// Field is one line of the table. The limits are on the values inside any lists and maps.
type Field struct {
	Name, Type string
	Fields     []*Field

	Required, NonEmpty bool
	// Default is the value that the server gives it; "{}" stands for any object.
	Default string
	// OneOf are all the values that it may have. Usual are those that a controller knows, where the CRD takes any.
	OneOf, Usual []string
	// Min and Max bound a number, or a string's length.
	Min, Max *float64
	// Like are examples of what Pattern matches, for messages.
	Pattern *regexp.Regexp
	Like    []string

	// Mark and Why are the field's own, or else those above it. Why says what a run lacks.
	Mark Mark
	Why  string
	// When names a sibling without which it does nothing, and Neutral the values with which it does nothing.
	When    string
	Neutral []string
	// Decides is set at and below the fields that decide who gets what.
	Decides bool
	// Earlier was in an earlier release's CRD, and is not in today's. Stray was in none, though tools wrote it.
	Earlier, Stray bool
	// Needs is what a release must have to know it.
	Needs Need
}

// Need ties a field, or a kind, to the releases that have it.
type Need struct {
	// Entry is one of the release table, or empty for a field that every release has.
	Entry string
	// Values, if given, are the only ones that came later. The field itself was always there.
	Values []string
	// Mild is set where the loss of it changes neither who gets what nor whether something is enforced.
	Mild bool
}

// Get returns the field under the names, or nil. It accepts nil.
func (f *Field) Get(names ...string) *Field {
	if f == nil || len(names) == 0 {
		return f
	}
	for _, inner := range f.Fields {
		if inner.Name == names[0] {
			return inner.Get(names[1:]...)
		}
	}
	return nil
}

func (f *Field) names() (names []string) {
	for _, inner := range f.Fields {
		if !inner.Stray {
			names = append(names, inner.Name)
		}
	}
	return names
}

// Kind is one version of a kind. Its Field is the whole object, under the kind's name.
type Kind struct {
	*Field
	APIVersion string
}

// Checked reports whether the kind's own fields are known. Its metadata always is.
func (k *Kind) Checked() bool { return k.Type != typeOpen }

//go:embed table sno
var files embed.FS

var shipped = sync.OnceValue(func() *table {
	t, err := parse(files, "table")
	if err != nil {
		panic(err) // the data is the project's own, and a test loads it
	}
	return t
})

// Kinds returns the kinds that the table names.
func Kinds() []*Kind { return slices.Clone(shipped().kinds) }

// Listed returns the table's entry for a kind, or nil.
func Listed(apiVersion, name string) *Kind { return shipped().find(apiVersion, name) }

func (t *table) find(apiVersion, name string) *Kind {
	for _, kind := range t.kinds {
		if kind.Name == name && kind.APIVersion == apiVersion {
			return kind
		}
	}
	return nil
}

// Of returns what is known of any kind. One that the table does not name is unmodelled.
func Of(apiVersion, name string) *Kind {
	if kind := Listed(apiVersion, name); kind != nil {
		return kind
	}
	root := &Field{Name: name, Type: typeOpen, Mark: UnmodelledWarning, Why: "no controller of the model reads that kind"}
	return shipped().complete(&Kind{root, apiVersion})
}

// Group returns the kind's API group.
func (k *Kind) Group() string { return kube.GroupOf(k.APIVersion) }
