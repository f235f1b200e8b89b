package reconcile

import (
	"container/heap"
	"slices"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// queue holds each key once, at the earliest time asked for. It is ordered by time and key,
// so the order in which changes arrived never shows in a result.
type queue struct {
	heap entries
	// first is when the top of the heap is due. A loop asks each of its queues at every step.
	first clock.Time
	// few holds the entries, queued or not, until there are many. From then on byKey does.
	few   []*entry
	byKey map[kube.Key]*entry
}

const manyKeys = 8

type entry struct {
	key      kube.Key
	due      clock.Time
	busyTill clock.Time // a key is never worked on twice at once
	failures int
	position int // in the heap; -1 when not queued
}

func (q *queue) entryOf(key kube.Key) *entry {
	if e := q.byKey[key]; e != nil {
		return e
	}
	for _, e := range q.few {
		if e.key == key {
			return e
		}
	}
	e := &entry{key: key, position: -1}
	switch {
	case len(q.few) < manyKeys && q.byKey == nil:
		q.few = append(q.few, e)
	case q.byKey == nil:
		q.byKey = map[kube.Key]*entry{key: e}
		for _, earlier := range q.few {
			q.byKey[earlier.key] = earlier
		}
		q.few = nil
	default:
		q.byKey[key] = e
	}
	return e
}

func (q *queue) add(e *entry, due clock.Time) {
	switch due = max(due, e.busyTill); {
	case e.position < 0:
		e.due = due
		heap.Push(&q.heap, e)
	case due < e.due:
		e.due = due
		heap.Fix(&q.heap, e.position)
	}
	q.first = q.heap[0].due
}

func (q *queue) next() clock.Time {
	if len(q.heap) == 0 {
		return clock.Never
	}
	return q.first
}

func (q *queue) pop() *entry {
	e := heap.Pop(&q.heap).(*entry)
	if len(q.heap) > 0 {
		q.first = q.heap[0].due
	}
	return e
}

// forget drops an entry that is not queued. Thousands of idle queues then hold next to no memory.
func (q *queue) forget(e *entry) {
	if q.byKey == nil {
		q.few = slices.DeleteFunc(q.few, func(other *entry) bool { return other == e })
		return
	}
	delete(q.byKey, e.key)
	if len(q.byKey) == 0 {
		*q = queue{}
	}
}

type entries []*entry

func (h entries) Len() int { return len(h) }

func (h entries) Less(i, j int) bool {
	if h[i].due != h[j].due {
		return h[i].due < h[j].due
	}
	return h[i].key.Compare(h[j].key) < 0
}

func (h entries) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].position, h[j].position = i, j
}

func (h *entries) Push(x any) {
	e := x.(*entry)
	e.position = len(*h)
	*h = append(*h, e)
}

func (h *entries) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last], *h, e.position = nil, (*h)[:last], -1
	return e
}
