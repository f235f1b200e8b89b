package sim

import (
	"context"
	"sync"
	"time"
)

// pacer follows the wall clock. Every node runs by itself, so a slow hub delays the rollout.
type pacer struct {
	*run

	mu      sync.Mutex
	waiting []*node
	begun   bool
	stop    chan struct{}
	nodes   sync.WaitGroup
}

func (p *pacer) add(n *node, _ bool) {
	n.turn = make(chan struct{}, 1)
	n.loop.Wake = func() {
		select {
		case n.turn <- struct{}{}:
		default:
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.begun {
		p.nodes.Go(func() { p.pace(n) })
	} else {
		p.waiting = append(p.waiting, n)
	}
}

func (p *pacer) pace(n *node) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		wait := p.paced.Until(n.step(p.fail))
		expected := time.Now().Add(wait)
		timer.Reset(wait)
		select {
		case <-p.stop:
			return
		case <-n.turn:
		case <-timer.C:
			if wait > 0 { // otherwise the step itself took long, which is the hub's doing
				p.gauges.lateness.add(time.Since(expected))
			}
		}
	}
}

func (p *pacer) drive(ctx context.Context) {
	p.mu.Lock()
	p.begun, p.stop = true, make(chan struct{})
	for _, n := range p.waiting {
		p.nodes.Go(func() { p.pace(n) })
	}
	p.mu.Unlock()
	tick := time.NewTicker(20 * time.Millisecond)
	defer tick.Stop()
	for ctx.Err() == nil && p.life.Err() == nil {
		<-tick.C
		p.superviseControllers(ctx)
		if p.record(); p.endsAt() <= p.clock.Now() && (p.hub.external == nil || p.hub.external.Finished(p.hub, p.overdue())) {
			break
		}
	}
	p.mu.Lock()
	p.begun = false
	p.mu.Unlock()
	p.faults.Halt() // a step with a long queue would otherwise go on with it
	close(p.stop)
	p.nodes.Wait()
}

// overdue reports whether other shards, which have the same deadline, should long have ended.
func (p *pacer) overdue() bool {
	return p.paced.Until(p.epoch.Add(p.Deadline.D())) < -2*time.Minute
}
