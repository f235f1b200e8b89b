package kube

import "slices"

// bucket holds one kind. Sorted slices cost a fleet far less memory than maps would.
type bucket struct {
	// few holds the objects until there are many, or enough for an index that is asked for. From then on many does.
	few  []*Object
	many *crowd
}

type crowd struct {
	byKey      map[Key]*slot
	namespaces shelves
	indexes    []indexed
}

type indexed struct {
	*Index
	byValue shelves
}

const indexedFrom, crowdedAt = 8, 256

func (b *bucket) search(key Key) (int, bool) { return slices.BinarySearchFunc(b.few, key, compareWith) }

func (b *bucket) get(key Key) *Object {
	switch {
	case b == nil:
	case b.many != nil:
		if held := b.many.byKey[key]; held != nil {
			return held.Object
		}
	default:
		if i, found := b.search(key); found {
			return b.few[i]
		}
	}
	return nil
}

func (b *bucket) list(namespace string) (objects []*Object) {
	switch {
	case b == nil:
		return nil
	case b.many == nil && namespace == "":
		return slices.Clone(b.few)
	case b.many == nil:
		first, _ := b.search(Key{Namespace: namespace})
		end := len(b.few)
		for end > first && b.few[end-1].Namespace != namespace {
			end--
		}
		return slices.Clone(b.few[first:end])
	case namespace != "":
		return b.many.namespaces[namespace].appendTo(nil)
	}
	for _, name := range Keys(b.many.namespaces) {
		objects = b.many.namespaces[name].appendTo(objects)
	}
	return objects
}

// searched reports whether there are so few objects that an index would cost more than looking at each.
func (b *bucket) searched() bool { return b == nil || b.many == nil && len(b.few) < indexedFrom }

func (b *bucket) find(index *Index, value string) []*Object {
	if b.searched() {
		return slices.DeleteFunc(b.list(""), func(o *Object) bool { return !slices.Contains(index.Values(o), value) })
	}
	return b.crowd().index(index)[value].appendTo(nil)
}

func (b *bucket) count(index *Index, value string) int {
	if b.searched() {
		return len(b.find(index, value))
	}
	return b.crowd().index(index)[value].len()
}

// put places o at key; nil removes.
func (b *bucket) put(key Key, o *Object) {
	if b.many != nil {
		b.many.put(key, o)
		if len(b.many.byKey) == 0 {
			b.many = nil
		}
		return
	}
	switch i, found := b.search(key); {
	case found && o != nil:
		b.few[i] = o
	case found:
		b.few = slices.Delete(b.few, i, i+1)
	case o != nil:
		b.few = slices.Insert(b.few, i, o)
	}
	if len(b.few) == 0 {
		b.few = nil
	} else if len(b.few) > crowdedAt {
		b.crowd()
	}
}

func (b *bucket) crowd() *crowd {
	if b.many == nil {
		b.many = &crowd{byKey: map[Key]*slot{}, namespaces: shelves{}}
		for _, o := range b.few {
			b.many.put(o.Key(), o)
		}
		b.few = nil
	}
	return b.many
}

func (c *crowd) put(key Key, o *Object) {
	held := c.byKey[key]
	switch {
	case held == nil && o == nil:
		return
	case held == nil:
		held = &slot{o}
		c.byKey[key] = held
		c.namespaces.add(key.Namespace, held)
		c.reindex(held, nil, o)
	case o == nil:
		delete(c.byKey, key)
		c.namespaces.remove(key.Namespace, key)
		c.reindex(held, held.Object, nil)
	default:
		c.reindex(held, held.Object, o)
		held.Object = o
	}
}

func (c *crowd) reindex(held *slot, old, current *Object) {
	for _, index := range c.indexes {
		index.move(held, index.valuesOf(old), index.valuesOf(current))
	}
}

// index returns the shelves of an index, which it fills at the first use.
func (c *crowd) index(index *Index) shelves {
	for _, known := range c.indexes {
		if known.Index == index {
			return known.byValue
		}
	}
	made := indexed{index, shelves{}}
	for _, held := range c.byKey {
		made.move(held, nil, index.Values(held.Object))
	}
	c.indexes = append(c.indexes, made)
	return made.byValue
}

func (i indexed) valuesOf(o *Object) []string {
	if o == nil {
		return nil
	}
	return i.Values(o)
}

func (i indexed) move(held *slot, from, to []string) {
	for _, value := range from {
		if !slices.Contains(to, value) {
			i.byValue.remove(value, held.Key())
		}
	}
	for _, value := range to {
		if !slices.Contains(from, value) {
			i.byValue.add(value, held)
		}
	}
}
