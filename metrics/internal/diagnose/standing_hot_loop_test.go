package diagnose

import (
	"fmt"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// These histories are too long for testdata.
func TestManyPoliciesRaiseTheLimitOfAHotLoop(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		cluster           string
		policies, updates int
		hot               bool
	}{
		{"sno1", 50, 200, true},
		{"sno1", 100, 399, false},
		{"sno1", 100, 400, true},
		{"", 100, 439, false},
		{"", 100, 440, true},
	} {
		run := judge.New(&history.Header{Fleet: []history.Member{{Name: "sno1"}}})
		for i := range c.policies {
			name := fmt.Sprint("ztp.p", i)
			run.Add(&history.Root{Policy: name, Definition: &history.Definition{}})
			run.Add(&history.Root{Policy: name + "-copy", Definition: &history.Definition{CopyOf: name}})
			run.Add(&history.Bound{Seen: history.Seen{Cluster: "sno1"}, Policy: name, State: history.Created})
		}
		updates := &history.Updates{Object: history.Ref{Kind: "ConfigMap", Name: "site"}, Count: c.updates}
		where := scope{run: &diagnosis{Run: run}, cluster: run.Cluster(c.cluster), Sightings: &judge.Sightings{Updates: []*history.Updates{updates}}}
		if hot := hotLoop(where) != nil; hot != c.hot {
			t.Errorf("%+v: got %t", c, hot)
		}
	}
}
