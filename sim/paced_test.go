package sim

import (
	"path/filepath"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/fakeserver"
	"github.com/snosim/snosim/scenarios"
)

// runPaced rolls one policy out through TALM, at a speed that the machine keeps up with.
func runPaced(t *testing.T, hub string, options Options, set ...string) (f finished) {
	t.Helper()
	// The join leaves a slow hub time to replicate the policy: a CGU that is made before that stays empty.
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("policies: [p.yaml]", "timings: {join: 2m, addOn: 2s}", "deadline: 1h"),
		"p.yaml", testkit.Policy{Name: "p", Wave: "1", Objects: []string{testkit.ConfigMap("a", "1")}}.String())
	testkit.Paced(t, 45, func(speed string) string {
		f = runNamed(t, filepath.Join(dir, "test.yaml"), scenarios.Options{Set: append([]string{"hub=" + hub, "speed=" + speed}, set...)}, options)
		return f.Reason
	})
	return f.mustPass(t)
}

func TestPacedClock(t *testing.T) {
	t.Parallel()
	f := runPaced(t, "fake", Options{})
	if f.Clusters.Converged != 3 || f.Load.LatenessMs.Count == 0 || f.Load.RootLagMs.Count == 0 || len(f.Load.Requests) == 0 {
		t.Errorf("got %s, %+v", f, f.Load)
	}
}

// The hub's controllers and each SNO have a connection, watches and a cache of their own.
func TestPacedClockOverWatches(t *testing.T) {
	t.Parallel()
	f := runPaced(t, "embedded", Options{Embedded: fakeserver.Start})
	if f.Clusters.Converged != 3 || f.Phases.Policy.Count != 3 || f.Load.WatchLagMs.Count == 0 {
		t.Errorf("got %s, %+v", f, f.Load)
	}
}

// Each SNO bootstraps, and then has a connection for each of its identities.
func TestPacedClockWithTheFullFootprint(t *testing.T) {
	t.Parallel()
	f := runPaced(t, "embedded", Options{Embedded: fakeserver.Start}, "footprint=full")
	for name, s := range f.run.snos {
		for addOn, link := range s.hub.Cluster.(*identities).links {
			if !link.certified.Load() {
				t.Errorf("%s never connected as %q", name, addOn)
			}
		}
	}
}
