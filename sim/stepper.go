package sim

import (
	"container/heap"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/agent/clock"
)

// maxRounds is how many rounds an instant may take. A rollout needs fewer than twenty.
const maxRounds = 1000

// stepper skips idle time. The clock stands still while anything has work; an instant runs in
// rounds, hub controllers one after another and then the SNOs side by side.
type stepper struct {
	*run
	hubs     []*node
	sleeping nodeHeap
	round    sync.WaitGroup

	mu    sync.Mutex
	awake []*node
	all   []*node
}

func newStepper(r *run) *stepper { return &stepper{run: r} }

func (s *stepper) add(n *node, onHub bool) {
	if onHub {
		s.hubs, n.loop.Wake = append(s.hubs, n), func() { n.woken.Store(true) }
		return
	}
	n.position, n.turn = -1, make(chan struct{}, 1)
	n.loop.Wake = func() {
		if !n.woken.Swap(true) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.awake = append(s.awake, n)
		}
	}
	n.loop.Wake()
	s.all = append(s.all, n)
	s.running.Go(func() {
		for range n.turn {
			s.step(n)
			s.round.Done()
		}
	})
}

func (s *stepper) step(n *node) {
	n.woken.Store(false)
	n.next = n.step(s.fail)
}

func (s *stepper) drive(ctx context.Context) {
	defer func() {
		for _, n := range s.all {
			close(n.turn)
		}
	}()
	for now := s.clock.Now(); ctx.Err() == nil && s.life.Err() == nil; s.stepped.Set(now) {
		s.settle(ctx, now)
		end := s.endsAt()
		if end <= now || ctx.Err() != nil {
			return
		}
		if now = end; len(s.sleeping) > 0 {
			now = min(now, s.sleeping[0].due)
		}
		for _, n := range s.hubs {
			now = min(now, n.next)
		}
		now = now.Ceil()
	}
}

// settle runs rounds until nothing is left to do at this instant.
func (s *stepper) settle(ctx context.Context, now clock.Time) {
	var before map[string]int
	for round := 0; ctx.Err() == nil; round++ {
		if hubs, snos := s.stepHubs(now), s.stepSNOs(now); !hubs && !snos && (!s.record() || !s.anyWoken()) {
			return
		}
		switch round {
		case maxRounds - 100:
			before = s.observer.WritesByWriter()
		case maxRounds:
			var writers []string
			for writer, count := range s.observer.WritesByWriter() {
				if count > before[writer] {
					writers = append(writers, writer)
				}
			}
			slices.Sort(writers)
			s.fail(fmt.Errorf("the instant at %s never settled: these kept writing: %s", s.observer.Now(), strings.Join(writers, ", ")))
			return
		}
	}
}

func (s *stepper) anyWoken() bool {
	return len(s.awake) > 0 || slices.ContainsFunc(s.hubs, func(n *node) bool { return n.woken.Load() })
}

func (s *stepper) stepHubs(now clock.Time) (worked bool) {
	for _, n := range s.hubs {
		if n.next <= now || n.woken.Load() {
			s.step(n)
			worked = true
		}
	}
	return worked
}

func (s *stepper) stepSNOs(now clock.Time) (worked bool) {
	batch := s.awake
	s.awake = nil
	for len(s.sleeping) > 0 && s.sleeping[0].due <= now {
		if n := heap.Pop(&s.sleeping).(*node); !n.woken.Swap(true) {
			batch = append(batch, n)
		}
	}
	if len(batch) == 0 {
		return false
	}
	s.round.Add(len(batch) - 1)
	for _, n := range batch[1:] {
		n.turn <- struct{}{}
	}
	s.step(batch[0]) // here, where it saves the commonest round two switches of goroutine
	s.round.Wait()
	for _, n := range batch {
		if n.due = n.next; n.position < 0 {
			heap.Push(&s.sleeping, n)
		} else {
			heap.Fix(&s.sleeping, n.position)
		}
	}
	return true
}

// nodeHeap orders nodes by when they are due.
type nodeHeap []*node

func (h nodeHeap) Len() int           { return len(h) }
func (h nodeHeap) Less(i, j int) bool { return h[i].due < h[j].due }

func (h nodeHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].position, h[j].position = i, j
}

func (h *nodeHeap) Push(x any) {
	n := x.(*node)
	n.position, *h = len(*h), append(*h, n)
}

func (h *nodeHeap) Pop() any {
	n := (*h)[len(*h)-1]
	n.position, *h = -1, (*h)[:len(*h)-1]
	return n
}
