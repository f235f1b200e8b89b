package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// growing finds objects that grew step by step to over half of a limit. One that is merely large is no error.
func growing(sc scope) (found []*symptom) {
	const steps = 4
	byObject := map[history.Ref][]*history.Size{}
	for _, size := range sc.Sizes {
		byObject[size.Object] = append(byObject[size.Object], size)
	}
	for _, first := range sc.Sizes {
		sizes := byObject[first.Object]
		last := sizes[len(sizes)-1]
		if first == sizes[0] && len(sizes) >= steps && last.Bytes >= last.Limit/2 {
			found = append(found, growthSymptom(sc, sizes))
		}
	}
	return found
}

func growthSymptom(sc scope, sizes []*history.Size) *symptom {
	first, last := sizes[0], sizes[len(sizes)-1]
	writer := cmp.Or(sizes[len(sizes)/2].Writer, "another process")
	s := cause(growth, first.T, "The field %s of %s keeps growing, written by %s, towards the server's limit of %d bytes.", last.Field, last.Object, writer, last.Limit).
		on(last.Object, last.Field).
		seen("%d bytes at %s, %d at %s", first.Bytes, first.T, last.Bytes, last.T).
		try("Have the writer bound what it stores there.")
	for _, r := range sc.Refusals {
		if r.Object == last.Object && Final(*r) {
			s.effect(rejected, "%s", refusalSentence(*r))
		}
	}
	refused := len(s.Effects) > 0
	nearLimit := last.Bytes >= last.Limit/10*8
	// A root's status grows with the fleet, and stops with it.
	bounded := last.Field == "status" && last.Object.Kind == api.Policy.Name
	if !refused && (!nearLimit || bounded) {
		s.warning()
	}
	return s
}
