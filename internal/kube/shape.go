package kube

import (
	"fmt"
	"slices"
	"strings"
)

// Shape names the fields that a map may have, each with its own Shape. A name that ends in []
// is that of a list of such maps. The nil Shape allows anything.
type Shape map[string]Shape

// Unknown is a field that a Shape does not allow, with the names that it allows in that place.
type Unknown struct {
	Path, Name string
	Known      []string
}

// Prune returns the tree without the fields that the Shape does not allow. It copies only what it changes.
func (s Shape) Prune(tree any, path string) (any, []Unknown) {
	fields := Map(tree)
	if s == nil || fields == nil {
		return tree, nil
	}
	var unknown []Unknown
	for _, key := range Keys(fields) {
		value, at := fields[key], path+"."+key
		var below []Unknown
		if inner, known := s[key]; known {
			value, below = inner.Prune(value, at)
		} else if inner, known := s[key+"[]"]; known {
			value, below = inner.pruneItems(List(value), at)
		} else {
			fields, unknown = Without(fields, key), append(unknown, Unknown{at, key, s.names()})
		}
		if below != nil {
			fields, unknown = With(fields, key, value), append(unknown, below...)
		}
	}
	return fields, unknown
}

func (s Shape) pruneItems(items []any, path string) (_ any, unknown []Unknown) {
	items = slices.Clone(items)
	for i, item := range items {
		var below []Unknown
		items[i], below = s.Prune(item, fmt.Sprintf("%s[%d]", path, i))
		unknown = append(unknown, below...)
	}
	return items, unknown
}

func (s Shape) names() []string {
	names := Keys(s)
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "[]")
	}
	return names
}
