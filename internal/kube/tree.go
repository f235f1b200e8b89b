package kube

import (
	"maps"
	"reflect"
	"slices"
)

// Map returns a JSON tree as an object, or nil if it is something else.
func Map(tree any) map[string]any {
	m, _ := tree.(map[string]any)
	return m
}

// List returns a JSON tree as a list, or nil if it is something else.
func List(tree any) []any {
	l, _ := tree.([]any)
	return l
}

// At returns what lies under the keys, or nil.
func At(tree any, keys ...string) any {
	for _, key := range keys {
		tree = Map(tree)[key]
	}
	return tree
}

// Text returns the string under the keys, or "".
func Text(tree any, keys ...string) string {
	s, _ := At(tree, keys...).(string)
	return s
}

// SameTree reports whether two JSON trees are equal.
func SameTree(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && (sameMap(a, b) || maps.EqualFunc(a, b, SameTree))
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, SameTree)
	default:
		return a == b
	}
}

// sameMap reports whether two maps are one. Versions of an object share most of theirs.
func sameMap[V any](a, b map[string]V) bool {
	return reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer()
}

// MergePatch applies a JSON merge patch. The result shares what it can with both arguments.
func MergePatch(tree, patch any) any {
	changes, ok := patch.(map[string]any)
	if !ok {
		return patch
	}
	merged := Copy(Map(tree))
	for key, change := range changes {
		if change == nil {
			delete(merged, key)
		} else {
			merged[key] = MergePatch(merged[key], change)
		}
	}
	return merged
}

// Copy returns a shallow copy that is never nil.
func Copy[K comparable, V any](m map[K]V) map[K]V {
	if m == nil {
		return map[K]V{}
	}
	return maps.Clone(m)
}

// With returns a copy of m that has one more entry.
func With[V any](m map[string]V, key string, value V) map[string]V {
	m = Copy(m)
	m[key] = value
	return m
}

// Without returns m less the keys: a copy, or m itself if it has none of them.
func Without[V any](m map[string]V, keys ...string) map[string]V {
	for _, key := range keys {
		if _, ok := m[key]; ok {
			m = maps.Clone(m)
			delete(m, key)
		}
	}
	return m
}

// Union returns the entries of all the maps; later ones win.
func Union[V any](all ...map[string]V) map[string]V {
	union := map[string]V{}
	for _, m := range all {
		maps.Copy(union, m)
	}
	return union
}

// Keys returns a map's keys in order.
func Keys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

// Walk calls visit for every JSON object in the tree, parents first, in key order.
func Walk(tree any, visit func(map[string]any)) {
	if m := Map(tree); m != nil {
		visit(m)
		for _, key := range Keys(m) {
			Walk(m[key], visit)
		}
	}
	for _, item := range List(tree) {
		Walk(item, visit)
	}
}

// MapText returns a copy of the tree with every key and string passed through change.
func MapText(tree any, change func(string) string) any {
	switch tree := tree.(type) {
	case map[string]any:
		out := make(map[string]any, len(tree))
		for key, value := range tree {
			out[change(key)] = MapText(value, change)
		}
		return out
	case []any:
		out := make([]any, len(tree))
		for i, item := range tree {
			out[i] = MapText(item, change)
		}
		return out
	case string:
		return change(tree)
	default:
		return tree
	}
}

// applyChange makes to full the change that turned before into after; before is a subset of full.
func applyChange(full, before, after any) any {
	was, now := Map(before), Map(after)
	if was == nil || now == nil || Map(full) == nil {
		return after
	}
	out := Copy(Map(full))
	for key := range was {
		if _, kept := now[key]; !kept {
			delete(out, key)
		}
	}
	for key, value := range now {
		if _, present := out[key]; !present || !SameTree(was[key], value) {
			out[key] = applyChange(out[key], was[key], value)
		}
	}
	return out
}
