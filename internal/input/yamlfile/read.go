// Package yamlfile reads users' YAML and JSON within stated limits, and keeps the file and line
// of every value so that messages can point at them.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on one file.
const (
	MaxBytes = 32 << 20
	MaxDepth = 200
	// MaxAliased is how many values aliases may add.
	MaxAliased = 500_000
)

// Load returns a file's bytes, if it is a regular file within the size limit.
func Load(fsys fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	var pathErr *fs.PathError
	switch {
	case errors.As(err, &pathErr):
		return nil, pathErr.Err
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("the file is over the limit of %d MiB", MaxBytes>>20)
	}
	return fs.ReadFile(fsys, name)
}

// Text turns a file's bytes into UTF-8 with plain line ends.
func Text(content []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // bad bytes become U+FFFD
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// Parse returns the documents that are not empty, with aliases and merge keys resolved.
func Parse(file string, content []byte) ([]*Node, error) {
	return (&builder{file: file}).parse(content)
}

// ParseWithRepeats is Parse for a reader that lets the last of a repeated key win. It returns the repeats.
func ParseWithRepeats(file string, content []byte) (documents []*Node, repeats Problems, err error) {
	documents, err = (&builder{file: file, repeats: &repeats}).parse(content)
	return documents, repeats, err
}

func (b *builder) parse(content []byte) ([]*Node, error) {
	text := Text(content)
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var documents []*Node
	for {
		var raw yaml.Node
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return documents, b.problems.Err()
		} else if err != nil {
			return nil, syntaxProblem(b.file, text, err)
		}
		if n := b.build(raw.Content[0], 0, false); !n.IsNull() {
			documents = append(documents, n)
		}
	}
}

var (
	errorLine     = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)'`)
)

func syntaxProblem(file string, text []byte, err error) error {
	p := Problem{Position: Position{file, 1}, Cause: err.Error()}
	if m := errorLine.FindStringSubmatch(err.Error()); m != nil {
		line, _ := strconv.Atoi(m[1])
		p.Line, p.Cause = max(1, line), m[2]
	}
	lines := strings.Split(string(text), "\n")
	if m := unknownAnchor.FindStringSubmatch(p.Cause); m != nil { // its name may be a password
		line := 1 + slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "*"+m[1]) })
		return Problems{{Position{file, max(1, line)}, "this alias names no anchor", "a value that starts with * needs quotes"}}
	}
	for i := p.Line - 1; i < min(len(lines), p.Line+1); i++ {
		if strings.HasPrefix(strings.TrimLeft(lines[i], " -"), "\t") {
			return Problems{{Position{file, i + 1}, "this line is indented with a tab", "YAML is indented with spaces only"}}
		}
	}
	for i := max(0, p.Line-2); i < min(len(lines), p.Line); i++ {
		if strings.Contains(lines[i], "\u00a0") {
			p.Hint = fmt.Sprintf("line %d has a no-break space, which YAML does not take for a space", i+1)
		}
	}
	return Problems{p}
}

type builder struct {
	file     string
	aliased  int
	overrun  bool
	problems Problems
	// repeats, if set, takes the repeated keys, which are then no problem.
	repeats *Problems
}

func (b *builder) build(raw *yaml.Node, depth int, inAlias bool) *Node {
	n := &Node{Position: Position{b.file, raw.Line}, Kind: raw.Kind}
	if inAlias {
		b.aliased++
	}
	if !b.overrun && (depth > MaxDepth || b.aliased > MaxAliased) {
		b.overrun = true
		b.problems.Add(n.Position, fmt.Sprintf("nested deeper than %d levels, or aliases add more than %d values", MaxDepth, MaxAliased), "")
	}
	switch {
	case b.overrun:
		n.Kind, n.tag = yaml.ScalarNode, nullTag
	case raw.Kind == yaml.AliasNode:
		return b.build(raw.Alias, depth+1, true)
	case raw.Kind == yaml.ScalarNode:
		n.Value, n.tag, n.plain = raw.Value, raw.ShortTag(), raw.Style == 0
	case raw.Kind == yaml.SequenceNode:
		for _, item := range raw.Content {
			n.Items = append(n.Items, b.build(item, depth+1, inAlias))
		}
	default:
		b.buildMap(n, raw, depth, inAlias)
	}
	return n
}

func (b *builder) buildMap(n *Node, raw *yaml.Node, depth int, inAlias bool) {
	var merged []*Node
	firstLine := map[string]int{}
	for i := 0; i+1 < len(raw.Content); i += 2 {
		key, value := b.build(raw.Content[i], depth+1, inAlias), b.build(raw.Content[i+1], depth+1, inAlias)
		switch line, repeated := firstLine[key.Value]; {
		case b.overrun:
			return
		case key.tag == "!!merge" && value.IsList():
			merged = append(merged, value.Items...)
		case key.tag == "!!merge":
			merged = append(merged, value)
		case !key.IsScalar():
			b.problems.Add(key.Position, "a key must be plain text", "a value that starts with {{ needs quotes")
		case repeated && b.repeats != nil:
			b.repeats.Add(key.Position, fmt.Sprintf("the key %q was given on line %d too", key.Value, line), "")
			n.Set(key.Value, value)
		case repeated:
			b.problems.Add(key.Position, fmt.Sprintf("duplicate key %q, first given on line %d", key.Value, line), "keep one of the two")
		default:
			firstLine[key.Value] = key.Line
			n.Fields = append(n.Fields, Field{key.Value, key.Position, value})
		}
	}
	for _, source := range merged {
		for _, field := range source.Fields {
			if _, given := firstLine[field.Key]; !given {
				firstLine[field.Key] = field.At.Line
				n.Fields = append(n.Fields, field)
			}
		}
	}
}
