package rehearse

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/sim/internal/dump"
)

// absent is the value of what does not exist, and present that of an object as a whole.
const absent, present = "(absent)", "(present)"

// side is a value before or after the change. Whether it changed is told from actual, and only shown may be recorded.
type side struct{ actual, shown any }

func sideOf(o *kube.Object, scopes []secret.Scope) side {
	// The scope of no ledger still withholds a Secret's own values.
	return side{written(o, nil), written(o, append(slices.Clip(scopes), secret.Scope{}))}
}

// written returns the parts of an object that people write, or nil if it is gone.
func written(o *kube.Object, scopes []secret.Scope) any {
	if !o.Live() {
		return nil
	}
	if api.Namespace.Describes(o.APIVersion, o.Kind) { // these are the server's
		o = o.Copy()
		o.Spec, o.Labels = nil, kube.Without(o.Labels, corev1.LabelMetadataName)
	}
	tree, metadata := dump.Shown(o, scopes), map[string]any{}
	for _, field := range []string{"labels", "annotations"} {
		if value := kube.At(tree, "metadata", field); value != nil {
			metadata[field] = value
		}
	}
	return kube.With[any](kube.Without(tree, "apiVersion", "kind", "status"), "metadata", metadata)
}

// fields is a set of paths in one object. A list counts as one field.
type fields map[string]bool

func wholeList(path string) string {
	list, _, _ := strings.Cut(path, "[")
	return list
}

// with adds those that a write changed.
func (f fields) with(c kube.Change) fields {
	if f == nil {
		f = fields{}
	}
	old, now := written(c.Old, nil), written(c.New, nil)
	for _, e := range differ("", side{old, old}, side{now, now}) {
		f[wholeList(e.Field)] = true
	}
	return f
}

// overlap reports whether a path is one of the fields, or lies above or below one.
func (f fields) overlap(path string) bool {
	path = wholeList(path) + "."
	for field := range f {
		if strings.HasPrefix(path, field+".") || strings.HasPrefix(field+".", path) {
			return true
		}
	}
	return path == "."
}

// differences returns those of the fields in which two versions of an object differ.
func (f fields) differences(before, after side) []change.Edit {
	if before.actual != nil && after.actual == nil {
		return []change.Edit{{From: present, To: absent}}
	}
	edits := slices.DeleteFunc(differ("", before, after), func(e change.Edit) bool { return !f.overlap(e.Field) })
	if before.actual == nil && after.actual != nil && len(edits) == 0 {
		return []change.Edit{{From: absent, To: present}}
	}
	return edits
}

func differ(path string, before, after side) (edits []change.Edit) {
	switch {
	case kube.SameTree(before.actual, after.actual):
		return nil
	case before.opensAsMap() && after.opensAsMap():
		for _, key := range kube.Keys(kube.Union(kube.Map(before.actual), kube.Map(after.actual))) {
			edits = append(edits, differ(below(path, key), before.field(key), after.field(key))...)
		}
		if edits != nil || path == "" || path == "metadata" {
			return edits
		}
	case before.opensAsList() && after.opensAsList():
		return differInItems(path, before, after)
	}
	return []change.Edit{edit(path, before, after)}
}

func below(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

// differInItems pairs the items that lie between those that both lists begin and end with.
func differInItems(path string, before, after side) (edits []change.Edit) {
	old, now := kube.List(before.actual), kube.List(after.actual)
	for len(old) > 0 && len(now) > 0 && kube.SameTree(old[len(old)-1], now[len(now)-1]) {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	for i := range max(len(old), len(now)) {
		itemPath := fmt.Sprintf("%s[%d]", path, i)
		switch {
		case i >= len(old):
			edits = append(edits, edit(itemPath, side{}, after.item(i)))
		case i >= len(now):
			edits = append(edits, edit(itemPath, before.item(i), side{}))
		default:
			edits = append(edits, differ(itemPath, before.item(i), after.item(i))...)
		}
	}
	return edits
}

// opensAsMap is false where a key is withheld, for a path would name it.
func (s side) opensAsMap() bool {
	actual, isMap := s.actual.(map[string]any)
	shown := kube.Map(s.shown)
	for key := range actual {
		if _, has := shown[key]; !has {
			return false
		}
	}
	return isMap || s.actual == nil
}

// opensAsList is true of a list of maps. One of plain values reads better whole.
func (s side) opensAsList() bool {
	items := kube.List(s.actual)
	return len(items) > 0 && len(items) == len(kube.List(s.shown)) && kube.Map(items[0]) != nil
}

func (s side) field(key string) side { return side{kube.At(s.actual, key), kube.At(s.shown, key)} }
func (s side) item(i int) side       { return side{kube.List(s.actual)[i], kube.List(s.shown)[i]} }
func (s side) withheld() bool        { return !kube.SameTree(s.actual, s.shown) }

// edit withholds both values if either came from a Secret: the other may be the same but for a letter.
func edit(path string, before, after side) change.Edit {
	from, to := before.text(), after.text()
	if from == to { // "1" has become 1
		from, to = kube.Readable(before.shown), kube.Readable(after.shown)
	}
	if before.withheld() || after.withheld() {
		from, to = before.redacted(), after.redacted()
	}
	return change.Edit{Place: change.Place{Field: path}, From: from, To: to}
}

func (s side) text() string {
	if s.actual == nil {
		return absent
	}
	if text, isText := s.shown.(string); isText {
		return text
	}
	return kube.Readable(s.shown)
}

func (s side) redacted() string {
	if s.actual == nil {
		return absent
	}
	return history.Redacted
}
