package diagnose

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// The kinds of case. docs/testing.md describes the files.
const (
	shows    = "shows"
	nearMiss = "near miss"
	plain    = "case"
)

const nothing = "> nothing"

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
	finding    = regexp.MustCompile(`^> (nothing$|[a-z]+ [a-z-]+ \S+: …?[^…])`)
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
		case l.under != nil && (match != nil || l.text == nothing):
			return nil, fmt.Errorf("%s: it takes no indented lines", l.at)
		case match != nil:
			current = &example{at: l.at, kind: match[1], title: match[2], history: slices.Clone(shared.history)}
			examples = append(examples, current)
		case strings.HasPrefix(l.text, "--"):
			return nil, fmt.Errorf("%s: write: -- shows|near miss|case: TITLE --", l.at)
		case strings.HasPrefix(l.text, ">") && (current == shared || !finding.MatchString(l.text)):
			return nil, fmt.Errorf("%s: write, under a heading: > SEVERITY CLASS CLUSTERS: MESSAGE, or %s", l.at, nothing)
		case strings.HasPrefix(l.text, ">"):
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
	continuable := false
	for i, text := range strings.Split(repetition.ReplaceAllStringFunc(string(yamlfile.Text(data)), repeat), "\n") {
		at, trimmed := fmt.Sprintf("%s:%d", name, i+1), strings.TrimSpace(text)
		beginning, isInclude := strings.CutPrefix(trimmed, "include ")
		indented := !strings.HasPrefix(text, trimmed)
		switch {
		case trimmed == "", strings.HasPrefix(trimmed, "#"):
		case indented && !continuable:
			return nil, fmt.Errorf("%s: this indented line continues nothing", at)
		case indented:
			last := &lines[len(lines)-1]
			last.under = append(last.under, trimmed)
		case isInclude:
			included, err := readLines(files, "begin/"+beginning+".txt")
			if err != nil {
				return nil, fmt.Errorf("%s: %w", at, err)
			}
			lines, continuable = append(lines, included...), false
		default:
			lines, continuable = append(lines, line{at: at, text: trimmed}), true
		}
	}
	return lines, nil
}

func repeat(shorthand string) string {
	match := repetition.FindStringSubmatch(shorthand)
	times, _ := strconv.Atoi(match[2]) // digits
	return strings.Repeat(match[1], times)
}
