package metrics

import (
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func TestARunUnderWayShowsOnlyWhatHasLasted(t *testing.T) {
	j := NewJudge(&history.Header{Fleet: []history.Member{{Name: "sno1"}}})
	for line := range strings.Lines(converging + `{"t":600000,"type":"arrival","cluster":"sno1","state":"removing"}`) {
		record, err := history.Decode([]byte(line))
		testkit.Check(t, err)
		j.Add(record)
	}
	j.ProgressAt(history.TimeOf(12 * time.Minute))
	if r := j.SoFar(); len(r.Findings) != 0 || r.Phases.Install.Count != 1 || r.Lag.Root.Count != 1 {
		t.Errorf("two minutes into a deletion: %+v", r)
	}
	j.ProgressAt(history.TimeOf(time.Hour))
	if findings := j.SoFar().Findings; len(findings) != 1 || findings[0].Class != result.ClassLifecycle {
		t.Errorf("fifty minutes into it: %+v", findings)
	}
}
