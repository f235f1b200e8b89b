package fields

import (
	"testing"

	"github.com/snosim/snosim/internal/agent/release"
)

func TestEachNeedIsMetTodayAndNotInSomeRelease(t *testing.T) {
	needs := 0
	var visit func(f *Field)
	visit = func(f *Field) {
		for _, inner := range f.Fields {
			visit(inner)
		}
		if f.Needs.Entry == "" {
			return
		}
		needs++
		lacked := false
		for name := range release.Releases {
			lacked = lacked || release.Table(name).Lacks(f.Needs.Entry)
		}
		if !lacked || release.Table(release.Default).Lacks(f.Needs.Entry) {
			t.Errorf("%s needs %s, which does not part an earlier release from today's", f.Name, f.Needs.Entry)
		}
	}
	for _, kind := range Kinds() {
		visit(kind.Field)
	}
	if needs == 0 {
		t.Error("no field needs anything")
	}
}
