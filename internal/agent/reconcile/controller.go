package reconcile

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// The backoff of client-go's default work queue.
const firstRetry, longestRetry = 5 * time.Millisecond, 1000 * time.Second

// running is a started Controller.
type running struct {
	Controller
	process *process
	hears   uint64 // the Bits of the kinds that it watches
	queue   queue
	free    clock.Time // when a worker is next free
	add     func(kube.Key)
}

func (r *running) queueChanged(key kube.Key) {
	env := r.process.env
	due := env.Now()
	if r.Hop != "" {
		due = due.Add(env.Takes(r.Hop, key.Namespace, key.Name))
	}
	r.queue.add(r.queue.entryOf(key), due)
	r.process.next = min(r.process.next, due)
}

// next returns when the controller can next reconcile something.
func (r *running) next(grain time.Duration) clock.Time {
	return max(r.queue.next(), r.free.Add(-grain)+1)
}

// work reconciles the key that is due first.
func (r *running) work(l *Loop, now clock.Time) {
	e := r.queue.pop()
	start, cost := max(r.free, e.due), r.Cost
	if r.Extra != nil {
		cost += r.Extra(e.key)
	}
	if cost > 0 {
		r.free = start.Add(cost / time.Duration(max(1, r.Workers)))
	}
	if l.Report != nil {
		l.Report(Work{r.process.Name, start.Sub(e.due), now.Sub(start), len(r.queue.heap)})
	}
	if cost >= time.Second {
		e.busyTill = now.Add(cost)
	}
	after, err := r.Reconcile(e.key)
	switch {
	case err != nil && (l.RetryRefusals || !kube.Refused(err)):
		r.queue.add(e, now.Add(min(firstRetry<<min(e.failures, 20), longestRetry)))
		e.failures++
	case after > 0:
		r.queue.add(e, r.process.env.Now().Add(after))
		e.failures = 0
	case e.busyTill > now:
		e.failures = 0
	default:
		r.queue.forget(e)
	}
}

// Work describes one reconcile, for the run's figures.
type Work struct {
	Agent string
	// Queued is how long the key waited for a simulated worker.
	Queued time.Duration
	// Late is how long after that the reconcile really began.
	Late  time.Duration
	Depth int
}
