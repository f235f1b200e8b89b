package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// step is one command of a script, with the lines under it.
type step struct {
	at      yamlfile.Position
	command string
	args    []string
	// body is the indented lines.
	body []string
	// wants is the lines that begin with ">".
	wants []want
	// included: it comes from another file than the script itself.
	included bool
}

// want is a write that the script expects, with some of its fields.
type want struct {
	at       yamlfile.Position
	headline string
	fields   []string
}

// parse reads a script, and those that it includes.
func parse(file string, includers ...string) ([]step, error) {
	if slices.Contains(includers, file) {
		return nil, fmt.Errorf("%s includes itself", file)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var steps []step
	for i, line := range strings.Split(string(yamlfile.Text(text)), "\n") {
		at := yamlfile.Position{File: file, Line: i + 1}
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || line[0] == '#':
		case !strings.ContainsAny(line[:1], " \t>"):
			steps = append(steps, step{at: at, command: words[0], args: words[1:], included: len(includers) > 0})
		case len(steps) == 0:
			return nil, fmt.Errorf("%s: this line belongs to no command", at)
		default:
			steps[len(steps)-1].take(at, line)
		}
	}
	return withIncludes(steps, append(includers, file))
}

func (s *step) take(at yamlfile.Position, line string) {
	headline, isWant := strings.CutPrefix(line, ">")
	switch {
	case isWant:
		s.wants = append(s.wants, want{at: at, headline: strings.Join(strings.Fields(headline), " ")})
	case len(s.wants) > 0:
		last := &s.wants[len(s.wants)-1]
		last.fields = append(last.fields, line)
	default:
		s.body = append(s.body, line)
	}
}

func withIncludes(steps []step, includers []string) (all []step, err error) {
	for _, s := range steps {
		if s.command != "include" {
			all = append(all, s)
			continue
		}
		if len(s.args) != 1 || s.body != nil || s.wants != nil {
			return nil, fmt.Errorf("%s: write: include FILE", s.at)
		}
		included, err := parse(filepath.Join(filepath.Dir(s.at.File), s.args[0]), includers...)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.at, err)
		}
		all = append(all, included...)
	}
	return all, nil
}

// documents reads indented lines as YAML.
func documents(lines []string) ([]*yamlfile.Node, error) {
	if len(lines) == 0 {
		return nil, nil
	}
	indent := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], " "))]
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimPrefix(line, indent) + "\n")
	}
	return yamlfile.Parse("the indented lines", []byte(text.String()))
}
