package fault

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

// The scenario's clusters. The third is another shard's.
const one, two, foreign = "sno00001", "sno00002", "sno00003"

// bench is an Injector whose clock the test sets.
type bench struct {
	*Injector
	clock   clock.Stepped
	changed []string
}

func inject(t *testing.T, faults string) *bench {
	t.Helper()
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("faults: ["+faults+"]"))
	scenario, err := scenarios.Load(filepath.Join(dir, "test.yaml"), scenarios.Options{})
	testkit.Check(t, err)
	p, b := plan.Open(scenario.Plan), &bench{}
	b.Injector = New(p, p.Members[:2], &b.clock, clock.Epoch)
	b.Changed = func(place string) { b.changed = append(b.changed, place) }
	return b
}

func after(d time.Duration) clock.Time { return clock.Epoch.Add(d) }

func (b *bench) at(d time.Duration) *bench {
	b.clock.Set(after(d))
	return b
}

// wantDown checks whether an agent is down now, and when that may next change.
func (b *bench) wantDown(t *testing.T, place, agent string, down bool, until clock.Time) {
	t.Helper()
	health, edge := b.Health(place, agent)
	if health.Down != down || edge != until {
		t.Errorf("at %s, %s on %q: down %t until %s, want %t until %s", b.clock.Now().Sub(clock.Epoch), agent, place, health.Down, edge.UTC(), down, until.UTC())
	}
}

func TestAWindowHoldsItsStartAndNotItsEnd(t *testing.T) {
	t.Parallel()
	b := inject(t, "{type: power-loss, at: 10m, for: 5m}")
	from, until := 10*time.Minute, 15*time.Minute
	b.at(from-1).wantDown(t, one, "olm", false, after(from))
	b.at(from).wantDown(t, one, "olm", true, after(until))
	b.at(until-1).wantDown(t, one, "olm", true, after(until))
	b.at(until).wantDown(t, one, "olm", false, clock.Never)
}

func TestAFaultBeginsAtOnceAndLastsForGood(t *testing.T) {
	t.Parallel()
	b := inject(t, "{type: power-loss}")
	b.at(-1).wantDown(t, one, "olm", false, clock.Epoch)
	b.at(0).wantDown(t, one, "olm", true, clock.Never)
	b.at(1000*time.Hour).wantDown(t, one, "olm", true, clock.Never)
}

func TestARestartTakesTenSecondsUnlessTold(t *testing.T) {
	t.Parallel()
	inject(t, "{type: restart, agent: talm}").wantDown(t, Hub, "talm", true, after(10*time.Second))
	inject(t, "{type: restart, agent: talm, for: 3s}").wantDown(t, Hub, "talm", true, after(3*time.Second))
}

func TestOverlappingWindowsEndWithTheLast(t *testing.T) {
	t.Parallel()
	b := inject(t, "{type: power-loss, at: 1m, for: 5m}, {type: power-loss, for: 2m}")
	b.wantDown(t, one, "olm", true, after(time.Minute))
	b.at(2*time.Minute).wantDown(t, one, "olm", true, after(6*time.Minute))
	b.at(6*time.Minute).wantDown(t, one, "olm", false, clock.Never)
}

func TestAnSNOWakesForTheHubsOutageAndNoOtherFaultOfTheHub(t *testing.T) {
	t.Parallel()
	b := inject(t, "{type: restart, agent: talm, at: 1m}, {type: hub-outage, at: 5m, for: 1m}")
	b.wantDown(t, Hub, "talm", false, after(time.Minute))
	b.wantDown(t, one, "olm", false, after(5*time.Minute))
	b.at(5*time.Minute).wantDown(t, one, "olm", false, after(6*time.Minute))
}

func TestWhichRecordBeginsAPhase(t *testing.T) {
	t.Parallel()
	records := map[string]history.Record{
		"arrived":        &history.Arrival{},
		"installing":     &history.Install{State: history.Running},
		"installed":      &history.Install{State: history.Complete},
		"unavailable":    &history.Available{Status: api.False},
		"available":      &history.Available{Status: api.True},
		"CGU running":    &history.CGU{State: history.Running},
		"CGU complete":   &history.CGU{State: history.Complete},
		"labelled done":  &history.Done{},
		"something else": &history.Note{},
	}
	begins := map[string][]string{
		"arrival": {"arrived"}, "installed": {"installed", "available"}, "available": {"available"}, "policy": {"CGU running"}, "done": {"labelled done"},
	}
	for _, phase := range plan.Phase("").Values() {
		for name, record := range records {
			b := inject(t, "{type: install-hung, phase: "+phase+"}")
			record.Head().Cluster = one
			b.Follow(record)
			if got := b.Has(plan.InstallHung, one); got != slices.Contains(begins[phase], name) {
				t.Errorf("phase %s, record %q: begun is %t", phase, name, got)
			}
		}
	}
}

