package timeline

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func TestSpellsAreTheTimesThatStepsWereTaken(t *testing.T) {
	t.Parallel()
	b := load(t, steps(
		"{at: 1m, every: 2m, times: 3, apply: "+testkit.ConfigMap("'c${n}'", "1")+"}",
		"{at: 10m, clusters: sno00002, remove: true}",
		"{at: 2h, apply: "+testkit.ConfigMap("late", "1")+"}",
	)).arrived()
	b.refuse = failFirst(1, api.ConfigMap, errBusy)
	got := b.until(10 * time.Minute).Spells() // the removal has only begun
	if diff := cmp.Diff([][]result.Spell{{{Start: 70, End: 70}, {Start: 180, End: 180}, {Start: 300, End: 300}}, {{Cluster: "sno00002", Start: 600, End: 600}}, nil}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheLastSpellStandsForTheRepetitionsThatFollow(t *testing.T) {
	t.Parallel()
	got := load(t, steps("{at: 1s, every: 1s, times: 60, apply: "+testkit.ConfigMap("c", "${n}")+"}")).arrived().until(time.Hour).Spells()[0]
	if diff := cmp.Diff([]result.Spell{{Start: 50, End: 60, Repeats: 10}}, got[mostSpells-1:]); diff != "" {
		t.Error(diff)
	}
}
