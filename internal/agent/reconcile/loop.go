package reconcile

import (
	"slices"
	"sync"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// Loop runs some agents. Notify and Recheck may be called from any goroutine; Step from one at a time.
type Loop struct {
	Site *Site
	// Grain is how far ahead of the clock a busy controller may work: a second when time
	// jumps in seconds, and otherwise next to nothing.
	Grain time.Duration
	// RetryRefusals repeats even writes that validation refused, as hub controllers must.
	RetryRefusals bool
	// Health, if set, returns an agent's health now and when that may next change.
	Health func(agent string) (Health, clock.Time)
	// Wake, if set, is called when the loop has something new to do.
	Wake func()
	// Report, if set, hears of each reconcile.
	Report func(Work)

	processes []*process
	recheckAt clock.Time
	spare     []delivery

	mu      sync.Mutex
	inbox   []delivery
	recheck bool
	awake   bool
	ignores uint64 // the Bits of kinds that no agent watches
}

// mostSpare is the longest inbox that an SNO keeps for its next step.
const mostSpare = 64

// Add registers an agent, which starts at the first Step.
func (l *Loop) Add(agent Agent, tuning Tuning, api, hub *kube.Client) {
	l.processes = append(l.processes, &process{Agent: agent, tuning: tuning, api: api, hub: hub})
}

// Notify hands over a change of the loop's own cluster or, for an SNO, of its objects on the hub.
func (l *Loop) Notify(c kube.Change, fromHub bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ignores&c.Kind.Bit == 0 {
		l.inbox = append(l.inbox, delivery{c, fromHub})
		l.wake()
	}
}

// Recheck makes the loop ask for its agents' health again.
func (l *Loop) Recheck() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.recheck = true
	l.wake()
}

func (l *Loop) wake() {
	if !l.awake && l.Wake != nil {
		l.Wake()
	}
	l.awake = true
}

// Step does the work that is due, and returns when the next is. Work that this causes at the
// same instant is left for the next Step, which Wake announces.
func (l *Loop) Step() clock.Time {
	l.mu.Lock()
	inbox, recheck := l.inbox, l.recheck
	l.inbox, l.recheck, l.awake = l.spare, false, false
	l.mu.Unlock()

	now := l.Site.Now()
	if recheck || l.recheckAt <= now {
		l.checkHealth()
	}
	for _, d := range inbox {
		for _, p := range l.processes {
			p.receive(d)
		}
	}
	clear(inbox)
	l.spare = inbox[:0]
	if l.Site.Cluster != "" && (len(inbox) == 0 || cap(inbox) > mostSpare) {
		l.spare = nil // a fleet of idle buffers would outweigh what reuse saves
	}
	next := l.recheckAt
	for _, p := range l.processes {
		if p.next <= now {
			p.next = l.stepProcess(p, now)
		}
		next = min(next, p.next)
	}
	return next
}

func (l *Loop) stepProcess(p *process, now clock.Time) clock.Time {
	next := clock.Never
	for len(p.late) > 0 && p.late[0].at <= now {
		p.deliver(p.late[0].delivery)
		p.late = p.late[1:]
	}
	if len(p.late) > 0 {
		next = p.late[0].at
	}
	for i := range p.controllers {
		r := &p.controllers[i]
		for r.next(l.Grain) <= now {
			r.work(l, l.Site.Now())
		}
		next = min(next, r.next(l.Grain))
	}
	return next
}

func (l *Loop) checkHealth() {
	l.recheckAt = clock.Never
	l.ignore(0) // hear of everything while an agent lists
	hears := uint64(0)
	for _, p := range l.processes {
		health, until := Health{}, clock.Never
		if l.Health != nil {
			health, until = l.Health(p.Name)
		}
		l.recheckAt = min(l.recheckAt, until)
		p.setHealth(health, l.Site)
		p.next, hears = 0, hears|p.hears
	}
	l.ignore(^hears)
}

func (l *Loop) ignore(bits uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ignores = bits
}

// AtRest reports whether the loop's agents, other than those named, have nothing to do but their routine
// unless something changes. Call it between steps.
func (l *Loop) AtRest(except ...string) bool {
	busy := func(p *process) bool { return p.hasPlans() && !slices.Contains(except, p.Name) }
	return l.recheckAt == clock.Never && !slices.ContainsFunc(l.processes, busy)
}
