// Package kube is how everything in snosim holds and exchanges API objects: an immutable
// Object, a Store that indexes them, and a Client that is the same on every kind of cluster.
package kube

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Key names an object of a known kind.
type Key struct{ Namespace, Name string }

func (k Key) String() string {
	if k.Namespace == "" {
		return k.Name
	}
	return k.Namespace + "/" + k.Name
}

// Compare orders keys by namespace, then name.
func (k Key) Compare(other Key) int {
	if order := strings.Compare(k.Namespace, other.Namespace); order != 0 {
		return order
	}
	return strings.Compare(k.Name, other.Name)
}

// Object is one version of an API object. Once a Client or a Store has seen it, it never
// changes: take a Copy, and replace its maps and slices instead of editing them.
type Object struct {
	APIVersion, Kind string
	metav1.ObjectMeta
	Spec, Status *Part
	// Rest is a JSON object of the other top-level fields, such as a ConfigMap's data.
	Rest *Part
}

// Key returns the object's namespace and name.
func (o *Object) Key() Key { return Key{o.Namespace, o.Name} }

// Copy returns a shallow copy.
func (o *Object) Copy() *Object {
	c := *o
	return &c
}

// WithSpec returns a copy that has another spec.
func (o *Object) WithSpec(spec *Part) *Object {
	c := *o
	c.Spec = spec
	return &c
}

// WithStatus returns a copy that has another status.
func (o *Object) WithStatus(status *Part) *Object {
	c := *o
	c.Status = status
	return &c
}

// WithLabels returns a copy that has these labels as well.
func (o *Object) WithLabels(labels map[string]string) *Object {
	c := *o
	c.Labels = extended(o.Labels, labels)
	return &c
}

// WithAnnotations returns a copy that has these annotations as well.
func (o *Object) WithAnnotations(annotations map[string]string) *Object {
	c := *o
	c.Annotations = extended(o.Annotations, annotations)
	return &c
}

// extended makes no new map where the entries are all there.
func extended(entries, more map[string]string) map[string]string {
	for key, value := range more {
		if have, present := entries[key]; !present || have != value {
			return Union(entries, more)
		}
	}
	return entries
}

// OwnedBy returns a copy that is garbage-collected with owner.
func (o *Object) OwnedBy(owner *Object) *Object {
	c, controller := *o, true
	c.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID, Controller: &controller,
	}}
	return &c
}

// Deleting reports whether only finalizers keep the object.
func (o *Object) Deleting() bool { return o.DeletionTimestamp != nil }

// Live reports whether the object exists and is not being deleted.
func (o *Object) Live() bool { return o != nil && !o.Deleting() }

// SameContent reports whether writing one over the other would change nothing.
func (o *Object) SameContent(other *Object) bool {
	return o.Status.Equal(other.Status) && o.Spec.Equal(other.Spec) && o.Rest.Equal(other.Rest) &&
		SameText(o.Labels, other.Labels) && SameText(o.Annotations, other.Annotations) &&
		slices.Equal(o.Finalizers, other.Finalizers) &&
		slices.EqualFunc(o.OwnerReferences, other.OwnerReferences, func(a, b metav1.OwnerReference) bool { return a.UID == b.UID })
}

// SameText compares labels or annotations, at once where they are shared.
func SameText(a, b map[string]string) bool {
	return sameMap(a, b) || maps.Equal(a, b)
}

// Field returns a top-level field other than the metadata, to be read only.
func (o *Object) Field(name string) any {
	if name == "spec" || name == "status" {
		return o.Holder(name).Tree()
	}
	return o.Rest.Map()[name]
}

// Holder returns the Part in which a top-level field lies, other than the metadata.
func (o *Object) Holder(field string) *Part {
	switch field {
	case "spec":
		return o.Spec
	case "status":
		return o.Status
	}
	return o.Rest
}

// Tree returns the object as decoded JSON. Only the top level and the metadata are the caller's own.
func (o *Object) Tree() map[string]any {
	tree := Copy(o.Rest.Map())
	tree["apiVersion"], tree["kind"] = o.APIVersion, o.Kind
	tree["metadata"], _ = runtime.DefaultUnstructuredConverter.ToUnstructured(&o.ObjectMeta) // cannot fail for this type
	if o.Spec != nil {
		tree["spec"] = o.Spec.Tree()
	}
	if o.Status != nil {
		tree["status"] = o.Status.Tree()
	}
	return tree
}

