package sitegen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reader takes of a document what the generator takes: known fields that are not null, with any scalar as text where text is wanted.
type reader struct {
	problems *yamlfile.Problems
	// ignored holds a warning for each unknown field, under the entry of spec.clusters that has it, or under nil.
	ignored map[*yamlfile.Node][]manifest.Note
	within  *yamlfile.Node
}

func (r reader) read(n *yamlfile.Node, t reflect.Type, path string) *yamlfile.Node {
	switch kind := t.Kind(); {
	case n.IsNull() && kind != reflect.String:
		return n
	case kind == reflect.Pointer:
		return r.read(n, t.Elem(), path)
	case kind == reflect.String && n.IsScalar():
		return yamlfile.NewText(n.Position, n.Text())
	case kind == reflect.Slice && n.IsScalar():
		r.problems.Add(n.Position, fmt.Sprintf("%s: want a list, got %.60q", path, n.Value), "")
		return yamlfile.NewList(n.Position)
	case kind == reflect.Slice && n.IsList():
		list := yamlfile.NewList(n.Position)
		for _, item := range n.Items {
			if !item.IsNull() {
				list.Items = append(list.Items, r.read(item, t.Elem(), path+"[]"))
			}
		}
		return list
	case kind == reflect.Map && n.IsMap():
		entries := yamlfile.NewMap(n.Position)
		for _, field := range n.Fields {
			field.Value = r.read(field.Value, t.Elem(), path+"."+field.Key)
			entries.Fields = append(entries.Fields, field)
		}
		return entries
	case kind == reflect.Struct && n.IsMap():
		return r.fields(n, t, path)
	}
	return n
}

func (r reader) fields(n *yamlfile.Node, t reflect.Type, path string) *yamlfile.Node {
	known := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name := field.Tag.Get("json"); name != "" {
			known[name] = field.Type
		}
	}
	taken := yamlfile.NewMap(n.Position)
	if t == reflect.TypeFor[cluster]() {
		r.within = taken
	}
	for _, field := range n.Fields {
		fieldPath := strings.TrimPrefix(path+"."+field.Key, ".")
		switch {
		case field.Value.IsNull():
		case known[field.Key] == nil:
			r.ignore(field, fieldPath, kube.Keys(known))
		default:
			field.Value = r.read(field.Value, known[field.Key], fieldPath)
			taken.Fields = append(taken.Fields, field)
		}
	}
	return taken
}

// formerFields are still common in repositories, and are no slip of another.
var formerFields = []string{"clusterProfile", "clusterType", "numMasters", "numWorkers"}

func (r reader) ignore(field yamlfile.Field, path string, known []string) {
	note := manifest.Note{
		Class: result.ClassRejected, At: field.At, Try: "Remove it, or move it to where it belongs.",
		Message: fmt.Sprintf("A SiteConfig has no field %.200q, so the generator ignores it.", path),
	}
	if slices.Contains(formerFields, field.Key) {
		note.Try = "Remove it. Only the first generators read it."
	} else if meant := yamlfile.Nearest(field.Key, known); meant != "" {
		note.Try = fmt.Sprintf("Did you mean %q?", meant)
	}
	r.ignored[r.within] = append(r.ignored[r.within], note)
}
