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
	// stored has the kind of each bucket. It is replaced, never edited.
	stored []*Kind
}

// NewStore returns an empty store that serves the kinds.
func NewStore(kinds Kinds) *Store { return &Store{base: kinds, buckets: map[KindID]*bucket{}} }

// Lookup returns a served kind, or nil.
func (s *Store) Lookup(apiVersion, name string) *Kind {
	kind := s.base.Lookup(apiVersion, name)
	if kind != nil && kind.Builtin { // no CRD takes its place
		return kind
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if _, replaced := s.added[schema.GroupKind{Group: GroupOf(apiVersion), Kind: name}]; replaced {
		return s.added.Lookup(apiVersion, name)
	}
	return kind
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
	return s.buckets[kind.ID].get(key)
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
	return s.buckets[index.Kind.ID].find(index, value)
}

// Count returns how many objects Find would.
func (s *Store) Count(index *Index, value string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.buckets[index.Kind.ID].count(index, value)
}

// Stored returns the kinds of which the store has held an object, to be read only.
func (s *Store) Stored() []*Kind {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.stored
}

// Apply makes the change. Its Old must be what the store holds.
func (s *Store) Apply(c Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.buckets[c.Kind.ID]
	if b == nil {
		b = &bucket{}
		s.buckets[c.Kind.ID] = b
		at, _ := slices.BinarySearchFunc(s.stored, c.Kind, compareKinds)
		s.stored = slices.Clip(slices.Insert(s.stored, at, c.Kind))
	}
	b.put(c.Latest().Key(), c.New)
}

func compareKinds(a, b *Kind) int { return Key{a.Group, a.Name}.Compare(Key{b.Group, b.Name}) }
