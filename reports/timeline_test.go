package reports

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func TestATimelineHasTheFaultsAndStepsThatItsClusterMet(t *testing.T) {
	t.Parallel()
	mark := func(kind, name string, spells ...result.Spell) result.Mark {
		return result.Mark{Kind: kind, Name: name, Spells: spells}
	}
	spells := placeSpells([]result.Mark{
		mark(result.Fault, "before it came", result.Spell{Start: 1, End: 9}),
		mark(result.Fault, "of another", result.Spell{Cluster: "b", Start: 20, End: 30}),
		mark(result.Fault, "after it went", result.Spell{Cluster: "a", Start: 81, End: 90}),
		mark(result.Fault, "its own", result.Spell{Cluster: "a", Start: 20, End: 30}),
		mark(result.Fault, "outage", result.Spell{Start: 40, End: result.Never}),
		mark(result.Step, "once", result.Spell{Cluster: "a", Start: 50, End: 50}),
		mark(result.Step, "repeated", result.Spell{Start: 60, End: 70}),
		{Kind: result.Fault, Name: "only planned", Spells: []result.Spell{{Start: 20, End: 30}}, Planned: true},
	})
	story := &result.Story{Outcome: result.Outcome{Cluster: "a"}, Arrived: 10, Gone: 80, Timeline: []result.Event{{At: 20, Text: "seen"}, {At: 21, Text: "minor", Minor: true}}}
	var got []string
	for _, m := range spells.timeline(story, false) {
		got = append(got, fmt.Sprint(m.At, " ", m.Text))
	}
	want := []string{
		"20 fault: its own begins", "20 seen", "30 fault: its own ends", "40 fault: outage on the hub begins",
		"50 step: once", "60 step: repeated on the hub begins", "70 step: repeated on the hub ends",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestThePageSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	story := result.Story{Outcome: result.Outcome{Cluster: "a"}}
	for i := range 400 {
		story.Timeline = append(story.Timeline, result.Event{At: float64(i), Text: fmt.Sprint("event ", i)})
	}
	r := judged(result.Failed, 0, slices.Repeat([]result.Finding{slipped}, mostFindings+3)...)
	text, err := html(&result.Review{Result: r, Fleet: []result.Story{story}}, nil)
	testkit.Check(t, err)
	testkit.Contains(t, text, `"event 149"`, "100 lines are left out", `"event 250"`, `"event 399"`, "<p>3 more are in")
}

func TestBarsThatTouchAreJoined(t *testing.T) {
	t.Parallel()
	got := barsOf([]result.Stretch{{Start: 0, End: 16}, {Start: 4, End: 8}, {Start: 16, End: 32}, {Start: 48, End: result.Never}}, timeAxis(64, 6))
	if diff := cmp.Diff([]bar{{0, .5}, {.75, .25}}, got); diff != "" {
		t.Error(diff)
	}
}
