package scenarios

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// read returns a scenario's document, merged over those that it extends.
func read(name plan.Path, extending []string) (*yamlfile.Node, error) {
	path := name.Beside()
	shipped := filepath.Join(manifest.BuiltinFolder, name.Text+".yaml")
	if info := files.Stat(path); info == nil || info.IsDir() {
		if path = shipped; strings.Contains(name.Text, "/") || files.Stat(shipped) == nil {
			return nil, yamlfile.Problems{{
				Position: name.At, Cause: fmt.Sprintf("%q is neither a scenario file nor a built-in scenario", name.Text),
				Hint: yamlfile.Suggest(name.Text, namesOf(Catalog())),
			}}
		}
	}
	if slices.Contains(extending, path) || len(extending) > 32 {
		return nil, yamlfile.Bad(name.At, "extends goes round in a circle: %s", strings.Join(append(extending, path), " extends "))
	}
	documents, err := files.Documents(path)
	if err != nil {
		return nil, err
	}
	return extend(path, documents, extending)
}

// textName stands for the file of a scenario that has none. Its paths are relative to the working folder.
const textName = "<scenario>"

// readText is read for a scenario's text.
func readText(text []byte) (*yamlfile.Node, error) {
	documents, err := yamlfile.Parse(textName, text)
	if err != nil {
		return nil, err
	}
	return extend(textName, documents, nil)
}

// extend returns the one document of a file, merged over those that it extends.
func extend(path string, documents []*yamlfile.Node, extending []string) (*yamlfile.Node, error) {
	switch {
	case len(documents) == 0:
		return nil, yamlfile.Problems{{Position: yamlfile.Position{File: path, Line: 1}, Cause: "the file is empty", Hint: "snosim init writes a scenario to start from"}}
	case len(documents) > 1:
		return nil, yamlfile.Bad(documents[1].Position, "a scenario file holds one document, and this is a second")
	case !documents[0].IsMap() || documents[0].Text("kind") != "" && !strings.EqualFold(documents[0].Text("kind"), "Scenario"):
		return nil, yamlfile.Problems{{Position: documents[0].Position, Cause: fmt.Sprintf("this is not a Scenario: its kind is %q", documents[0].Text("kind")), Hint: "for policies, use --policies or snosim init"}}
	}
	document := documents[0]
	if document.Text("extends") == "" {
		return document, nil
	}
	base, err := read(plan.Path{At: document.Get("extends").Position, Text: document.Text("extends")}, append(extending, path))
	if err != nil {
		return nil, err
	}
	base.Fields = slices.DeleteFunc(base.Fields, func(f yamlfile.Field) bool { return f.Key == "description" })
	for _, hop := range fieldsOf(document.Get("timings")) { // percentiles of two distributions must not mix
		if timings := base.Get("timings"); timings.IsMap() {
			timings.Set(hop.Key, hop.Value)
		}
	}
	return merge(base, document), nil
}

func fieldsOf(n *yamlfile.Node) []yamlfile.Field {
	if n == nil {
		return nil
	}
	return n.Fields
}

func merge(base, over *yamlfile.Node) *yamlfile.Node {
	if !base.IsMap() || !over.IsMap() || base == over {
		return over
	}
	merged := yamlfile.NewMap(over.Position)
	merged.Fields = slices.DeleteFunc(slices.Clone(base.Fields), func(f yamlfile.Field) bool { return over.Get(f.Key) != nil })
	for _, field := range over.Fields {
		field.Value = merge(base.Get(field.Key), field.Value)
		merged.Fields = append(merged.Fields, field)
	}
	return merged
}

// commandLine is the position of what flags set. Paths there are relative to the working folder.
var commandLine = yamlfile.Position{File: "command line"}

func (l *loader) override(options Options) {
	if options.Policies != nil {
		list := yamlfile.NewList(commandLine)
		for _, path := range options.Policies {
			list.Items = append(list.Items, yamlfile.NewText(commandLine, path))
		}
		l.document.Set("policies", list)
	}
	for _, setting := range options.Set {
		if err := set(l.document, setting); err != nil {
			l.problems.Add(commandLine, fmt.Sprintf("--set %s: %v", setting, err), "")
		}
	}
}

var settingStep = regexp.MustCompile(`\["([^"]+)"\]|\[(\d+)\]|[^.\[\]]+`)

func set(document *yamlfile.Node, setting string) error {
	path, text, found := strings.Cut(setting, "=")
	steps := settingStep.FindAllStringSubmatch(path, -1)
	if !found || steps == nil {
		return fmt.Errorf("write it as path=value, such as %s", "fleet[0].count=10")
	}
	values, err := yamlfile.Parse(commandLine.File, []byte("value: "+text))
	if err != nil {
		return err
	}
	n := document
	for i, step := range steps {
		key, next := step[1]+step[2], yamlfile.NewMap(commandLine)
		if key == "" {
			key = step[0]
		}
		if i == len(steps)-1 {
			next = values[0].Get("value")
		}
		if n, err = descend(n, key, next, i == len(steps)-1); err != nil {
			return err
		}
	}
	return nil
}

// descend returns what n holds under a key or an index. It puts next there if that is nothing, or replace is set.
func descend(n *yamlfile.Node, key string, next *yamlfile.Node, replace bool) (*yamlfile.Node, error) {
	if !n.IsList() {
		if replace || !n.Get(key).IsMap() && !n.Get(key).IsList() {
			n.Set(key, next)
		}
		return n.Get(key), nil
	}
	index, err := strconv.Atoi(key)
	if err != nil || index < 0 || index > len(n.Items) {
		return nil, fmt.Errorf("%q is not an index of a list of %d", key, len(n.Items))
	}
	if index == len(n.Items) {
		n.Items = append(n.Items, next)
	} else if replace {
		n.Items[index] = next
	}
	return n.Items[index], nil
}
