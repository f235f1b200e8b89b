package diagnose

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The kinds of case. docs/testing.md describes the files.
const (
	shows    = "shows"
	nearMiss = "near miss"
	plain    = "case"
)

// line is a line of a file, with those that are indented under it.
type line struct {
	at, text string
	under    []string
}

// example is one case: a history, and all that must be found in it.
type example struct {
	at, kind, title string
	history, wanted []line
}

var (
	heading    = regexp.MustCompile(`^-- (shows|near miss|case): (.+) --$`)
	repetition = regexp.MustCompile(`\$\((\w)\*(\d+)\)`)
)

// readExamples returns a file's cases. Each begins with the lines above the first heading.
func readExamples(files fs.FS, name string) (examples []*example, err error) {
	lines, err := readLines(files, name)
	if err != nil {
		return nil, err
	}
	shared := &example{}
	current := shared
	for _, l := range lines {
		switch match := heading.FindStringSubmatch(l.text); {
		case match != nil:
			current = &example{at: l.at, kind: match[1], title: match[2], history: slices.Clone(shared.history)}
			examples = append(examples, current)
		case strings.HasPrefix(l.text, "> ") && current != shared:
			current.wanted = append(current.wanted, l)
		default:
			current.history = append(current.history, l)
		}
	}
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s has no case", name)
	}
	return examples, nil
}

func readLines(files fs.FS, name string) (lines []line, err error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	for i, text := range strings.Split(repetition.ReplaceAllStringFunc(string(data), repeat), "\n") {
		at, trimmed := fmt.Sprintf("%s:%d", name, i+1), strings.TrimSpace(text)
		beginning, isInclude := strings.CutPrefix(text, "include ")
		switch {
		case trimmed == "", strings.HasPrefix(trimmed, "#"):
		case isInclude:
			included, err := readLines(files, "begin/"+beginning+".txt")
			if err != nil {
				return nil, fmt.Errorf("%s: %w", at, err)
			}
			lines = append(lines, included...)
		case text[0] == ' ' && len(lines) > 0:
			last := &lines[len(lines)-1]
			last.under = append(last.under, trimmed)
		default:
			lines = append(lines, line{at: at, text: trimmed})
		}
	}
	return lines, nil
}

func repeat(shorthand string) string {
	match := repetition.FindStringSubmatch(shorthand)
	times, _ := strconv.Atoi(match[2]) // digits
	return strings.Repeat(match[1], times)
}
