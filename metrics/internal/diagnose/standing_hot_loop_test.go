package diagnose

import (
	"fmt"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// These histories are too long for testdata.
func TestEachTurnAtAnObjectRaisesItsLimit(t *testing.T) {
	t.Parallel()
	cgu, set := history.Ref{Kind: "ClusterGroupUpgrade", Name: "sno1"}, history.Ref{Kind: "PolicySet", Name: "all"}
	wanted, other := history.Ref{Kind: "ConfigMap", Name: "wanted"}, history.Ref{Kind: "ConfigMap", Name: "other"}
	for _, c := range []struct {
		cluster         string
		object          history.Ref
		policies, limit int
	}{
		{"sno1", cgu, 10, 200},
		{"sno1", cgu, 100, 400},
		{"sno1", wanted, 100, 400},
		{"sno1", other, 100, 200},
		{"", set, 100, 440},
		{"", other, 100, 240},
	} {
		run := judge.New(&history.Header{Fleet: []history.Member{{Name: "sno1"}}})
		for i := range c.policies {
			name := fmt.Sprint("ztp.p", i)
			run.Add(&history.Root{Policy: name, Definition: &history.Definition{Objects: []history.Ref{wanted}}})
			run.Add(&history.Root{Policy: name + "-copy", Definition: &history.Definition{CopyOf: name}})
			run.Add(&history.Bound{Seen: history.Seen{Cluster: "sno1"}, Policy: name, State: history.Created})
		}
		hot := func(count int) bool {
			seen := &judge.Sightings{Updates: []*history.Updates{{Object: c.object, Count: count}}}
			return hotLoop(scope{Sightings: seen, run: &diagnosis{Run: run}, cluster: run.Cluster(c.cluster)}) != nil
		}
		if hot(c.limit-1) || !hot(c.limit) {
			t.Errorf("%+v: that is not the limit", c)
		}
	}
}
