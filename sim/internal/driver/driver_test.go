package driver

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/kube"
)

var bell = kube.NewKind("example.com/v1", "Bell", "", false)

// diary makes loops, and notes when each of them works.
type diary struct {
	clock clock.Clock

	mu      sync.Mutex
	entries []string
}

func (d *diary) note(what string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.entries = append(d.entries, fmt.Sprint(what, "@", d.clock.Now().Sub(clock.Epoch)))
}

func (d *diary) want(t *testing.T, want ...string) {
	t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Equal(d.entries, want) {
		t.Errorf("got %q, want %q", d.entries, want)
	}
}

// loop returns one that works at its first step, when it is rung, and as long afterwards as work says. work gets the count, from 1.
func (d *diary) loop(name string, work func(n int) time.Duration) *Loop {
	loop, n := &reconcile.Loop{Site: &reconcile.Site{Clock: d.clock}, Grain: time.Nanosecond}, 0
	controller := reconcile.Controller{Initial: []kube.Key{{}}, Watches: []reconcile.Watch{reconcile.Self(bell)}}
	controller.Reconcile = func(kube.Key) (time.Duration, error) {
		d.note(name)
		n++
		return work(n), nil
	}
	agent := reconcile.Agent{Start: func(*reconcile.Env) []reconcile.Controller { return []reconcile.Controller{controller} }}
	loop.Add(agent, reconcile.Tuning{}, &kube.Client{Reader: kube.NewStore(nil)}, nil)
	return &Loop{Loop: loop}
}

func ring(loop *Loop) { loop.Notify(kube.Change{Kind: bell, New: bell.New("", "")}, false) }

// waits is work that asks for these waits in turn, and then for none.
func waits(durations ...time.Duration) func(int) time.Duration {
	return func(n int) time.Duration {
		if n > len(durations) {
			return 0
		}
		return durations[n-1]
	}
}

// later is work that waits, and then does something once.
func later(wait time.Duration, do func()) func(int) time.Duration {
	return func(n int) time.Duration {
		if n == 2 {
			do()
		}
		return waits(wait)(n)
	}
}

func TestALoopBootsOnceAndIsTidiedAfterEachStep(t *testing.T) {
	t.Parallel()
	now := &clock.Stepped{}
	d := &diary{clock: now}
	loop := d.loop("work", waits(time.Minute))
	loop.Boot = func() {
		d.note("boot")
		loop.Tidy = func() { d.note("tidy") }
	}
	now.Set(loop.step())
	loop.step()
	d.want(t, "boot@0s", "work@0s", "tidy@0s", "work@1m0s", "tidy@1m0s")
}
