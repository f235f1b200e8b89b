package driver

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
)

// newStepper returns one whose run ends after an hour.
func newStepper(t *testing.T) (*Stepper, *diary) {
	s := &Stepper{
		Clock:     &clock.Stepped{},
		Width:     3,
		Record:    func() bool { return false },
		EndsAt:    func() clock.Time { return clock.Epoch.Add(time.Hour) },
		Failed:    func() bool { return false },
		Unsettled: func(writers []string) { t.Fatalf("unsettled by %q", writers) },
	}
	return s, &diary{clock: s.Clock}
}

func wantTime(t *testing.T, c clock.Clock, want time.Duration) {
	t.Helper()
	if got := c.Now().Sub(clock.Epoch); got != want {
		t.Errorf("the clock reads %s, want %s", got, want)
	}
}

func TestStepperJumpsFromTimerToTimerInWholeSeconds(t *testing.T) {
	t.Parallel()
	s, d := newStepper(t)
	s.AddHub(d.loop("hub", waits(time.Millisecond, time.Minute)))
	s.AddSNO(d.loop("sno", waits(2500*time.Millisecond, 10*time.Minute)))
	s.Drive(t.Context())
	d.want(t, "hub@0s", "sno@0s", "hub@1s", "sno@3s", "hub@1m1s", "sno@10m3s")
	wantTime(t, s.Clock, time.Hour)
}

func TestStepperDoesTheWorkOfTheLastInstantAndNoMore(t *testing.T) {
	t.Parallel()
	s, d := newStepper(t)
	s.AddHub(d.loop("hub", waits(time.Hour, time.Second)))
	s.AddSNO(d.loop("sno", waits(time.Hour+time.Second)))
	s.Drive(t.Context())
	d.want(t, "hub@0s", "sno@0s", "hub@1h0m0s")
}

func TestStepperAsksForTheEndAfterEachInstant(t *testing.T) {
	t.Parallel()
	s, d := newStepper(t)
	end := clock.Epoch.Add(time.Hour)
	s.EndsAt = func() clock.Time { return end }
	s.AddHub(d.loop("hub", later(time.Minute, func() { end = clock.Epoch })))
	s.Drive(t.Context())
	wantTime(t, s.Clock, time.Minute)
}

func TestARoundRunsTheHubsLoopsInOrderAndThenTheSNOs(t *testing.T) {
	t.Parallel()
	s, d := newStepper(t)
	first, last, sno := d.loop("first", waits()), d.loop("last", waits()), d.loop("sno", waits())
	s.AddSNO(sno)
	s.AddHub(first)
	s.AddHub(d.loop("middle", later(time.Second, func() {
		ring(sno)
		ring(first)
		ring(last)
	})))
	s.AddHub(last)
	s.Drive(t.Context())
	d.want(t, "first@0s", "middle@0s", "last@0s", "sno@0s", "middle@1s", "last@1s", "sno@1s", "first@1s")
}

func TestTimeStandsStillWhileLoopsWakeEachOther(t *testing.T) {
	t.Parallel()
	s, d := newStepper(t)
	var hub, sno *Loop
	hub = d.loop("hub", later(time.Second, func() { ring(sno) }))
	sno = d.loop("sno", later(0, func() { ring(hub) }))
	s.AddHub(hub)
	s.AddSNO(sno)
	s.Drive(t.Context())
	d.want(t, "hub@0s", "sno@0s", "hub@1s", "sno@1s", "hub@1s")
}

func TestAnSNOAddedByTheHubStartsInThatInstant(t *testing.T) {
	t.Parallel()
	s, d := newStepper(t)
	s.AddHub(d.loop("hub", later(time.Minute, func() { s.AddSNO(d.loop("sno", waits())) })))
	s.Drive(t.Context())
	d.want(t, "hub@0s", "hub@1m0s", "sno@1m0s")
}

func TestAnSNOIsSteppedOnceWhenDueAndWokenAndNotWhenIdle(t *testing.T) {
	t.Parallel()
	s, d := newStepper(t)
	sno := d.loop("sno", waits(time.Minute))
	sno.Tidy = func() { d.note("step") }
	s.AddSNO(sno)
	s.AddHub(d.loop("hub", func(n int) time.Duration {
		if n == 3 {
			ring(sno)
		}
		return waits(time.Second, 59*time.Second, time.Second)(n)
	}))
	s.Drive(t.Context())
	d.want(t, "hub@0s", "sno@0s", "step@0s", "hub@1s", "hub@1m0s", "sno@1m0s", "step@1m0s", "hub@1m1s")
}

func TestAWokenSNOsNewTimerOvertakesTheOthers(t *testing.T) {
	t.Parallel()
	s, d := newStepper(t)
	woken := d.loop("woken", waits(50*time.Minute, time.Second))
	s.AddSNO(d.loop("other", waits(30*time.Minute)))
	s.AddSNO(woken)
	s.AddHub(d.loop("hub", later(time.Second, func() {
		d.entries = nil // the SNOs' first steps come in any order
		ring(woken)
	})))
	s.Drive(t.Context())
	d.want(t, "woken@1s", "woken@2s", "other@30m0s")
}

