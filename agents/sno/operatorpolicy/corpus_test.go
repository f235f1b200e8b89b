package operatorpolicy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
)

// benchCluster is the namespace in which the corpus was recorded.
const benchCluster = "managed"

// bench is the agent alone on a cluster.
type bench struct {
	reconcile.World
	*kube.Client
	clock clock.Stepped
	loop  *reconcile.Loop
}

func newBench(objects ...*kube.Object) *bench {
	b := &bench{}
	cluster := fakecluster.New(kube.NewKinds(api.Builtin, api.SpokeCustom), &b.clock)
	cluster.Seed(stock.Namespace("default"))
	cluster.Load(objects...)
	cluster.Seed(stock.Namespace(benchCluster))
	b.Client, b.loop = cluster.Client("test"), &reconcile.Loop{Grain: time.Second, Site: &reconcile.Site{
		Clock: &b.clock, Release: release.Table(release.Default), Timings: timing.NewTable(), World: b, Cluster: benchCluster,
	}}
	b.loop.Add(Agent, reconcile.Tuning{}, cluster.Client(Agent.Name), nil)
	cluster.OnChange = func(c kube.Change) { b.loop.Notify(c, false) }
	return b
}

func (b *bench) pass(d time.Duration) {
	for range d / time.Second {
		b.loop.Step()
		b.loop.Step()
		b.clock.Set(b.clock.Now().Add(time.Second))
	}
}

// realCRDs are those that the recording's server had, as far as the corpus holds them. They default and validate what the agent writes.
func realCRDs(t *testing.T) (crds []*kube.Object) {
	paths := testkit.Glob(t, testkit.Corpus(t, "crds-sno", "operators.coreos.com_*.yaml"))
	for _, path := range append(paths, testkit.Corpus(t, "crds", "policy", "policy.open-cluster-management.io_operatorpolicies.yaml")) {
		crds = append(crds, testkit.Objects(t, testkit.Read(t, path))...)
	}
	return crds
}

func sameLines(t *testing.T, dir, file string, got []string) {
	t.Helper()
	want := strings.Split(strings.TrimSpace(testkit.Read(t, dir, file)), "\n")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", file, diff)
	}
}

func TestCorpusRecordedThroughTheAgent(t *testing.T) {
	crds := realCRDs(t)
	for _, path := range testkit.Glob(t, testkit.Corpus(t, "operator-policy/*/want.txt")) {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			inputs := testkit.Objects(t, testkit.Read(t, dir, "input.yaml"))
			b := newBench(slices.Concat(crds, inputs)...)
			owner := api.Policy.New(benchCluster, "owner")
			owner.UID = "owner"
			policy := testkit.Objects(t, testkit.Read(t, dir, "policy.yaml"))[0].OwnedBy(owner)
			policy.Namespace = benchCluster
			testkit.Check(t, b.Ensure(policy))
			b.pass(time.Minute)

			status := kube.As[api.OperatorPolicyStatus](b.Get(api.OperatorPolicy, policy.Key()).Status)
			var conditions, history, events []string
			for _, c := range status.Conditions {
				conditions = append(conditions, c.Type+" "+c.Status+" "+c.Reason)
			}
			for _, past := range slices.Backward(status.History) {
				history = append(history, past.Message)
			}
			for _, event := range b.List(api.Event, benchCluster) {
				events = append(events, kube.As[api.EventFields](event.Rest).Message)
			}
			sameLines(t, dir, "want.txt", []string{string(status.Compliant), status.Conditions.Get("Compliant").Message})
			sameLines(t, dir, "want-conditions.txt", conditions)
			sameLines(t, dir, "want-history.txt", history)
			sameLines(t, dir, "want-history.txt", events)
			b.sameObjects(t, dir, inputs)
		})
	}
}

// sameObjects compares the inputs and what the policy relates to. A case without that file must have written none of them.
func (b *bench) sameObjects(t *testing.T, dir string, inputs []*kube.Object) {
	untouched := newBench(slices.Concat(realCRDs(t), inputs)...)
	want := untouched.objects(inputs)
	if text, err := os.ReadFile(filepath.Join(dir, "want-objects.yaml")); err == nil {
		want = testkit.Objects(t, string(text))
	}
	testkit.SameObjects(t, "", want, b.objects(inputs))
}

func (b *bench) objects(inputs []*kube.Object) (objects []*kube.Object) {
	for _, kind := range b.Stored() {
		if kind.Is(api.CRD) || kind.Is(api.OperatorPolicy) || kind.Is(api.Event) {
			continue
		}
		for _, o := range b.List(kind, "") {
			given := slices.ContainsFunc(inputs, func(input *kube.Object) bool { return input.Kind == o.Kind && input.Key() == o.Key() })
			if given || !kind.Is(api.Namespace) {
				objects = append(objects, o)
			}
		}
	}
	return objects
}
