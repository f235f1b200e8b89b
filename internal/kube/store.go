package kube

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Change is one object going from one version to the next. Old is nil for a creation, New for a deletion.
type Change struct {
	Kind     *Kind
	Old, New *Object
	// Writer is the identity that made the change, where that is known.
	Writer string
}

// Latest returns the new version, or the last one of a deleted object.
func (c Change) Latest() *Object {
	if c.New != nil {
		return c.New
	}
	return c.Old
}

// Index finds objects of one kind by something other than their name.
type Index struct {
	Kind   *Kind
	Values func(*Object) []string
}

// LabelIndex finds objects by the value of a label.
func LabelIndex(kind *Kind, label string) *Index {
	return &Index{kind, func(o *Object) []string {
		if value, ok := o.Labels[label]; ok {
			return []string{value}
		}
		return nil
	}}
}

// Store holds the objects and kinds of one cluster: the truth of a fake one, or the cache of
// a real one. It is safe for concurrent use, and every answer is sorted by key.
type Store struct {
	mu      sync.RWMutex
	base    Kinds // shared between clusters
	added   Kinds
	buckets map[KindID]*bucket
}

// bucket holds one kind. Sorted slices cost a fleet far less memory than maps would.
type bucket struct {
	kind       *Kind
	all        []*Object       // while there are few
	namespaces shelves         // in place of all, once there are many
	byKey      map[Key]*Object // beside namespaces
	indexes    map[*Index]shelves
}

const splitBucketAt = 256

// NewStore returns an empty store that serves the kinds.
func NewStore(kinds Kinds) *Store { return &Store{base: kinds, buckets: map[KindID]*bucket{}} }

// Lookup returns a served kind, or nil.
func (s *Store) Lookup(apiVersion, name string) *Kind {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if _, replaced := s.added[schema.GroupKind{Group: GroupOf(apiVersion), Kind: name}]; replaced {
		return s.added.Lookup(apiVersion, name)
	}
	return s.base.Lookup(apiVersion, name)
}

// Serve adds a kind, or withdraws it.
func (s *Store) Serve(kind *Kind, served bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.added == nil {
		s.added = Kinds{}
	}
	s.added[kind.ID.Value()] = kind
	if !served {
		s.added[kind.ID.Value()] = nil
	}
}

// Get returns an object, or nil.
func (s *Store) Get(kind *Kind, key Key) *Object {
	s.mu.RLock()
	defer s.mu.RUnlock()
	b := s.buckets[kind.ID]
	if b == nil {
		return nil
	}
	if b.byKey != nil {
		return b.byKey[key]
	}
	if i, found := search(b.all, key); found {
		return b.all[i]
	}
	return nil
}

// List returns the objects of a namespace, or with "" of all namespaces.
func (s *Store) List(kind *Kind, namespace string) []*Object {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.buckets[kind.ID].list(namespace)
}

// Find returns the objects for which the index gives the value.
func (s *Store) Find(index *Index, value string) []*Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.buckets[index.Kind.ID]
	if b == nil {
		return nil
	}
	if b.indexes[index] == nil {
		if b.indexes == nil {
			b.indexes = map[*Index]shelves{}
		}
		b.indexes[index] = shelves{}
		for _, o := range b.list("") {
			reindex(index, b.indexes[index], nil, o)
		}
	}
	return b.indexes[index].list(value)
}

// Stored returns the kinds of which the store has held an object.
func (s *Store) Stored() []*Kind {
	s.mu.RLock()
	defer s.mu.RUnlock()
	kinds := make([]*Kind, 0, len(s.buckets))
	for _, b := range s.buckets {
		kinds = append(kinds, b.kind)
	}
	slices.SortFunc(kinds, func(a, b *Kind) int {
		return Key{a.Group, a.Name}.Compare(Key{b.Group, b.Name})
	})
	return kinds
}

// Apply makes the change. Its Old must be what the store holds.
func (s *Store) Apply(c Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.buckets[c.Kind.ID]
	if b == nil {
		b = &bucket{kind: c.Kind}
		s.buckets[c.Kind.ID] = b
	}
	key := c.Latest().Key()
	if b.namespaces != nil {
		b.namespaces.put(key.Namespace, key, c.New)
		if b.byKey[key] = c.New; c.New == nil {
			delete(b.byKey, key)
		}
	} else if b.all = replace(b.all, key, c.New); len(b.all) > splitBucketAt {
		b.namespaces, b.byKey = shelves{}, map[Key]*Object{}
		for _, o := range b.all {
			b.namespaces.put(o.Namespace, o.Key(), o)
			b.byKey[o.Key()] = o
		}
		b.all = nil
	}
	for index, entries := range b.indexes {
		reindex(index, entries, c.Old, c.New)
	}
}

func (b *bucket) list(namespace string) []*Object {
	switch {
	case b == nil:
		return nil
	case namespace != "" && b.namespaces != nil:
		return b.namespaces.list(namespace)
	case namespace != "":
		first, _ := search(b.all, Key{Namespace: namespace})
		end, _ := search(b.all, Key{Namespace: namespace + "\x00"})
		return slices.Clone(b.all[first:end])
	}
	all := slices.Clone(b.all)
	for _, name := range Keys(b.namespaces) {
		for _, page := range b.namespaces[name] {
			all = append(all, page...)
		}
	}
	return all
}

func reindex(index *Index, entries shelves, old, current *Object) {
	var values []string
	if current != nil {
		values = index.Values(current)
	}
	if old != nil {
		for _, value := range index.Values(old) {
			if !slices.Contains(values, value) {
				entries.put(value, old.Key(), nil)
			}
		}
	}
	for _, value := range values {
		entries.put(value, current.Key(), current)
	}
}
