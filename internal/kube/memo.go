package kube

// memo is one thing that was worked out from a Part. The list only grows, at its head, so it is read without a lock.
type memo struct {
	next *memo
	// entry is a *keyed.
	entry any
}

type keyed[K comparable, V any] struct {
	memo
	key   K
	value V
}

// mostKeys bounds what a Part that the fleet shares remembers for keys that are each one cluster's own.
const mostKeys = 8

// Memo returns what build made the first time that a T was asked of this Part.
func Memo[T any](p *Part, build func() T) T { return MemoFor(p, struct{}{}, build) }

// MemoFor is Memo for what depends on a key too. Only the first few keys are remembered.
func MemoFor[K comparable, V any](p *Part, key K, build func() V) V {
	if p == nil {
		return build()
	}
	known, others := recall[K, V](p.memos.Load(), key)
	if known != nil {
		return *known
	}
	if others >= mostKeys {
		return build()
	}
	made := &keyed[K, V]{key: key, value: build()}
	made.entry = made
	for {
		made.next = p.memos.Load()
		if first, _ := recall[K, V](made.next, key); first != nil {
			return *first
		}
		if p.memos.CompareAndSwap(made.next, &made.memo) {
			return made.value
		}
	}
}

// recall returns a key's value, or else how many other keys have one.
func recall[K comparable, V any](m *memo, key K) (value *V, others int) {
	for ; m != nil; m = m.next {
		entry, ofType := m.entry.(*keyed[K, V])
		if !ofType {
			continue
		}
		if entry.key == key {
			return &entry.value, others
		}
		others++
	}
	return nil, others
}
