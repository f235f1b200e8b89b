package driver

import (
	"sync"
	"sync/atomic"
	"time"
)

// crew steps the SNOs of a round side by side. Its goroutines last, because waking one for each SNO,
// and growing its stack, would cost more than most steps do.
type crew struct {
	hands   int
	calls   chan *round
	running sync.WaitGroup
}

type round struct {
	loops []*stepped
	taken atomic.Int64
	left  sync.WaitGroup
}

func (c *crew) start(hands int) {
	c.hands = max(0, hands)
	c.calls = make(chan *round, c.hands)
	for range c.hands {
		c.running.Go(func() {
			for r := range c.calls {
				r.work()
			}
		})
	}
}

func (c *crew) stop() {
	close(c.calls)
	c.running.Wait()
}

// step works alone for as long as its patience lasts. It goes on beside the hands, and so waits for none that comes when all is taken.
func (c *crew) step(loops []*stepped, patience time.Duration) {
	for began := time.Now(); len(loops) == 1 || len(loops) > 1 && time.Since(began) < patience; loops = loops[1:] {
		loops[0].step()
	}
	if len(loops) == 0 {
		return
	}
	r := &round{loops: loops}
	r.left.Add(len(loops))
	for range min(c.hands, len(loops)-1) {
		select {
		case c.calls <- r:
		default: // the hands have yet to answer earlier calls
		}
	}
	r.work()
	r.left.Wait()
}

func (r *round) work() {
	for i := r.taken.Add(1) - 1; i < int64(len(r.loops)); i = r.taken.Add(1) - 1 {
		r.loops[i].step()
		r.left.Done()
	}
}
