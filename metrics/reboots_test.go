package metrics

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/result"
)

func judged(edition int, expect string, records ...history.Record) *Result {
	j := NewJudge(&history.Header{Edition: edition, Expect: []string{expect}, Fleet: []history.Member{{Name: "sno1"}, {Name: "sno2"}, {Name: "sno3"}}})
	for _, record := range append(records, &history.End{Footer: &history.Footer{}}) {
		j.Add(record)
	}
	return j.Result()
}

func reboot(cluster string, causes ...string) history.Record {
	r := &history.Reboot{Seen: history.Seen{Cluster: cluster}}
	for _, name := range causes {
		r.Causes = append(r.Causes, history.Ref{Kind: "MachineConfig", Name: name})
	}
	return r
}

func TestACauseCountsEachClusterOnce(t *testing.T) {
	r := judged(history.CurrentEdition, "outcomes.map(o, o.reboots) == [2, 1, 0]", reboot("sno1", "a", "for-sno1"), reboot("sno1", "a"), reboot("sno2", "for-sno2"))
	want := &Reboots{Total: 3, Max: 2, Causes: []RebootCause{{Object: "MachineConfig for-<cluster>", Clusters: 2}, {Object: "MachineConfig a", Clusters: 1}}}
	if diff := cmp.Diff(want, r.Reboots); diff != "" || r.Verdict != Passed {
		t.Errorf("%+v (-want +got):\n%s", r.Expectations, diff)
	}
}

func TestAnEarlierHistoryDoesNotShowThatNoNodeRebooted(t *testing.T) {
	for edition, verdict := range map[int]string{1: Failed, 2: Passed} {
		for _, expect := range []string{"reboots.total == 0", "outcomes.all(o, o.reboots == 0)"} {
			if r := judged(edition, expect); r.Verdict != verdict {
				t.Errorf("edition %d: %+v", edition, r.Expectations)
			}
		}
	}
}

func TestARebootIsInItsClustersTimeline(t *testing.T) {
	const line = `{"t":600000,"type":"reboot","cluster":"sno1","causes":[{"kind":"PerformanceProfile","name":"du"}]}` + "\n"
	timeline := reviewOf(t, converging+line+ending).Fleet[0].Timeline
	if diff := cmp.Diff(result.Event{At: 600, Text: "node: reboots for PerformanceProfile du"}, timeline[len(timeline)-1]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
