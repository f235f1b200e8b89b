package mirror

import (
	"maps"
	"slices"

	"github.com/snosim/snosim/internal/kube"
)

// remembered is how many changes back a new watch can begin. An open one misses none, however slowly it is read.
const remembered = 1000

// version is an object as of one revision. Object is nil where there is none.
type version struct {
	*kube.Object
	revision uint64
}

// entry is a link in the chain of a kind's changes, along which each watch moves at its own pace.
type entry struct {
	old, current version
	// next may be read once followed is closed.
	next     *entry
	followed chan struct{}
}

// journal holds one kind's objects and their latest changes.
type journal struct {
	kind    *kube.Kind
	objects map[kube.Key]version
	// length changes come after oldest, up to newest.
	oldest, newest *entry
	length         int
}

func newJournal(kind *kube.Kind, revision uint64) *journal {
	start := &entry{current: version{revision: revision}, followed: make(chan struct{})}
	return &journal{kind: kind, objects: map[kube.Key]version{}, oldest: start, newest: start}
}

func (j *journal) add(key kube.Key, current version) {
	e := &entry{old: j.objects[key], current: current, followed: make(chan struct{})}
	j.objects[key] = current
	if current.Object == nil {
		delete(j.objects, key)
	}
	j.newest.next = e
	close(j.newest.followed)
	j.newest = e
	if j.length < remembered {
		j.length++
	} else {
		j.oldest = j.oldest.next
	}
}

func (j *journal) list() []version {
	return slices.SortedFunc(maps.Values(j.objects), func(a, b version) int { return a.Key().Compare(b.Key()) })
}

// at returns the entry that the changes after a revision follow, or nil if those are forgotten.
func (j *journal) at(revision uint64) *entry {
	e := j.oldest
	if revision < e.current.revision {
		return nil
	}
	for e.next != nil && e.next.current.revision <= revision {
		e = e.next
	}
	return e
}
