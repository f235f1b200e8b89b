package driver

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
)

const (
	// maxRounds is how many rounds an instant may take. A rollout needs fewer than twenty.
	maxRounds = 1000
	// Whoever writes in the last suspectRounds of those is named as the cause.
	suspectRounds = 100
)

// Stepper skips idle time. The clock stands still while anything has work; an instant runs in
// rounds, hub controllers one after another and then the SNOs side by side.
// It calls its functions between rounds, on the goroutine of Drive.
type Stepper struct {
	Clock *clock.Stepped
	// Record is called when a round found no work. It reports whether it did anything, which may have woken a loop.
	Record func() bool
	// EndsAt returns when the run is over if nothing more changes.
	EndsAt func() clock.Time
	// Failed reports whether the run must end before the next instant.
	Failed func() bool
	// Writes returns how many writes each writer has made so far.
	Writes func() map[string]int
	// Unsettled hears, by name, who kept an instant from ending. It must make the run fail.
	Unsettled func(writers []string)
	// Width is how many SNOs may step at once. Zero counts as one.
	Width int
	// Patience is the wall time for which a round's SNOs step one after another, before they do so side by side.
	Patience time.Duration

	hubs     []*stepped
	sleeping sleepers
	crew     crew

	mu    sync.Mutex
	awake []*stepped
}

// stepped is what the Stepper keeps of a loop.
type stepped struct {
	loop  *Loop
	woken atomic.Bool
	// next is what the last step returned. due is the second under which an SNO's loop sleeps.
	next, due clock.Time
}

func (l *stepped) step() {
	l.woken.Store(false)
	l.next = l.loop.step()
}

// AddHub implements Driver. Within a round, the hub's loops run in the order in which they were added.
func (s *Stepper) AddHub(loop *Loop) {
	l := &stepped{loop: loop}
	loop.Wake = func() { l.woken.Store(true) }
	s.hubs = append(s.hubs, l)
}

// AddSNO implements Driver.
func (s *Stepper) AddSNO(loop *Loop) {
	l := &stepped{loop: loop, due: clock.Never}
	loop.Wake = func() { s.wake(l) }
	s.wake(l)
}

func (s *Stepper) wake(l *stepped) {
	if l.woken.Swap(true) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.awake = append(s.awake, l)
}

// Drive implements Driver.
func (s *Stepper) Drive(ctx context.Context) {
	s.sleeping.at = map[clock.Time][]*stepped{}
	s.crew.start(s.Width - 1)
	defer s.crew.stop()
	for ctx.Err() == nil && !s.Failed() {
		now := s.Clock.Now()
		s.settle(ctx, now)
		end := s.EndsAt()
		if end <= now || ctx.Err() != nil {
			return
		}
		s.Clock.Set(min(end, s.nextDue()).Ceil())
	}
}

func (s *Stepper) nextDue() clock.Time {
	due := s.sleeping.first()
	for _, l := range s.hubs {
		due = min(due, l.next)
	}
	return due
}

// settle runs rounds until nothing is left to do at this instant.
func (s *Stepper) settle(ctx context.Context, now clock.Time) {
	var before map[string]int
	for round := 0; ctx.Err() == nil && s.runRound(now); round++ {
		switch round {
		case maxRounds - suspectRounds:
			before = s.Writes()
		case maxRounds:
			s.Unsettled(writersSince(before, s.Writes()))
			return
		}
	}
}

func writersSince(before, after map[string]int) (writers []string) {
	for writer, count := range after {
		if count > before[writer] {
			writers = append(writers, writer)
		}
	}
	slices.Sort(writers)
	return writers
}

// runRound reports whether the instant needs another round.
func (s *Stepper) runRound(now clock.Time) bool {
	hubsWorked := s.stepHubs(now)
	snosWorked := s.stepSNOs(now)
	if hubsWorked || snosWorked {
		return true
	}
	return s.Record() && s.anyWoken()
}

func (s *Stepper) anyWoken() bool {
	return len(s.awake) > 0 || slices.ContainsFunc(s.hubs, func(l *stepped) bool { return l.woken.Load() })
}

func (s *Stepper) stepHubs(now clock.Time) (worked bool) {
	for _, l := range s.hubs {
		if l.next <= now || l.woken.Load() {
			l.step()
			worked = true
		}
	}
	return worked
}

func (s *Stepper) stepSNOs(now clock.Time) (worked bool) {
	batch := s.awake
	s.awake = nil
	s.sleeping.take(now, func(l *stepped) {
		if !l.woken.Swap(true) {
			batch = append(batch, l)
		}
	})
	if len(batch) == 0 {
		return false
	}
	s.crew.step(batch, s.Patience)
	for _, l := range batch {
		s.sleeping.put(l)
	}
	return true
}
