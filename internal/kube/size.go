package kube

import (
	"reflect"
	"strings"
	"sync"
)

// Size returns the length of the Part's JSON. For a Part born from a Go value it is an
// estimate that ignores escapes, because encoding every write would cost more than the write.
func (p *Part) Size() int {
	if p == nil {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.size == 0 {
		switch value := p.value.(type) {
		case nil:
			p.size = len(p.encode())
		case interface{ JSONSize() int }:
			p.size = value.JSONSize()
		default:
			p.size = sizeOf(reflect.ValueOf(value))
		}
	}
	return p.size
}

// Size estimates the length of the object's JSON.
func (o *Object) Size() int {
	const fixedMetadata, perOwner, perEntry = 200, 200, 6
	size := fixedMetadata + len(o.APIVersion) + len(o.Kind) + len(o.Name) + len(o.Namespace) + perOwner*len(o.OwnerReferences)
	size += TextSize(o.Labels) + TextSize(o.Annotations) + perEntry*(len(o.Labels)+len(o.Annotations))
	return size + o.Spec.Size() + o.Status.Size() + o.Rest.Size()
}

// TextSize adds up keys and values, as the API server does for annotations.
func TextSize(entries map[string]string) int {
	size := 0
	for key, value := range entries {
		size += len(key) + len(value)
	}
	return size
}

func sizeOf(v reflect.Value) int {
	switch v.Kind() {
	case reflect.String:
		return v.Len() + 2
	case reflect.Pointer:
		if v.Type() == partType {
			return v.Interface().(*Part).Size()
		}
		return sizeOf(v.Elem())
	case reflect.Slice:
		size := 2
		for i := range v.Len() {
			size += sizeOf(v.Index(i)) + 1
		}
		return size
	case reflect.Map:
		size := 2
		for entry := v.MapRange(); entry.Next(); {
			size += sizeOf(entry.Key()) + sizeOf(entry.Value()) + 2
		}
		return size
	case reflect.Struct:
		size := 1
		for i, keySize := range keySizes(v.Type()) {
			if field := v.Field(i); !field.IsZero() {
				size += keySize + sizeOf(field)
			}
		}
		return size
	case reflect.Int64:
		return len(`"2026-01-01T00:00:00Z"`) // nearly every int64 is a timestamp
	default:
		return len("true")
	}
}

var keySizesByType sync.Map

func keySizes(t reflect.Type) []int {
	if sizes, ok := keySizesByType.Load(t); ok {
		return sizes.([]int)
	}
	sizes := make([]int, t.NumField())
	for i := range sizes {
		name, _, _ := strings.Cut(t.Field(i).Tag.Get("json"), ",")
		sizes[i] = len(name) + len(`"":,`)
	}
	keySizesByType.Store(t, sizes)
	return sizes
}
