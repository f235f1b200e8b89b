package timeline

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

// bench is a timeline alone with a fake hub, and with the SNOs that the test installs.
type bench struct {
	*Timeline
	t     *testing.T
	clock clock.Stepped
	loop  *reconcile.Loop
	hub   *fakecluster.Cluster
	snos  map[string]*fakecluster.Cluster
	// refuse, if set, may answer a request in the server's place.
	refuse func(kube.Request) error
	// writes holds those since the last look.
	writes []string
}

// load reads testkit's scenario, changed by some lines, beside some files.
func load(t *testing.T, lines string, files ...string) *bench {
	t.Helper()
	dir := testkit.Folder(t, append(files, "test.yaml", testkit.Scenario(lines))...)
	scenario, err := scenarios.Load(filepath.Join(dir, "test.yaml"), scenarios.Options{})
	testkit.Check(t, err)
	p := plan.Open(scenario.Plan)
	b := &bench{t: t, snos: map[string]*fakecluster.Cluster{}}
	b.hub = b.newCluster(kube.NewKinds(api.Builtin, api.HubCustom))
	b.Timeline = &Timeline{Plan: p, Epoch: clock.Epoch, Own: p.Members, Leads: true, SNO: func(cluster string) *kube.Client {
		if b.snos[cluster] == nil {
			return nil
		}
		return b.client(cluster, b.snos[cluster])
	}}
	return b
}

func (b *bench) newCluster(kinds kube.Kinds) *fakecluster.Cluster {
	cluster := fakecluster.New(kinds, &b.clock)
	cluster.Seed(stock.Namespace("default"))
	return cluster
}

func (b *bench) install(cluster string) { b.snos[cluster] = b.newCluster(kube.NewKinds(api.Builtin)) }

func (b *bench) client(place string, cluster *fakecluster.Cluster) *kube.Client {
	return &kube.Client{Reader: cluster, Identity: history.Timeline, Handler: func(r kube.Request) (response kube.Response, err error) {
		if b.refuse != nil {
			err = b.refuse(r)
		}
		if err == nil {
			response, err = cluster.Handle(r)
		}
		line := fmt.Sprintf("%s %s %s %s %s", b.clock.Now().Sub(clock.Epoch), place, r.Verb, r.Kind.Name, r.Object.Key())
		if err != nil {
			line += " failed"
		}
		b.writes = append(b.writes, line)
		return response, err
	}}
}

func (b *bench) prepare() error { return b.Prepare(b.client("hub", b.hub)) }

// until runs the timeline up to and including a time, in whole seconds.
func (b *bench) until(d time.Duration) *bench {
	if b.loop == nil {
		site := &reconcile.Site{Clock: &b.clock, Release: b.Plan.Behaviour, Timings: b.Plan.Table}
		b.loop = &reconcile.Loop{Site: site, Grain: time.Second, RetryRefusals: true}
		b.loop.Add(b.Agent(), reconcile.Tuning{}, b.client("hub", b.hub), nil)
	}
	end := clock.Epoch.Add(d)
	for next := b.loop.Step(); next <= end; next = b.loop.Step() {
		b.clock.Set(next.Ceil())
	}
	b.clock.Set(end)
	return b
}

// arrived lets the fleet arrive, unchecked.
func (b *bench) arrived() *bench {
	b.until(0).writes = nil
	return b
}

// only drops the writes of other kinds.
func (b *bench) only(kinds ...string) *bench {
	b.writes = slices.DeleteFunc(b.writes, func(line string) bool { return !slices.Contains(kinds, strings.Fields(line)[3]) })
	return b
}

// wrote checks all the writes since the last look.
func (b *bench) wrote(want ...string) {
	b.t.Helper()
	if diff := cmp.Diff(strings.Join(want, "\n"), strings.Join(b.writes, "\n")); diff != "" {
		b.t.Errorf("the writes differ from those wanted; got:\n%s\n(-want +got):\n%s", strings.Join(b.writes, "\n"), diff)
	}
	b.writes = nil
}

// wantPending checks Pending. A last step of zero means none.
func (b *bench) wantPending(want bool, lastStep time.Duration) {
	b.t.Helper()
	var wantLast clock.Time
	if lastStep > 0 {
		wantLast = clock.Epoch.Add(lastStep)
	}
	if pending, last := b.Pending(); pending != want || last != wantLast {
		b.t.Errorf("pending is %t with the last step at %s, want %t and %s", pending, last.UTC(), want, wantLast.UTC())
	}
}

// wantFailures checks each unfinished step's cluster and error.
func (b *bench) wantFailures(want ...string) {
	b.t.Helper()
	var got []string
	for _, f := range b.Failures() {
		got = append(got, fmt.Sprintf("%s: %v", f.Cluster, f.Err))
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("the failures are %q, want %q", got, want)
	}
}

// holds checks that an object exists, and that its JSON has the parts.
func (b *bench) holds(cluster *fakecluster.Cluster, kind *kube.Kind, namespace, name string, parts ...string) {
	b.t.Helper()
	o := cluster.Get(kind, kube.Key{Namespace: namespace, Name: name})
	if o == nil {
		b.t.Fatalf("there is no %s %s/%s", kind.Name, namespace, name)
	}
	testkit.Contains(b.t, string(o.JSON()), parts...)
}

// failFirst answers the first so many requests of a kind with an error.
func failFirst(times int, kind *kube.Kind, err error) func(kube.Request) error {
	return func(r kube.Request) error {
		if times == 0 || !r.Kind.Is(kind) {
			return nil
		}
		times--
		return err
	}
}
