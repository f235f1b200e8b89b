package reconcile

import (
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

func TestAnIdleLoopHasNoTimer(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{})
	b.loop.Health = nil
	b.touch("a")
	if next := b.loop.Step(); next != clock.Never || len(b.seen) != 1 {
		t.Errorf("after %q the next work is at %s", b.seen, next.UTC())
	}
}

func TestAgentsAndControllersRunInTheOrderGiven(t *testing.T) {
	t.Parallel()
	initial := func(name string) Controller { return Controller{Initial: []kube.Key{{Name: name}}} }
	b := newBench(t, initial("c"), initial("b"))
	b.add("second", Tuning{}, initial("a"))
	b.expect(time.Hour, "0s c", "0s b", "0s a")
}

func TestWakeComesOncePerStepAndOnlyForWatchedKinds(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{})
	wakes := 0
	b.loop.Wake = func() { wakes++ }
	for name, c := range map[string]struct {
		happens func()
		want    int
	}{
		"an unwatched kind": {func() { b.write(b.own, member, "", "a") }, 0},
		"two changes":       {func() { b.touch("a", "b") }, 1},
		"a recheck":         {b.loop.Recheck, 1},
	} {
		b.loop.Step()
		wakes = 0
		c.happens()
		if wakes != c.want {
			t.Errorf("%s: %d wakes, want %d", name, wakes, c.want)
		}
	}
}

func TestWorkCausedByAStepIsLeftForTheNext(t *testing.T) {
	t.Parallel()
	for _, cluster := range []string{"sno1", ""} { // the hub's loop reuses its inbox
		b := emptyBench(t)
		b.loop.Site.Cluster = cluster
		b.add("agent", Tuning{}, Controller{Reconcile: Once(func(key kube.Key) error {
			b.touch(key.Name + "+")
			return nil
		})})
		b.touch("a")
		for _, want := range []string{"0s a", "0s a+", "0s a++", "0s a+++"} {
			woken := false
			b.seen, b.loop.Wake = nil, func() { woken = true }
			b.loop.Step()
			if !woken || !slices.Equal(b.seen, []string{want}) {
				t.Fatalf("want %q and a wake; got %q, woken: %t", want, b.seen, woken)
			}
		}
	}
}

func TestAChangeWhileARestartedAgentListsIsHeard(t *testing.T) {
	t.Parallel()
	b := emptyBench(t)
	b.add("agent", Tuning{}, Controller{Watches: []Watch{Self(thing).Where(func(c kube.Change) bool {
		if c.New.Name == "listed" {
			b.touch("meanwhile")
		}
		return true
	})}})
	b.suffer(Health{Down: true})
	b.touch("listed")
	b.runTo(time.Minute)
	b.suffer(Health{})
	b.expect(time.Minute, "1m0s listed")
	b.expect(time.Minute, "1m0s meanwhile")
}

func TestNoChangeFromAnotherGoroutineIsLost(t *testing.T) {
	t.Parallel()
	const writers, each = 4, 200
	b := newBench(t, Controller{})
	b.loop.Site.Cluster = ""
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			for i := range each {
				b.loop.Notify(kube.Change{Kind: thing, New: thing.New("", strconv.Itoa(w*each+i))}, false)
				b.loop.Recheck()
			}
		})
	}
	for range each {
		b.loop.Step()
	}
	group.Wait()
	b.loop.Step()
	if len(b.seen) != writers*each {
		t.Errorf("%d reconciles of %d keys", len(b.seen), writers*each)
	}
}

func TestALoopIsAtRestWithNoTimersButRoutineOnes(t *testing.T) {
	t.Parallel()
	again := func(kube.Key) (time.Duration, error) { return time.Hour, nil }
	for name, c := range map[string]struct {
		controller Controller
		health     Health
		want       bool
	}{
		"nothing to do":         {want: true},
		"a routine":             {controller: Controller{Reconcile: again, Routine: true}, want: true},
		"a timer":               {controller: Controller{Reconcile: again}},
		"a change on its way":   {health: Health{Late: time.Minute}},
		"down, to be restarted": {health: Health{Down: true}},
	} {
		b := newBench(t, c.controller)
		if c.health.Down {
			b.healthyAt = clock.Epoch.Add(time.Hour)
		}
		b.suffer(c.health)
		b.loop.Step()
		b.touch("a")
		b.loop.Step()
		if got := b.loop.AtRest(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
		if got := b.loop.AtRest("agent"); got == c.health.Down {
			t.Errorf("%s, but for the agent: got %t", name, got)
		}
	}
}
