package fields

import (
	"fmt"
	"strconv"
	"strings"
)

// Fault is what is the matter with a field.
type Fault int

// The faults.
const (
	// Unknown is a name that the kind does not have.
	Unknown Fault = iota
	// Lookalike is a legal key or value that is one slip from one that a controller reads.
	Lookalike
	// Earlier is a field that only an earlier release has.
	Earlier
	// Invalid is a value that the real CRD refuses, or a required field that is missing.
	Invalid
	// Unmodelled is a field that is set, and that no agent reads.
	Unmodelled
	// Later is a kind, a field or a value that is set, and that only a later release has.
	Later
)

// Issue is one thing that is the matter with an object.
type Issue struct {
	Fault Fault
	Path  Path
	// Cause is a clause about the field. It holds no list index, so that like issues read alike.
	Cause, Hint string
	// Grave is set for an unknown name that is a slip or lies where it decides who gets what, for an unmodelled error,
	// and for what comes later and is not mild.
	Grave bool
	// Wanted and Got are set for a value of the wrong type, in a schema's words.
	Wanted, Got string
}

// Path leads to a value. Each step is a key, as a string, or a list's index, as an int.
type Path []any

// ParsePath reads what String writes, where no key holds a dot.
func ParsePath(text string) (path Path) {
	for step := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '.' || r == '[' }) {
		digits, isIndex := strings.CutSuffix(step, "]")
		if index, err := strconv.Atoi(digits); isIndex && err == nil {
			path = append(path, index)
		} else {
			path = append(path, step)
		}
	}
	return path
}

// String writes the path as an API server does.
func (p Path) String() string {
	return p.write(func(index int) string { return fmt.Sprintf("[%d]", index) })
}

// General writes the path without its indexes.
func (p Path) General() string { return p.write(func(int) string { return listOf }) }

func (p Path) write(item func(index int) string) string {
	var text strings.Builder
	for _, step := range p {
		if index, isIndex := step.(int); isIndex {
			text.WriteString(item(index))
			continue
		}
		if text.Len() > 0 {
			text.WriteString(".")
		}
		fmt.Fprintf(&text, "%.100s", step)
	}
	return text.String()
}
