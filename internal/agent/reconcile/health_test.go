package reconcile

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

func TestAStoppedAgentLosesItsQueueAndListsAtItsStart(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Hop: slowHop, Initial: []kube.Key{{Name: "initial"}}})
	b.touch("kept", "removed")
	b.expect(5 * time.Second)
	b.suffer(Health{Down: true})
	b.touch("added")
	b.remove("removed")
	b.expect(time.Minute)
	b.suffer(Health{})
	b.expect(time.Hour, "1m10s initial", "1m10s added", "1m10s kept")
	if b.starts != 2 {
		t.Errorf("%d starts, want 2", b.starts)
	}
}

func TestAnAgentComesBackWhenItsHealthSaid(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{})
	b.health, b.healthyAt = Health{Down: true}, clock.Epoch.Add(time.Minute)
	b.touch("a")
	b.expect(time.Hour, "1m0s a")
	b.touch("b")
	b.expect(2*time.Hour, "1h0m0s b")
}

func TestOneAgentStopsAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{})
	b.add("neighbour", Tuning{}, Controller{Hop: slowHop})
	b.expect(time.Minute)
	b.suffer(Health{Down: true})
	b.touch("a")
	b.expect(time.Hour, "1m10s a")
}

func TestARecheckAloneChangesNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Reconcile: answers(answer{after: 10 * time.Minute})})
	b.touch("a")
	b.expect(time.Minute, "0s a")
	b.loop.Recheck()
	b.expect(time.Hour, "10m0s a")
}

func TestAChangeOfTroublesMakesTheAgentLookAgain(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{})
	b.touch("a")
	b.runTo(time.Minute)
	b.suffer(Health{Troubles: 1})
	b.expect(2*time.Minute, "1m0s a")
	b.suffer(Health{Troubles: 1})
	b.expect(3 * time.Minute)
	b.suffer(Health{})
	b.expect(time.Hour, "3m0s a")
	if b.starts != 1 {
		t.Errorf("%d starts, want 1", b.starts)
	}
}

func TestADeafAgentThenHearsEachObjectsFirstAndLastVersion(t *testing.T) {
	t.Parallel()
	var heard []string
	generation := func(o *kube.Object) int64 {
		if o == nil {
			return 0
		}
		return o.Generation
	}
	listen := Watch{Kind: thing, Keys: func(c kube.Change, _ func(kube.Key)) {
		heard = append(heard, fmt.Sprintf("%s %d to %d", c.Latest().Name, generation(c.Old), generation(c.New)))
	}}
	b := newBench(t, Controller{Watches: []Watch{listen}})
	b.touch("edited", "removed", "untouched")
	b.runTo(time.Minute)
	heard = nil

	b.suffer(Health{Deaf: true})
	b.touch("edited", "added", "edited", "added", "removed", "fleeting")
	b.remove("removed")
	b.remove("fleeting")
	b.runTo(2 * time.Minute)
	b.suffer(Health{Deaf: true})
	b.runTo(3 * time.Minute)
	if heard != nil {
		t.Fatalf("a deaf agent heard %q", heard)
	}
	for range 2 {
		b.suffer(Health{})
		b.loop.Step()
	}
	want := []string{"edited 1 to 3", "added 0 to 2", "removed 1 to 0", "fleeting 1 to 0"}
	if !slices.Equal(heard, want) {
		t.Errorf("want %q, got %q", want, heard)
	}
}

func TestMissedChangesOfOneKeyStayApartByKindAndCluster(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{}, Controller{Watches: []Watch{Self(thing).Hub()}}, Controller{Watches: []Watch{Self(namesake)}})
	b.runTo(time.Minute)
	b.suffer(Health{Deaf: true})
	b.touch("a")
	b.write(b.hub, thing, "sno1", "a")
	b.write(b.own, namesake, "sno1", "a")
	b.expect(2 * time.Minute)
	b.suffer(Health{})
	b.expect(time.Hour, "2m0s a", "2m0s a", "2m0s a")
}

func TestAnAgentDeafToTheHubStillHearsItsOwnCluster(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Watches: []Watch{Self(thing), Self(thing).Hub()}})
	b.runTo(time.Minute)
	b.suffer(Health{DeafToHub: true})
	b.touch("near")
	b.write(b.hub, thing, "sno1", "far")
	b.expect(2*time.Minute, "1m0s near")
	b.suffer(Health{})
	b.expect(time.Hour, "2m0s far")
}

func TestLateChangesKeepTheirOrder(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{})
	b.suffer(Health{Late: time.Minute})
	b.runTo(time.Second)
	b.touch("a")
	b.expect(2 * time.Second)
	b.touch("b")
	b.expect(3 * time.Second)
	b.suffer(Health{})
	b.touch("c")
	b.expect(time.Hour, "1m1s a", "1m2s b", "1m2s c")
	b.touch("d")
	b.expect(2*time.Hour, "1h0m0s d")
}

func TestARestartDropsLateAndMissedChanges(t *testing.T) {
	t.Parallel()
	for _, health := range []Health{{Late: time.Hour}, {Deaf: true}} {
		b := newBench(t, Controller{})
		b.suffer(health)
		b.runTo(time.Second)
		b.touch("a")
		b.remove("a")
		b.runTo(time.Minute)
		health.Down = true
		b.suffer(health)
		b.touch("b")
		b.remove("b")
		b.runTo(2 * time.Minute)
		b.suffer(Health{})
		b.expect(3 * time.Minute)
		b.loop.Recheck()
		b.expect(2 * time.Hour)
	}
}
