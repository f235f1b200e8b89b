package rehearsed

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics/internal/diagnose"
)

func causesOf(clusters []cluster) []result.RebootCause {
	var causes tally[string]
	for _, c := range clusters {
		for _, cause := range c.causes {
			causes.add(diagnose.ReplaceName(cause.String(), c.name), c.name)
		}
	}
	list := []result.RebootCause{}
	for _, object := range causes.widestFirst() {
		list = append(list, result.RebootCause{Object: object, Clusters: len(causes.names[object])})
	}
	return list
}

func leftOf(clusters []cluster) []result.LeftBehind {
	var left tally[result.LeftBehind]
	for _, c := range clusters {
		for _, place := range c.Left {
			left.add(result.LeftBehind{Object: diagnose.ReplaceName(place.Object.String(), c.name), Field: place.Field}, c.name)
		}
	}
	list := []result.LeftBehind{}
	for _, place := range left.widestFirst() {
		place.Clusters = len(left.names[place])
		list = append(list, place)
	}
	return list
}

func movesOf(clusters []cluster) []result.PolicyMove {
	type move struct{ policy, move string }
	var moves tally[move]
	for _, c := range clusters {
		for _, policy := range c.Gained {
			moves.add(move{policy, result.Gained}, c.name)
		}
		for _, policy := range c.Lost {
			moves.add(move{policy, result.Lost}, c.name)
		}
		for _, policy := range c.waiting {
			moves.add(move{policy, result.Waiting}, c.name)
		}
	}
	list := []result.PolicyMove{}
	for _, m := range moves.widestFirst() {
		list = append(list, result.PolicyMove{Policy: m.policy, Move: m.move, Names: moves.names[m]})
	}
	return list
}

// tally gathers the clusters that have something in common. It takes them one after another.
type tally[Key comparable] struct {
	keys  []Key
	names map[Key][]string
}

func (t *tally[Key]) add(key Key, cluster string) {
	if t.names == nil {
		t.names = map[Key][]string{}
	}
	names := t.names[key]
	if names == nil {
		t.keys = append(t.keys, key)
	}
	if names == nil || names[len(names)-1] != cluster {
		t.names[key] = append(names, cluster)
	}
}

func (t *tally[Key]) widestFirst() []Key {
	return slices.SortedStableFunc(slices.Values(t.keys), func(a, b Key) int { return cmp.Compare(len(t.names[b]), len(t.names[a])) })
}
