package configpolicy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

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

// bench is the agent alone on a cluster.
type bench struct {
	*testing.T
	reconcile.World
	*kube.Client
	clock  clock.Stepped
	loop   *reconcile.Loop
	policy *kube.Object
}

func (*bench) Log(reconcile.Note) {}

func newBench(t *testing.T, objects, policy string) *bench {
	b := &bench{T: t}
	cluster := fakecluster.New(kube.NewKinds(api.Builtin, api.SpokeCustom), &b.clock)
	cluster.Seed(stock.Namespace("default"), stock.Namespace("cluster"))
	cluster.Load(testkit.Objects(t, objects)...)
	b.Client, b.loop = cluster.Client("test"), &reconcile.Loop{Grain: time.Second, Site: &reconcile.Site{
		Clock: &b.clock, Release: release.Table(release.Default), Timings: timing.NewTable(), World: b,
	}}
	b.loop.Add(Agent, reconcile.Tuning{}, cluster.Client(Agent.Name), nil)
	cluster.OnChange = func(c kube.Change) { b.loop.Notify(c, false) }
	b.policy = testkit.Objects(t, policy)[0].OwnedBy(&kube.Object{APIVersion: api.Policy.APIVersion, Kind: "Policy", ObjectMeta: stock.Namespace("owner").ObjectMeta})
	b.policy.Namespace = "cluster"
	testkit.Check(t, b.Ensure(b.policy))
	b.pass(time.Minute)
	return b
}

func (b *bench) pass(d time.Duration) {
	for range d / time.Second {
		b.loop.Step()
		b.loop.Step()
		b.clock.Set(b.clock.Now().Add(time.Second))
	}
}

func (b *bench) messages() (messages []string) {
	for _, event := range b.List(api.Event, "cluster") {
		messages = append(messages, kube.As[api.EventFields](event.Rest).Message)
	}
	return messages
}

func (b *bench) current() *kube.Object { return b.Get(api.ConfigurationPolicy, b.policy.Key()) }

func TestCorpusRecordedThroughTheAgent(t *testing.T) {
	for _, path := range testkit.Glob(t, testkit.Corpus(t, "recorded*/*/want.txt")) {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			b := newBench(t, testkit.Read(t, dir, "input.yaml"), testkit.Read(t, dir, "policy.yaml"))
			if text, err := os.ReadFile(filepath.Join(dir, "then-policy.yaml")); err == nil {
				testkit.Check(t, reconcile.Err(b.Update(b.current().WithSpec(testkit.Objects(t, string(text))[0].Spec))))
			} else if text, err := os.ReadFile(filepath.Join(dir, "then-input.yaml")); err == nil {
				testkit.Check(t, b.Ensure(testkit.Objects(t, string(text))...))
			}
			b.pass(time.Minute)
			if got, want := strings.Join(b.messages(), "\n"), strings.TrimSpace(testkit.Read(t, dir, "want-history.txt")); got != want {
				t.Errorf("want\n%s\ngot\n%s", want, got)
			}
			state, _, _ := strings.Cut(testkit.Read(t, path), "\n")
			if got := api.StateOf(b.current()); string(got) != state {
				t.Errorf("want %s, got %s", state, got)
			}
			if _, err := os.Stat(filepath.Join(dir, "then-delete.txt")); err == nil {
				testkit.Check(t, b.Delete(b.current()))
				b.pass(time.Minute)
			}
			var objects []*kube.Object
			for _, kind := range b.Stored() {
				if !kind.Is(api.CRD) {
					objects = append(objects, b.List(kind, "")...)
				}
			}
			objects = slices.DeleteFunc(objects, func(o *kube.Object) bool {
				return o.Namespace == "cluster" || strings.HasPrefix(string(o.UID), "stock")
			})
			testkit.SameObjects(t, "", testkit.Objects(t, testkit.Read(t, dir, "want-objects.yaml")), objects)
		})
	}
}
