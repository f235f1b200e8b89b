package fields

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type table struct {
	kinds  []*Kind
	shapes map[string]*Field
}

func parse(files fs.FS, folder string) (*table, error) {
	t := &table{shapes: map[string]*Field{}}
	paths, _ := fs.Glob(files, folder+"/*.txt") // the pattern is valid
	for _, path := range paths {
		text, err := fs.ReadFile(files, path)
		if err != nil {
			return nil, err
		}
		if err := t.read(string(text)); err != nil {
			return nil, fmt.Errorf("%s:%w", path, err)
		}
	}
	for _, kind := range t.kinds {
		root, err := t.expand(kind.Field, &Field{})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kind.Name, err)
		}
		kind.Field = root
		t.complete(kind)
	}
	return t, nil
}

func (t *table) read(text string) error {
	var above []*Field // the open field at each depth
	for i, line := range strings.Split(text, "\n") {
		content := strings.TrimLeft(line, " ")
		if content == "" || strings.HasPrefix(content, "#") {
			continue
		}
		indent := len(line) - len(content)
		depth := indent / 2
		if indent%2 != 0 || depth > len(above) {
			return fmt.Errorf("%d: indent by two spaces for each level", i+1)
		}
		f, err := t.readLine(content, above[:depth])
		if err != nil {
			return fmt.Errorf("%d: %w", i+1, err)
		}
		above = append(above[:depth], f)
	}
	return nil
}

func (t *table) readLine(line string, above []*Field) (*Field, error) {
	line, why, _ := strings.Cut(line, " -- ")
	words := strings.Fields(line)
	f := &Field{Type: typeObject, Why: why}
	var options []string
	switch {
	case len(above) > 0 && len(words) >= 2:
		parent := above[len(above)-1]
		if parent.Get(words[0]) != nil {
			return nil, fmt.Errorf("%s is listed twice", words[0])
		}
		f.Name, f.Type, options = words[0], words[1], words[2:]
		parent.Fields = append(parent.Fields, f)
	case words[0] == "kind" && len(words) >= 4:
		f.Name, options = words[1], words[3:]
		t.kinds = append(t.kinds, &Kind{f, words[2]})
	case words[0] == "shape" && len(words) == 2:
		t.shapes[words[1]] = f
	default:
		return nil, errors.New("want kind NAME APIVERSION MARK, shape NAME or, indented, NAME TYPE")
	}
	for _, option := range options {
		if err := f.set(option); err != nil {
			return nil, err
		}
	}
	if f.Mark.Unmodelled() != (why != "") {
		return nil, errors.New("an unmodelled mark, and no other, is followed by -- and what a run lacks")
	}
	return f, nil
}

func (f *Field) set(option string) (err error) {
	switch name, value, _ := strings.Cut(option, "="); name {
	case string(Acted), string(Inert), string(UnmodelledWarning), string(UnmodelledError):
		f.Mark = Mark(name)
	case "required":
		f.Required = true
	case "nonempty":
		f.NonEmpty = true
	case "decides":
		f.Decides = true
	case "earlier":
		f.Earlier = true
	case "stray":
		f.Stray = true
	case "unlisted":
		f.Type = typeOpen
	case "needs":
		f.Needs.Entry = value
	case "for":
		f.Needs.Values = strings.Split(value, "|")
	case "mild":
		f.Needs.Mild = true
	case "default":
		f.Default = value
	case "when":
		f.When = value
	case "one-of":
		f.OneOf = strings.Split(value, "|")
	case "like":
		f.Like = strings.Split(value, "|")
	case "usual":
		f.Usual = strings.Split(value, "|")
	case "neutral":
		f.Neutral = strings.Split(value, "|")
	case "pattern":
		f.Pattern, err = regexp.Compile(value)
	case "min":
		f.Min, err = number(value)
	case "max":
		f.Max, err = number(value)
	default:
		err = fmt.Errorf("unknown option %q", option)
	}
	return err
}

func number(text string) (*float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	return &value, err
}

var plainTypes = []string{typeString, typeInteger, typeNumber, typeBoolean, typeScalar, typeObject, typeOpen, typeAny}

// expand returns a copy of a field with its shapes written out, and with what it inherits.
func (t *table) expand(written, parent *Field) (*Field, error) {
	f := *written
	f.Decides = f.Decides || parent.Decides
	if f.Mark == "" {
		f.Mark, f.Why = parent.Mark, parent.Why
	}
	inner := f.Fields
	base := strings.TrimLeft(f.Type, listOf+mapOf)
	if shape := t.shapes[base]; shape != nil {
		f.Type, inner = strings.TrimSuffix(f.Type, base)+typeObject, shape.Fields
	} else if !slices.Contains(plainTypes, base) {
		return nil, fmt.Errorf("%s has the unknown type %q", f.Name, f.Type)
	}
	if f.Mark == "" {
		return nil, errors.New("a kind needs a mark")
	}
	f.Fields = nil
	for _, field := range inner {
		expanded, err := t.expand(field, &f)
		if err != nil {
			return nil, err
		}
		f.Fields = append(f.Fields, expanded)
	}
	return &f, nil
}

// complete adds what every object has and, to a kind of Kubernetes' own, the fields of its Go type.
func (t *table) complete(kind *Kind) *Kind {
	if own := builtinFields(kind.APIVersion, kind.Name); own != nil {
		kind.Type, kind.Fields = typeObject, own
	}
	common := []*Field{
		{Name: "apiVersion", Type: typeString, Mark: Acted},
		{Name: "kind", Type: typeString, Mark: Acted},
		t.metadata(),
		{Name: "status", Type: typeAny, Mark: Inert}, // a server drops it from what users apply
	}
	own := slices.DeleteFunc(slices.Clone(kind.Fields), func(f *Field) bool {
		return slices.ContainsFunc(common, func(c *Field) bool { return c.Name == f.Name })
	})
	kind.Fields = append(common, own...)
	return kind
}

func (t *table) metadata() *Field {
	metadata := &Field{Name: "metadata", Type: typeObject, Mark: Acted, Fields: slices.Clone(metadataFields())}
	keys := map[string]*Field{"labels": t.shapes["Labels"], "annotations": t.shapes["Annotations"]}
	for i, f := range metadata.Fields {
		if shape := keys[f.Name]; shape != nil {
			metadata.Fields[i] = &Field{Name: f.Name, Type: typeOpen, Mark: Acted, Fields: shape.Fields}
		}
	}
	return metadata
}