func TestEachSNOOfAFleetWorksAtItsOwnTimes(t *testing.T) {
	t.Parallel()
	s, d := newStepper(t)
	draws := rand.New(rand.NewPCG(1, 2))
	var want []string
	for i := range 200 {
		name, at := fmt.Sprint("sno", i), time.Duration(0)
		var durations []time.Duration
		for range 5 {
			want = append(want, fmt.Sprint(name, "@", at))
			wait := time.Duration(1+draws.IntN(20)) * time.Second
			durations = append(durations, wait)
			at += wait
		}
		s.AddSNO(d.loop(name, waits(durations[:4]...)))
	}
	s.Drive(t.Context())
	slices.Sort(want)
	slices.Sort(d.entries)
	d.want(t, want...)
}

// The bubble fails the test on a deadlock, and on a goroutine that outlives it.
func TestSNOsRunSideBySideAndEndWithTheRun(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s, d := newStepper(t)
		var all sync.WaitGroup
		for range 3 {
			all.Add(1)
			s.AddSNO(d.loop("sno", func(int) time.Duration {
				all.Done()
				all.Wait()
				return 0
			}))
		}
		s.Drive(t.Context())
		d.want(t, "sno@0s", "sno@0s", "sno@0s")
	})
}

func TestOnlyARoundThatOutlastsThePatienceRunsSideBySide(t *testing.T) {
	t.Parallel()
	for patience, want := range map[time.Duration]time.Duration{0: 2 * time.Second, time.Second: 3 * time.Second, time.Minute: 6 * time.Second} {
		synctest.Test(t, func(t *testing.T) { // in whose time each step takes a second
			s, d := newStepper(t)
			s.Patience = patience
			for range 6 {
				s.AddSNO(d.loop("sno", func(int) time.Duration {
					time.Sleep(time.Second)
					return 0
				}))
			}
			began := time.Now()
			s.Drive(t.Context())
			if took := time.Since(began); took != want {
				t.Errorf("with a patience of %s the round took %s, want %s", patience, took, want)
			}
		})
	}
}

func TestALoopThatRecordWakesRunsInThatInstant(t *testing.T) {
	t.Parallel()
	for name, add := range map[string]func(*Stepper, *Loop){"hub": (*Stepper).AddHub, "sno": (*Stepper).AddSNO} {
		s, d := newStepper(t)
		loop, rung := d.loop(name, waits()), false
		add(s, loop)
		s.Record = func() bool {
			d.note("record")
			if !rung {
				ring(loop)
			}
			rung = true
			return true
		}
		s.Drive(t.Context())
		d.want(t, name+"@0s", "record@0s", name+"@0s", "record@0s", "record@1h0m0s")
	}
}

func TestAnInstantThatNeverSettlesNamesWhoKeptWriting(t *testing.T) {
	t.Parallel()
	for rounds, want := range map[int][]string{1000: nil, 1001: {"also", "restless"}, 1e9: {"also", "restless"}} {
		s, d := newStepper(t)
		var loop *Loop
		var named []string
		worked := 0
		loop = d.loop("restless", func(n int) time.Duration {
			worked = n
			if n < rounds {
				ring(loop)
			}
			return 0
		})
		s.AddHub(loop)
		s.Writes = func() map[string]int {
			return map[string]int{"restless": worked, "also": worked / 50, "stopped early": min(worked, 800)}
		}
		s.Unsettled = func(writers []string) { named = writers }
		s.Failed = func() bool { return named != nil }
		s.Drive(t.Context())
		if !slices.Equal(named, want) || worked != min(rounds, 1001) {
			t.Errorf("with work for %d rounds: named %q after %d", rounds, named, worked)
		}
	}
}

func TestAFailureLetsTheInstantEndAndAnInterruptDoesNot(t *testing.T) {
	t.Parallel()
	drive := func(ctx context.Context, failed func() bool, end func()) *diary {
		s, d := newStepper(t)
		s.Failed = failed
		first := d.loop("first", waits(time.Minute, time.Minute))
		s.AddHub(first)
		s.AddHub(d.loop("last", later(time.Second, func() {
			ring(first)
			end()
		})))
		s.Drive(ctx)
		return d
	}
	failed := false
	drive(t.Context(), func() bool { return failed }, func() { failed = true }).want(t, "first@0s", "last@0s", "last@1s", "first@1s")

	ctx, interrupt := context.WithCancel(t.Context())
	d := drive(ctx, func() bool { return false }, interrupt)
	d.want(t, "first@0s", "last@0s", "last@1s")
	wantTime(t, d.clock, time.Second)
}
