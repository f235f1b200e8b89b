package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/kube"
)

var (
	thing = kube.NewKind("example.com/v1", "Thing", "", true)
	// namesake has thing's Bit, as a kind of the same name does.
	namesake = kube.NewKind("example.org/v1", "Thing", "", true)
	member   = kube.NewKind("example.com/v1", "Member", "", false)
)

// slowHop takes exactly ten seconds on a bench.
const slowHop = timing.Join

// bench is a loop on the SNO sno1, with a clock that jumps to the very nanosecond of the next timer.
type bench struct {
	t        *testing.T
	clock    clock.Stepped
	loop     *Loop
	own, hub *kube.Store
	health   Health
	// healthyAt is when the health goes back to normal by itself.
	healthyAt clock.Time
	env       *Env
	starts    int
	seen      []string
}

// newBench starts an agent of these controllers. One without watches watches things.
func newBench(t *testing.T, controllers ...Controller) *bench {
	t.Helper()
	b := emptyBench(t)
	b.add("agent", Tuning{}, controllers...)
	return b
}

func emptyBench(t *testing.T) *bench {
	kinds := kube.NewKinds([]*kube.Kind{thing, namesake, member})
	b := &bench{t: t, own: kube.NewStore(kinds), hub: kube.NewStore(kinds), healthyAt: clock.Never}
	const d = 10 * time.Second
	site := &Site{Clock: &b.clock, Cluster: "sno1", Timings: timing.Table{slowHop: {Min: d, P50: d, P95: d, P99: d, Max: d}}}
	b.loop = &Loop{Site: site, Grain: time.Nanosecond, Health: b.healthOf}
	return b
}

func (b *bench) healthOf(agent string) (Health, clock.Time) {
	if agent != "agent" || b.clock.Now() >= b.healthyAt {
		return Health{}, clock.Never
	}
	return b.health, b.healthyAt
}

func (b *bench) add(name string, tuning Tuning, controllers ...Controller) {
	for i, c := range controllers {
		if c.Watches == nil {
			controllers[i].Watches = []Watch{Self(thing)}
		}
		controllers[i].Reconcile = func(key kube.Key) (time.Duration, error) {
			b.seen = append(b.seen, fmt.Sprintf("%s %s", b.clock.Now().Sub(clock.Epoch), key.Name))
			if c.Reconcile == nil {
				return 0, nil
			}
			return c.Reconcile(key)
		}
	}
	start := func(env *Env) []Controller {
		b.env = env
		b.starts++
		return controllers
	}
	b.loop.Add(Agent{Name: name, Start: start}, tuning, &kube.Client{Reader: b.own}, &kube.Client{Reader: b.hub})
}

// write stores an object, or its next generation, and tells the loop.
func (b *bench) write(store *kube.Store, kind *kube.Kind, namespace, name string) {
	change := kube.Change{Kind: kind, New: kind.New(namespace, name)}
	change.Old, change.New.Generation = store.Get(kind, change.New.Key()), 1
	if change.Old != nil {
		change.New.Generation += change.Old.Generation
	}
	store.Apply(change)
	b.loop.Notify(change, store == b.hub)
}

// touch writes things on the SNO.
func (b *bench) touch(names ...string) {
	for _, name := range names {
		b.write(b.own, thing, "sno1", name)
	}
}

func (b *bench) remove(name string) {
	change := kube.Change{Kind: thing, Old: b.own.Get(thing, kube.Key{Namespace: "sno1", Name: name})}
	b.own.Apply(change)
	b.loop.Notify(change, false)
}

func (b *bench) suffer(health Health) {
	b.health = health
	b.loop.Recheck()
}

// runTo steps the loop only at the times that it asks for, and leaves the clock at this time since the start.
func (b *bench) runTo(sinceStart time.Duration) {
	end := clock.Epoch.Add(sinceStart)
	for next := b.loop.Step(); next <= end; next = b.loop.Step() {
		if next <= b.clock.Now() {
			b.t.Fatal("the loop left work that was due")
		}
		b.clock.Set(next)
	}
	b.clock.Set(end)
}

// expect runs on, and wants exactly these reconciles meanwhile, each as "TIME NAME".
func (b *bench) expect(sinceStart time.Duration, want ...string) {
	b.t.Helper()
	b.seen = nil
	b.runTo(sinceStart)
	if !slices.Equal(b.seen, want) {
		b.t.Fatalf("up to %s: want [%s], got [%s]", sinceStart, strings.Join(want, ", "), strings.Join(b.seen, ", "))
	}
}

type answer struct {
	after time.Duration
	err   error
}

// answers returns a reconcile function that gives these answers in turn, and then has nothing to do.
func answers(list ...answer) func(kube.Key) (time.Duration, error) {
	return func(kube.Key) (time.Duration, error) {
		if len(list) == 0 {
			return 0, nil
		}
		first := list[0]
		list = list[1:]
		return first.after, first.err
	}
}
