package release

import (
	"reflect"
	"slices"
	"testing"
)

// An entry that is the same everywhere leaves a branch in some agent that no scenario can reach.
func TestEveryEntryVaries(t *testing.T) {
	t.Parallel()
	var tables []*Behaviour
	for release := range Releases {
		tables = append(tables, Table(release))
		for defect := range Defects {
			tables = append(tables, Table(release, defect))
		}
	}
	for _, entry := range reflect.VisibleFields(reflect.TypeFor[Behaviour]()) {
		value := func(b *Behaviour) any { return reflect.ValueOf(*b).FieldByIndex(entry.Index).Interface() }
		differs := func(b *Behaviour) bool { return value(b) != value(tables[0]) }
		if !slices.ContainsFunc(tables, differs) {
			t.Errorf("%s is %v in every release, with or without a defect", entry.Name, value(tables[0]))
		}
	}
}

func TestEveryDefectChangesEveryRelease(t *testing.T) {
	t.Parallel()
	for release := range Releases {
		for defect := range Defects {
			if *Table(release, defect) == *Table(release) {
				t.Errorf("%s changes nothing in %s", defect, release)
			}
		}
	}
}

func TestDefectsAddUp(t *testing.T) {
	t.Parallel()
	want := Releases[Default]
	want.ReasonDumpsNode = true
	want.HostNotMarked, want.MachineNetworkAtRoot = true, true
	if got := *Table(Default, "reason-annotation-growth", "ibi-host-inspected"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
