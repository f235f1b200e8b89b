package kube

import (
	"slices"
	"sort"
	"strings"
)

// shelf is objects sorted by key, in pages, so that a change to a crowded one moves few pointers.
// No page is empty.
type shelf [][]*Object

const pageSize = 128

// shelves are shelves by namespace, or by an index's value.
type shelves map[string]shelf

// put places o at key on a shelf; nil removes.
func (m shelves) put(name string, key Key, o *Object) {
	s := m[name]
	if s == nil {
		s = shelf{nil}
	}
	i := sort.Search(len(s)-1, func(i int) bool { return key.Compare(s[i+1][0].Key()) < 0 })
	switch s[i] = replace(s[i], key, o); {
	case len(s[i]) == 0:
		s = slices.Delete(s, i, i+1)
	case len(s[i]) > pageSize:
		s = slices.Replace(s, i, i+1, slices.Clone(s[i][:pageSize/2]), slices.Clone(s[i][pageSize/2:]))
	}
	if m[name] = s; len(s) == 0 {
		delete(m, name)
	}
}

func (m shelves) list(name string) []*Object { return slices.Concat(m[name]...) }

func search(objects []*Object, key Key) (int, bool) {
	return slices.BinarySearchFunc(objects, key, func(o *Object, key Key) int {
		if o.Namespace != key.Namespace {
			return strings.Compare(o.Namespace, key.Namespace)
		}
		return strings.Compare(o.Name, key.Name)
	})
}

// replace puts o at key in a sorted slice; nil removes.
func replace(objects []*Object, key Key, o *Object) []*Object {
	switch i, found := search(objects, key); {
	case found && o != nil:
		objects[i] = o
	case found:
		return slices.Delete(objects, i, i+1)
	case o != nil:
		return slices.Insert(objects, i, o)
	}
	return objects
}
