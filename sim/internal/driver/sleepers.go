package driver

import "container/heap"

// sleepers is a heap of SNOs' loops, by when they are due.
type sleepers []*stepped

// put files a loop under the time that its last step returned.
func (h *sleepers) put(l *stepped) {
	l.due = l.next
	if l.position < 0 {
		heap.Push(h, l)
	} else {
		heap.Fix(h, l.position)
	}
}

func (h sleepers) Len() int           { return len(h) }
func (h sleepers) Less(i, j int) bool { return h[i].due < h[j].due }

func (h sleepers) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].position, h[j].position = i, j
}

func (h *sleepers) Push(x any) {
	l := x.(*stepped)
	l.position = len(*h)
	*h = append(*h, l)
}

func (h *sleepers) Pop() any {
	last := len(*h) - 1
	l := (*h)[last]
	l.position = -1
	*h = (*h)[:last]
	return l
}
