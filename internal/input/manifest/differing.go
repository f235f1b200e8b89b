package manifest

import "github.com/snosim/snosim/internal/history"

// Differing names the objects that are new or changed in a revision, and then those that it has dropped.
func Differing(before, after []Manifest) (refs []history.Ref) {
	old := map[history.Ref]Manifest{}
	for _, m := range before {
		old[m.Ref()] = m
	}
	kept := map[history.Ref]bool{}
	for _, m := range after {
		kept[m.Ref()] = true
		if was, existed := old[m.Ref()]; !existed || !Fresh(was.Object).SameContent(Fresh(m.Object)) {
			refs = append(refs, m.Ref())
		}
	}
	for _, m := range before {
		if !kept[m.Ref()] {
			refs = append(refs, m.Ref())
		}
	}
	return refs
}
