package driver

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
)

// withPacer gives a test a Pacer on a fake wall clock, where a second is a simulated minute. The run is over after ten of those.
func withPacer(t *testing.T, test func(*testing.T, *Pacer, *diary)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		paced := &clock.Paced{Zero: clock.Epoch, Speed: 60}
		paced.Begin(time.Now())
		p := &Pacer{
			Clock:  paced,
			Over:   func(context.Context) bool { return paced.Now() >= clock.Epoch.Add(10*time.Minute) },
			Failed: func() bool { return false },
			Halt:   func(context.Context) {},
			Late:   func(time.Duration) {},
		}
		test(t, p, &diary{clock: paced})
	})
}

func TestPacerFollowsTheWallClock(t *testing.T) {
	withPacer(t, func(t *testing.T, p *Pacer, d *diary) {
		start := time.Now()
		p.AddHub(d.loop("hub", waits(1500*time.Millisecond, 3*time.Minute, time.Hour)))
		synctest.Wait()
		d.want(t)
		p.Drive(t.Context())
		d.want(t, "hub@0s", "hub@1.5s", "hub@3m1.5s")
		if took := time.Since(start); took != 10*time.Second {
			t.Errorf("ten simulated minutes took %s", took)
		}
	})
}

func TestPacerStartsAndWakesAnSNOAtOnce(t *testing.T) {
	withPacer(t, func(t *testing.T, p *Pacer, d *diary) {
		sno := d.loop("sno", waits())
		p.AddHub(d.loop("hub", func(n int) time.Duration {
			switch n {
			case 2:
				p.AddSNO(sno)
			case 3:
				ring(sno)
			}
			return waits(time.Minute, time.Minute)(n)
		}))
		p.Drive(t.Context())
		d.want(t, "hub@0s", "hub@1m0s", "sno@1m0s", "hub@2m0s", "sno@2m0s")
	})
}

func TestASlowLoopDelaysOnlyItself(t *testing.T) {
	withPacer(t, func(t *testing.T, p *Pacer, d *diary) {
		slow := d.loop("slow", func(n int) time.Duration {
			if n == 1 {
				p.AddSNO(d.loop("quick", waits(time.Minute)))
				time.Sleep(2 * time.Second)
			}
			return waits(time.Minute)(n)
		})
		p.AddHub(slow)
		p.Drive(t.Context())
		d.want(t, "slow@0s", "quick@0s", "quick@1m0s", "slow@3m0s")
	})
}

func TestLatenessCountsOnlyTimersThatWereWaitedFor(t *testing.T) {
	withPacer(t, func(t *testing.T, p *Pacer, d *diary) {
		var late []time.Duration
		p.Late = func(by time.Duration) { late = append(late, by) }
		loop := d.loop("hub", waits(time.Minute, 3*time.Minute))
		loop.Tidy = func() { time.Sleep(2 * time.Second) } // a step outlasts the first wait, and not the second
		p.AddHub(loop)
		time.AfterFunc(7500*time.Millisecond, func() { ring(loop) })
		p.Drive(t.Context())
		d.want(t, "hub@0s", "hub@2m0s", "hub@5m0s", "hub@7m30s")
		if !slices.Equal(late, []time.Duration{0}) {
			t.Errorf("got %v", late)
		}
	})
}

func TestPacerHaltsAStepAndWaitsForIt(t *testing.T) {
	withPacer(t, func(t *testing.T, p *Pacer, d *diary) {
		halted := make(chan struct{})
		p.Halt = func(context.Context) { close(halted) }
		p.AddHub(d.loop("hub", func(int) time.Duration {
			<-halted
			p.AddSNO(d.loop("too late", waits()))
			time.Sleep(time.Second)
			d.note("returned")
			return 0
		}))
		p.Drive(t.Context())
		d.want(t, "hub@0s", "returned@11m0s")
	})
}

func TestPacerEndsAtTheTickAfterAFailure(t *testing.T) {
	withPacer(t, func(t *testing.T, p *Pacer, _ *diary) {
		p.Failed = func() bool { return p.Clock.Now() > clock.Epoch.Add(time.Minute) }
		p.Drive(t.Context())
		wantTime(t, p.Clock, time.Minute+60*tick)
	})
}

func TestPacerEndsAtTheTickAfterAnInterrupt(t *testing.T) {
	withPacer(t, func(t *testing.T, p *Pacer, _ *diary) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second+tick/2)
		defer cancel()
		p.Drive(ctx)
		wantTime(t, p.Clock, time.Minute+60*tick)
	})
}
