package kube

import (
	"reflect"

	"k8s.io/apimachinery/pkg/api/validation"
)

// Size returns the length of the Part's JSON. For a Part born from a Go value it is an
// estimate that ignores escapes, because encoding every write would cost more than the write.
func (p *Part) Size() int {
	if p == nil {
		return 0
	}
	size := int(p.size.Load())
	if size != 0 {
		return size
	}
	switch value := p.value.(type) {
	case nil:
		size = len(p.text)
		if p.text == nil {
			size = treeSize(p.tree)
		}
	case interface{ JSONSize() int }:
		size = value.JSONSize()
	default:
		size = layoutOf(reflect.TypeOf(value)).sizeOf(reflect.ValueOf(value))
	}
	p.size.Store(int32(size))
	return size
}

// Size estimates the length of the object's JSON.
func (o *Object) Size() int {
	const fixedMetadata, perOwner, perEntry = 200, 200, 6
	size := fixedMetadata + len(o.APIVersion) + len(o.Kind) + len(o.Name) + len(o.Namespace) + perOwner*len(o.OwnerReferences)
	size += TextSize(o.Labels) + TextSize(o.Annotations) + perEntry*(len(o.Labels)+len(o.Annotations))
	return size + o.Spec.Size() + o.Status.Size() + o.Rest.Size()
}

// Exceeds reports whether Size is over a limit. It takes the metadata to be valid, and so reads it only where that could tip the scale.
func (o *Object) Exceeds(limit int) bool {
	const fixed, perEntry = 1 << 10, 400 // more than any valid name, and any label or owner
	most := fixed + validation.TotalAnnotationSizeLimitB + perEntry*(len(o.Labels)+len(o.Annotations)+len(o.OwnerReferences))
	return most+o.Spec.Size()+o.Status.Size()+o.Rest.Size() > limit && o.Size() > limit
}

// TextSize adds up keys and values, as the API server does for annotations.
func TextSize(entries map[string]string) int {
	size := 0
	for key, value := range entries {
		size += len(key) + len(value)
	}
	return size
}

func (l *layout) sizeOf(v reflect.Value) int {
	switch v.Kind() {
	case reflect.String:
		return v.Len() + 2
	case reflect.Pointer:
		if v.Type() == partType {
			return v.Interface().(*Part).Size()
		}
		return l.inner.sizeOf(v.Elem())
	case reflect.Slice:
		size := 2
		for i := range v.Len() {
			size += l.inner.sizeOf(v.Index(i)) + 1
		}
		return size
	case reflect.Map:
		size := 2
		for entry := v.MapRange(); entry.Next(); {
			size += l.sizeOf(entry.Key()) + l.inner.sizeOf(entry.Value()) + 2
		}
		return size
	case reflect.Struct:
		size := 1
		for i, m := range l.members {
			if field := v.Field(i); !field.IsZero() {
				size += len(m.name) + len(`"":,`) + m.sizeOf(field)
			}
		}
		return size
	case reflect.Int64:
		return len(`"2026-01-01T00:00:00Z"`) // nearly every int64 is a timestamp
	default:
		return len("true")
	}
}

// treeSize returns the length of a tree's JSON.
func treeSize(tree any) (size int) {
	switch tree := tree.(type) {
	case map[string]any:
		for key, value := range tree {
			size += quotedSize(key) + len(":,") + treeSize(value)
		}
	case []any:
		for _, item := range tree {
			size += treeSize(item) + len(",")
		}
	case string:
		return quotedSize(tree)
	}
	if size == 0 {
		return len(encode(tree))
	}
	return size + len("{}") - len(",")
}

func quotedSize(text string) int {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			return len(encode(text))
		}
	}
	return len(text) + len(`""`)
}
