package kube

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestStoreListsInOrderAsItFillsAndEmpties(t *testing.T) {
	kind := NewKind("v1", "ConfigMap", "configmaps", true)
	store, index, held, random := NewStore(NewKinds([]*Kind{kind})), LabelIndex(kind, "half"), map[Key]*Object{}, rand.New(rand.NewPCG(1, 1))
	const steps = 12_000
	for step := range steps {
		o := kind.New(strconv.Itoa(random.IntN(2)), strconv.Itoa(random.IntN(500))).WithLabels(map[string]string{"half": strconv.Itoa(random.IntN(2))})
		change := Change{Kind: kind, Old: held[o.Key()], New: o}
		if held[o.Key()] = o; step > steps/3 && change.Old != nil || step > steps/2 {
			change.New = nil
			delete(held, o.Key())
		}
		if change.Latest() != nil {
			store.Apply(change)
		}
		if step%50 != 0 {
			continue
		}
		all := slices.SortedFunc(maps.Values(held), func(a, b *Object) int { return a.Key().Compare(b.Key()) })
		less := func(drop func(*Object) bool) []*Object { return slices.DeleteFunc(slices.Clone(all), drop) }
		if !slices.Equal(store.List(kind, ""), all) ||
			!slices.Equal(store.List(kind, "1"), less(func(o *Object) bool { return o.Namespace != "1" })) ||
			!slices.Equal(store.Find(index, "1"), less(func(o *Object) bool { return o.Labels["half"] != "1" })) {
			t.Fatalf("after %d changes, with %d objects, a list is wrong", step, len(held))
		}
	}
}
