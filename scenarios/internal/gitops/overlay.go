package gitops

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// overlaid are the sections of a source object that an entry can change, beside its metadata.
var overlaid = []string{"spec", "data", "status", "binaryData", "stringData"}

// objects returns the objects of an entry's source file, with the entry laid over them.
func (t *template) objects(entry *yamlfile.Node) (objects []tree, err error) {
	name := entry.Text("fileName")
	documents, err := t.readSource(entry.Position, name)
	if err != nil {
		return nil, err
	}
	overlays := func(section string) bool { return len(kube.Map(entry.Get(section).Tree())) > 0 }
	if len(documents) > 1 && slices.ContainsFunc([]string{"spec", "data", "status"}, overlays) {
		return nil, fmt.Errorf("%s holds several documents, so its spec, data and status cannot be overlaid", name)
	}
	entry.Get("metadata").KeepAsTyped()
	for _, document := range documents {
		if !document.Get("metadata").IsMap() {
			return nil, yamlfile.Bad(document.Position, "a source file needs the field metadata, and %s has none", name)
		}
		o := &overlayer{}
		objects = append(objects, o.object(kube.Map(document.StrictTree()), kube.Map(entry.StrictTree())))
		if o.clash != "" {
			return nil, fmt.Errorf("%s is a map or a list of maps in %s and something else here, at which the generator crashes", o.clash, name)
		}
	}
	return objects, nil
}

func (t *template) readSource(at yamlfile.Position, name string) ([]*yamlfile.Node, error) {
	path, err := t.findSource(at, t.dir, name, true)
	if err != nil {
		return nil, err
	}
	content, err := t.Files.Bytes(path)
	if err != nil {
		return nil, err
	}
	text := string(yamlfile.Text(content))
	if mcp := t.spec.Text("mcp"); mcp != "" {
		text = strings.ReplaceAll(text, "$mcp", mcp)
	}
	documents, err := yamlfile.Parse(path, []byte(text))
	if err == nil && documents == nil {
		t.warn(at, fmt.Sprintf("The source file %s holds no object.", name), "")
	}
	return documents, err
}

// overlayer lays a PolicyGenTemplate's entry over a source object.
type overlayer struct {
	// clash is a key under which the two have values of different shapes.
	clash string
}

// object changes and returns the source.
func (o *overlayer) object(source, entry tree) tree {
	metadata := kube.Map(source["metadata"])
	for _, key := range [...]string{"name", "namespace"} {
		if value := kube.Text(entry, "metadata", key); value != "" {
			metadata[key] = value
		}
	}
	for _, key := range [...]string{"labels", "annotations"} {
		if given := kube.Map(kube.At(entry, "metadata", key)); len(given) > 0 {
			metadata[key] = o.merge(kube.Map(metadata[key]), given)
		}
	}
	for _, section := range overlaid {
		if kube.Map(source[section]) != nil || kube.Map(entry[section]) != nil {
			source[section] = o.merge(kube.Map(source[section]), kube.Map(entry[section]))
		}
	}
	return source
}

// merge goes key by key, and drops the placeholders that nothing fills. It enters a nested map only where the overlay does.
func (o *overlayer) merge(source, given tree) tree {
	merged := kube.Copy(source)
	for key, value := range source {
		if text, isText := value.(string); isText && given[key] == nil && (text == "" || strings.HasPrefix(text, "$")) {
			delete(merged, key)
		}
	}
	for _, key := range kube.Keys(given) {
		if given[key] != nil {
			merged[key] = o.value(key, source[key], given[key])
		} else if merged[key] == nil {
			merged[key] = nil
		}
	}
	return merged
}

func (o *overlayer) value(key string, source, given any) any {
	if kube.Map(source) != nil {
		if kube.Map(given) == nil {
			o.clash = key
		}
		return o.merge(kube.Map(source), kube.Map(given))
	}
	items := kube.List(source)
	if len(items) == 0 || kube.Map(items[0]) == nil {
		return given
	}
	overlays, isList := given.([]any)
	if !isList || slices.ContainsFunc(overlays, func(item any) bool { return kube.Map(item) == nil }) {
		o.clash = key
	}
	merged := slices.Clone(items) // lists of maps merge by position
	for i, item := range overlays {
		if i < len(merged) {
			merged[i] = o.value(key, merged[i], item)
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}
