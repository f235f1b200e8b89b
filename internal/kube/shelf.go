package kube

import (
	"slices"
	"sort"
)

// slot holds the current version of one object. Shelves hold slots, so that an update touches no shelf.
type slot struct{ *Object }

// shelf is slots sorted by key, in pages, so that a change to a crowded one moves few pointers.
// No page is empty.
type shelf [][]*slot

const pageSize = 128

// shelves are shelves by namespace, or by an index's value.
type shelves map[string]shelf

// find returns where a key is, or would go.
func (s shelf) find(key Key) (page, at int, found bool) {
	page = sort.Search(len(s)-1, func(i int) bool { return compareWith(s[i+1][0].Object, key) > 0 })
	at, found = slices.BinarySearchFunc(s[page], key, func(held *slot, key Key) int { return compareWith(held.Object, key) })
	return page, at, found
}

func (m shelves) add(name string, held *slot) {
	s := m[name]
	if s == nil {
		m[name] = shelf{{held}}
		return
	}
	page, at, found := s.find(held.Key())
	if found {
		return
	}
	s[page] = slices.Insert(s[page], at, held)
	if full := s[page]; len(full) > pageSize {
		m[name] = slices.Replace(s, page, page+1, slices.Clone(full[:pageSize/2]), slices.Clone(full[pageSize/2:]))
	}
}

func (m shelves) remove(name string, key Key) {
	s := m[name]
	if s == nil {
		return
	}
	switch page, at, found := s.find(key); {
	case !found:
	case len(s[page]) > 1:
		s[page] = slices.Delete(s[page], at, at+1)
	case len(s) > 1:
		m[name] = slices.Delete(s, page, page+1)
	default:
		delete(m, name)
	}
}

func (s shelf) len() (count int) {
	for _, page := range s {
		count += len(page)
	}
	return count
}

func (s shelf) appendTo(objects []*Object) []*Object {
	objects = slices.Grow(objects, s.len())
	for _, page := range s {
		for _, held := range page {
			objects = append(objects, held.Object)
		}
	}
	return objects
}

func compareWith(o *Object, key Key) int { return o.Key().Compare(key) }
