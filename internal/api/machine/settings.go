package machine

import (
	"cmp"
	"encoding/base64"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// section is a part of a MachineConfig's spec.
type section struct {
	name string
	path []string
	// keyedBy is the field that names an entry, in a list that is merged entry by entry.
	keyedBy string
}

func field(name string) *section { return &section{name: name, path: []string{name}} }

func ignitionList(group, name, keyedBy string) *section {
	return &section{name: name, path: []string{"config", group, name}, keyedBy: keyedBy}
}

var (
	kernelArguments = field("kernelArguments")
	kernelType      = field("kernelType")
	extensions      = field("extensions")
	fips            = field("fips")
	files           = ignitionList("storage", "files", "path")
	links           = ignitionList("storage", "links", "path")
	units           = ignitionList("systemd", "units", "name")
	users           = ignitionList("passwd", "users", "name")

	sections = []*section{
		kernelArguments, kernelType, extensions, fips, field("osImageURL"), files, links, units, users,
		{name: "kargs", path: []string{"config", "kernelArguments"}},
		ignitionList("passwd", "groups", "name"),
		ignitionList("storage", "disks", "device"),
		ignitionList("storage", "filesystems", "device"),
		ignitionList("storage", "raid", "name"),
		ignitionList("storage", "directories", "path"),
	}
)

// setting is the least that can change on a node: a field of the spec, or one file, unit or user.
type setting struct {
	*section
	// entry is empty for a whole field.
	entry  string
	value  any
	digest string
}

func newSetting(in *section, entry string, value any) setting {
	return setting{section: in, entry: entry, value: value, digest: shortDigest(kube.OfTree(value))}
}

func (s setting) key() string { return s.name + ":" + s.entry }

func (s setting) is(other setting) bool { return s.section == other.section && s.entry == other.entry }

type settings []setting

// settingsOf leaves out what is as good as absent.
func settingsOf(spec *kube.Part) settings {
	return kube.Memo(spec, func() (all settings) {
		for _, in := range sections {
			value := kube.At(spec.Tree(), in.path...)
			if in.keyedBy == "" && !isDefault(value) {
				all = append(all, newSetting(in, "", value))
			} else if in.keyedBy != "" {
				for _, entry := range kube.List(value) {
					all = append(all, newSetting(in, kube.Text(entry, in.keyedBy), entry))
				}
			}
		}
		return all
	})
}

func isDefault(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil || value == false || value == "" || value == "default"
}

// texts returns a field that is a text or a list of them.
func (all settings) texts(in *section) (texts []string) {
	for _, s := range all {
		if s.section != in {
			continue
		}
		if text, is := s.value.(string); is {
			texts = append(texts, text)
		}
		for _, item := range kube.List(s.value) {
			texts = append(texts, kube.Text(item))
		}
	}
	return texts
}

// merge lays MachineConfigs over each other, in order.
func merge(configs []*kube.Object) (merged settings) {
	for _, config := range configs {
		for _, s := range settingsOf(config.Spec) {
			if at := slices.IndexFunc(merged, s.is); at >= 0 {
				merged[at] = newSetting(s.section, s.entry, overlay(merged[at].value, s.value))
			} else {
				merged = append(merged, s)
			}
		}
	}
	slices.SortFunc(merged, func(a, b setting) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.entry, b.entry)) })
	return merged
}

// overlay joins lists, and lets the later of other values win.
func overlay(below, above any) any {
	switch above := above.(type) {
	case nil:
		return below
	case []any:
		return slices.Concat(kube.List(below), above)
	case map[string]any:
		merged := kube.Copy(kube.Map(below))
		for key, value := range above {
			merged[key] = overlay(merged[key], value)
		}
		return merged
	}
	return above
}

// spec returns the settings as a MachineConfig has them.
func (all settings) spec() *kube.Part {
	tree := map[string]any{"kernelType": "default", "config": map[string]any{"ignition": map[string]any{"version": "3.2.0"}}}
	for _, s := range all {
		parent, last := tree, s.path[len(s.path)-1]
		for _, key := range s.path[:len(s.path)-1] {
			if parent[key] == nil {
				parent[key] = map[string]any{}
			}
			parent = kube.Map(parent[key])
		}
		if s.keyedBy == "" {
			parent[last] = s.value
		} else {
			parent[last] = append(kube.List(parent[last]), s.value)
		}
	}
	return kube.OfTree(tree)
}

// changes returns the settings that differ. One that was removed has no value.
func changes(before, after settings) (changed []setting) {
	for _, s := range after {
		if at := slices.IndexFunc(before, s.is); at < 0 || before[at].digest != s.digest {
			changed = append(changed, s)
		}
	}
	for _, s := range before {
		if !slices.ContainsFunc(after, s.is) {
			changed = append(changed, setting{section: s.section, entry: s.entry})
		}
	}
	return changed
}

// Content is what a generated MachineConfig holds. Files are texts by path, and Units by name.
type Content struct {
	KernelType      string
	KernelArguments []string
	Files, Units    map[string]string
}

// Config returns a MachineConfig with the content.
func (c Content) Config(name string, labels map[string]string) *kube.Object {
	var all settings
	if c.KernelType != "" {
		all = append(all, setting{section: kernelType, value: c.KernelType})
	}
	if len(c.KernelArguments) > 0 {
		all = append(all, setting{section: kernelArguments, value: kube.Of(c.KernelArguments).Tree()})
	}
	for _, path := range kube.Keys(c.Files) {
		source := "data:text/plain;charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(c.Files[path]))
		all = append(all, setting{section: files, value: map[string]any{"path": path, "contents": map[string]any{"source": source}}})
	}
	for _, unit := range kube.Keys(c.Units) {
		all = append(all, setting{section: units, value: map[string]any{"name": unit, "enabled": true, "contents": c.Units[unit]}})
	}
	return api.MachineConfig.New("", name).WithLabels(labels).WithSpec(all.spec())
}