// FromTree makes an Object that shares the tree's contents.
func FromTree(tree map[string]any) (*Object, error) {
	o := &Object{
		APIVersion: Text(tree, "apiVersion"), Kind: Text(tree, "kind"),
		Spec: OfTree(tree["spec"]), Status: OfTree(tree["status"]),
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(Map(tree["metadata"]), &o.ObjectMeta); err != nil {
		// The JSON decoder's message names the field; the converter's does not.
		return nil, fmt.Errorf("metadata: %w", cmp.Or(json.Unmarshal(OfTree(tree["metadata"]).JSON(), &o.ObjectMeta), err))
	}
	rest := maps.Clone(tree)
	for _, key := range [...]string{"apiVersion", "kind", "metadata", "spec", "status"} {
		delete(rest, key)
	}
	if len(rest) > 0 {
		o.Rest = OfTree(rest)
	}
	return o, nil
}

type decoded struct {
	object *Object
	err    error
}

// whole is an object as the value of a Part.
type whole struct{ *Object }

func (w *whole) MarshalJSON() ([]byte, error) { return w.JSON(), nil }
func (w *whole) JSONSize() int                { return w.Size() }

func (w *whole) Same(other any) bool {
	o := other.(*whole)
	return w.Key() == o.Key() && w.Kind == o.Kind && w.ResourceVersion == o.ResourceVersion && w.SameContent(o.Object)
}

// OfObject returns the object as a Part, which ObjectOf gives back with its own Parts still shared.
func OfObject(o *Object) *Part { return Of(whole{o}) }

// ObjectOf reads a Part as an object, once for all who share it.
func ObjectOf(p *Part) (*Object, error) {
	if Typed[whole](p) {
		return As[whole](p).Object, nil
	}
	d := Memo(p, func() decoded {
		o, err := FromTree(p.Map())
		return decoded{o, err}
	})
	return d.object, d.err
}

// JSON encodes the object.
func (o *Object) JSON() []byte {
	metadata, _ := json.Marshal(&o.ObjectMeta) // cannot fail for this type
	out := fmt.Appendf(make([]byte, 0, o.Size()), `{"apiVersion":%q,"kind":%q,"metadata":%s`, o.APIVersion, o.Kind, metadata)
	if o.Spec != nil {
		out = append(append(out, `,"spec":`...), o.Spec.JSON()...)
	}
	if o.Status != nil {
		out = append(append(out, `,"status":`...), o.Status.JSON()...)
	}
	if rest := o.Rest.JSON(); o.Rest != nil && len(rest) > len("{}") {
		return append(append(out, ','), rest[1:]...)
	}
	return append(out, '}')
}

// Decode reads an object from JSON that an API server wrote. Parts that equal those of
// previous, which may be nil, are shared with it and so are not parsed again.
func Decode(text []byte, previous *Object) (*Object, error) {
	return DecodeOver(text, func(Key) *Object { return previous })
}

// DecodeOver is Decode for text that may be any object: find returns its previous version, or nil.
func DecodeOver(text []byte, find func(Key) *Object) (*Object, error) {
	fields, err := SplitJSON(text)
	if err != nil {
		return nil, err
	}
	o, previous, rest := &Object{}, &Object{}, []byte(nil)
	for _, field := range fields {
		switch field.Name {
		case "apiVersion":
			o.APIVersion = string(bytes.Trim(field.Value, `"`))
		case "kind":
			o.Kind = string(bytes.Trim(field.Value, `"`))
		case "metadata":
			if err := json.Unmarshal(field.Value, &o.ObjectMeta); err != nil {
				return nil, fmt.Errorf("decoding metadata: %w", err)
			}
			o.ManagedFields, previous = nil, cmp.Or(find(o.Key()), previous)
		case "spec":
			o.Spec = ofText(field.Value, previous.Spec)
		case "status":
			o.Status = ofText(field.Value, previous.Status)
		default:
			rest = fmt.Appendf(rest, ",%q:%s", field.Name, field.Value)
		}
	}
	if rest != nil {
		rest[0] = '{'
		o.Rest = ofText(append(rest, '}'), previous.Rest)
	}
	return o, nil
}
