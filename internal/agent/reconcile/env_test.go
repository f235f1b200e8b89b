package reconcile

import (
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/kube"
)

func TestWait(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{})
	for _, c := range []struct {
		why           string
		at            time.Duration
		name, purpose string
		length, left  time.Duration
	}{
		{"the first call starts it", 0, "a", "boot", time.Minute, time.Minute},
		{"a later length does not count", 20 * time.Second, "a", "boot", time.Hour, 40 * time.Second},
		{"another key has its own", 20 * time.Second, "b", "boot", time.Minute, time.Minute},
		{"so has another purpose", 20 * time.Second, "a", "halt", time.Minute, time.Minute},
		{"just before its end", time.Minute - 1, "a", "boot", time.Minute, 1},
		{"at its end", time.Minute, "a", "boot", time.Minute, 0},
		{"the next call starts another", time.Minute, "a", "boot", time.Minute, time.Minute},
		{"long after its end", time.Hour, "b", "boot", time.Minute, 0},
		{"of no length", time.Hour, "c", "boot", 0, 0},
	} {
		b.runTo(c.at)
		if got := b.env.Wait(kube.Key{Name: c.name}, c.purpose, c.length); got != c.left {
			t.Errorf("%s: %s left, want %s", c.why, got, c.left)
		}
	}
}

func TestARestartBeginsEachWaitAnew(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{})
	b.runTo(0)
	b.env.Wait(kube.Key{Name: "a"}, "boot", time.Minute)
	b.healthyAt = clock.Epoch.Add(30 * time.Second)
	b.suffer(Health{Down: true})
	b.runTo(40 * time.Second)
	if left := b.env.Wait(kube.Key{Name: "a"}, "boot", time.Minute); left != time.Minute {
		t.Errorf("%s left, want the whole minute", left)
	}
}

func TestLeft(t *testing.T) {
	t.Parallel()
	site := Site{Clock: &clock.Stepped{}}
	for ahead, want := range map[time.Duration]time.Duration{time.Second: time.Second, 0: 0, -time.Second: 0} {
		if got := site.Left(clock.Epoch.Add(ahead)); got != want {
			t.Errorf("Left(now + %s) = %s, want %s", ahead, got, want)
		}
	}
}

func TestStampsStayApartAndFollowTheClock(t *testing.T) {
	t.Parallel()
	var c clock.Stepped
	site := Site{Clock: &c}
	first, second := site.Stamp(), site.Stamp()
	if first != clock.Epoch || second.Sub(first) != 10*time.Microsecond {
		t.Errorf("two stamps of one instant: %s, %s", first.UTC(), second.UTC())
	}
	c.Set(clock.Epoch.Add(time.Second))
	if later := site.Stamp(); later != c.Now() {
		t.Errorf("a second later: %s", later.UTC())
	}
}

func TestTakesDependsOnSeedHopAndWordsAlone(t *testing.T) {
	t.Parallel()
	wide := timing.Distribution{P50: 1000 * time.Hour, P95: 1900 * time.Hour, P99: 1980 * time.Hour, Max: 2000 * time.Hour}
	table := timing.Table{timing.Join: wide, timing.Reboot: wide}
	site, reseeded := Site{Timings: table, Draws: 1}, Site{Timings: table, Draws: 2}
	first := site.Takes(timing.Join, "a")
	for name, other := range map[string]time.Duration{
		"seed": reseeded.Takes(timing.Join, "a"), "hop": site.Takes(timing.Reboot, "a"), "word": site.Takes(timing.Join, "b"),
	} {
		if other == first {
			t.Errorf("another %s gives %s too", name, first)
		}
	}
	if again := site.Takes(timing.Join, "a"); again != first {
		t.Errorf("%s, and then %s", first, again)
	}
}