func TestAPhaseCountsOnceForEachCluster(t *testing.T) {
	t.Parallel()
	b := inject(t, "{type: power-loss, phase: arrival, at: 2m, for: 1m}")
	b.at(time.Hour).wantDown(t, one, "olm", false, clock.Never)
	b.Follow(&history.Arrival{Seen: history.Seen{Cluster: one}})
	b.wantDown(t, one, "olm", false, after(62*time.Minute))
	b.at(62*time.Minute).wantDown(t, one, "olm", true, after(63*time.Minute))
	b.wantDown(t, two, "olm", false, clock.Never)

	b.at(2 * time.Hour).Follow(&history.Arrival{Seen: history.Seen{Cluster: one}})
	b.wantDown(t, one, "olm", false, clock.Never)
	if !slices.Equal(b.changed, []string{one}) {
		t.Errorf("told of changes on %q", b.changed)
	}
}

func TestPendingUntil(t *testing.T) {
	t.Parallel()
	for faults, want := range map[string]clock.Time{
		"":                                   0,
		"{type: partition, at: 1h}":          after(time.Hour),
		"{type: partition, at: 1h, for: 1h}": after(2 * time.Hour),
		"{type: partition, at: 3h}, {type: bmc-error, for: 1h}":    after(3 * time.Hour),
		"{type: restart, agent: talm, at: 1m, midReconcile: true}": after(70 * time.Second),
		"{type: partition, phase: done, at: 1h}":                   0,
		"{type: partition, phase: arrival, at: 1h, for: 1m}":       after(66 * time.Minute),
		"{type: partition, at: 1h, clusters: " + foreign + "}":     0,
	} {
		b := inject(t, faults)
		b.at(5 * time.Minute).Follow(&history.Arrival{Seen: history.Seen{Cluster: one}})
		if got := b.PendingUntil(); got != want {
			t.Errorf("%s: pending until %s, want %s", faults, got.UTC(), want.UTC())
		}
	}
}

func TestARebootStopsOneClusterAndIsNoFault(t *testing.T) {
	t.Parallel()
	b := inject(t, "")
	b.at(time.Minute).Reboot(one, 4*time.Minute)
	b.wantDown(t, one, "klusterlet", true, after(5*time.Minute))
	b.wantDown(t, two, "klusterlet", false, clock.Never)
	if b.passes(one, false, write("klusterlet")) {
		t.Error("a request left a node that is down")
	}
	b.at(5*time.Minute).wantDown(t, one, "klusterlet", false, clock.Never)
	if !slices.Equal(b.changed, []string{one}) || b.PendingUntil() != 0 || b.Unhit() != nil {
		t.Errorf("changed %q, pending until %d, unhit %v", b.changed, b.PendingUntil(), b.Unhit())
	}
}

func TestAFaultHitsOnlyWhenItMakesADifference(t *testing.T) {
	t.Parallel()
	health := func(place, agent string) func(*bench) { return func(b *bench) { b.Health(place, agent) } }
	has := func(trouble reconcile.Trouble) func(*bench) { return func(b *bench) { b.Has(trouble, one) } }
	sends := func(toHub bool) func(*bench) { return func(b *bench) { b.passes(one, toHub, write("olm")) } }
	writes := func(agent string) func(*bench) { return func(b *bench) { _ = b.errorFor(one, write(agent)) } }
	skew := func(cluster string) func(*bench) { return func(b *bench) { b.Skew(cluster) } }
	for fault, c := range map[string]struct{ miss, hit func(*bench) }{
		"{type: power-loss, clusters: sno00001}":            {health(two, "olm"), health(one, "olm")},
		"{type: watch-lost, agent: olm}":                    {health(one, "klusterlet"), health(one, "olm")},
		"{type: catalog-dead}":                              {health(one, "olm"), has(plan.CatalogDead)},
		"{type: install-hung}":                              {has(plan.InstallFailed), has(plan.InstallHung)},
		"{type: partition}":                                 {sends(false), sends(true)},
		"{type: hub-outage}":                                {health(one, "olm"), sends(true)},
		"{type: restart, agent: olm, midReconcile: true}":   {health(one, "olm"), sends(false)},
		"{type: write-error, agent: olm}":                   {writes("klusterlet"), writes("olm")},
		"{type: clock-skew, delay: 1m, clusters: sno00001}": {skew(two), skew(one)},
	} {
		b := inject(t, fault)
		c.miss(b)
		if unhit := b.Unhit(); len(unhit) != 1 {
			t.Errorf("%s: hit by a near miss", fault)
		}
		c.hit(b)
		if unhit := b.Unhit(); unhit != nil {
			t.Errorf("%s: not hit", fault)
		}
	}
}

func TestUnhitNamesTheFaultsThatMissed(t *testing.T) {
	t.Parallel()
	b := inject(t, "{type: bmc-error}, {type: power-loss}, {type: partition, at: 1h}")
	b.Health(one, "olm")
	var got []plan.FaultType
	for _, f := range b.Unhit() {
		got = append(got, f.Type)
	}
	if !slices.Equal(got, []plan.FaultType{"bmc-error", "partition"}) {
		t.Errorf("got %v", got)
	}
}
