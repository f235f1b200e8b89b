package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Position is a place in a user's file. Line is zero for the file as a whole.
type Position struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Problem is one thing wrong with the input.
type Problem struct {
	Position
	Cause, Hint string
}

func (p Problem) String() string {
	text := p.Cause
	if p.File != "" {
		text = p.Position.String() + ": " + text
	}
	if p.Hint != "" {
		text += " (" + p.Hint + ")"
	}
	return text
}

// Problems is the error for bad input: all that is wrong with it, a line each.
type Problems []Problem

// Bad returns an error of one problem.
func Bad(at Position, format string, args ...any) error {
	return Problems{{Position: at, Cause: fmt.Sprintf(format, args...)}}
}

// Add notes a problem, once.
func (ps *Problems) Add(at Position, cause, hint string) {
	const enough = 200
	if p := (Problem{at, cause, hint}); len(*ps) < enough && !slices.Contains(*ps, p) {
		*ps = append(*ps, p)
	}
}

// Take notes an error's problems, or the error itself at the given place. It accepts nil.
func (ps *Problems) Take(at Position, err error) {
	var more Problems
	if errors.As(err, &more) {
		for _, p := range more {
			ps.Add(p.Position, p.Cause, p.Hint)
		}
	} else if err != nil {
		ps.Add(at, err.Error(), "")
	}
}

// Err returns the problems as an error, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return ps
}

func (ps Problems) Error() string {
	ps = slices.Clone(ps)
	slices.SortStableFunc(ps, func(a, b Problem) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Nearest returns the known name that a word is probably a typo of, or "".
func Nearest(word string, known []string) string {
	best, distance := "", len(word)/3+2
	for _, name := range slices.Sorted(slices.Values(known)) {
		if len(word) > 2*len(name)+2 {
			continue
		}
		d := slips(strings.ToLower(word), strings.ToLower(name))
		if d < distance || d == distance && best != "" && slips(word, name) < slips(word, best) {
			best, distance = name, d
		}
	}
	return best
}

// Suggest returns a hint for a word that is not among the known names.
func Suggest(word string, known []string) string {
	if nearest := Nearest(word, known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(known) == 0 || len(known) > 30 {
		return ""
	}
	return "known: " + strings.Join(slices.Sorted(slices.Values(known)), ", ")
}
