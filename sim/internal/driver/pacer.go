package driver

import (
	"context"
	"sync"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
)

// tick is the wall time between two looks at whether the run is over.
const tick = 20 * time.Millisecond

// Pacer follows the wall clock. Every loop runs by itself, so a slow hub delays the rollout.
type Pacer struct {
	Clock *clock.Paced
	// Over is called at every tick, on the goroutine of Drive, and reports whether the run has come to its end.
	Over func(context.Context) bool
	// Failed reports whether the run must end before the next tick.
	Failed func() bool
	// Halt is called once at the end, while steps may still run. One with a long queue would otherwise go on with it.
	Halt func(context.Context)
	// Late hears, from any goroutine, how much wall time after it was due each timer fired.
	Late func(time.Duration)

	mu      sync.Mutex
	waiting []func()
	driving bool
	stop    chan struct{}
	workers sync.WaitGroup
}

// AddHub implements Driver.
func (p *Pacer) AddHub(loop *Loop) { p.add(loop) }

// AddSNO implements Driver. A loop that comes after the end never runs.
func (p *Pacer) AddSNO(loop *Loop) { p.add(loop) }

func (p *Pacer) add(loop *Loop) {
	woken := make(chan struct{}, 1)
	loop.Wake = func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
	work := func() { p.pace(loop, woken) }
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.driving {
		p.workers.Go(work)
	} else {
		p.waiting = append(p.waiting, work)
	}
}

func (p *Pacer) pace(loop *Loop, woken <-chan struct{}) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		wait := p.Clock.Until(loop.step())
		expected := time.Now().Add(wait)
		timer.Reset(wait)
		select {
		case <-p.stop:
			return
		case <-woken:
		case <-timer.C:
			if wait > 0 { // otherwise the step itself took long, which is the hub's doing
				p.Late(time.Since(expected))
			}
		}
	}
}

// Drive implements Driver.
func (p *Pacer) Drive(ctx context.Context) {
	p.startWorkers()
	defer p.stopWorkers(ctx)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for ctx.Err() == nil && !p.Failed() {
		<-ticker.C
		if p.Over(ctx) {
			return
		}
	}
}

func (p *Pacer) startWorkers() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.driving, p.stop = true, make(chan struct{})
	for _, work := range p.waiting {
		p.workers.Go(work)
	}
}

func (p *Pacer) stopWorkers(ctx context.Context) {
	p.mu.Lock()
	p.driving = false
	p.mu.Unlock()
	p.Halt(ctx)
	close(p.stop)
	p.workers.Wait()
}
