package tmpl

import (
	"errors"
	"sync"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/secret"
)

// Shared is what all the templates of one run have in common. It is safe for concurrent use.
// With a nil Shared, each template runs as if it were the only one.
type Shared struct {
	// Secrets is told what templates compute from Secrets.
	Secrets *secret.Ledger
	// Interrupted, once closed, ends a template that is in the middle of much work.
	Interrupted <-chan struct{}

	mu sync.Mutex
	// stopped holds when each template first reached a limit.
	stopped map[Job]stop
	// drawn counts the runs of templates that draw at random.
	drawn map[Job]int64
}

// Job says whose template is run, and for which cluster.
type Job struct {
	// Owner is the policy or ConfigMap that holds the template.
	Owner, Cluster string
	Hub            bool

	outline string
}

type stop struct {
	at  clock.Time
	why error
}

// Run is Program.Run for a template that is run for each cluster of a fleet.
func (s *Shared) Run(p *Program, job Job, now clock.Time, data any, lookup func(name string) any) (string, error) {
	return s.run(p, job, now, data, lookup, &taint{}, &absences{})
}

// run gives a template that has been stopped before a small share of the limits, so that a fleet
// does not pay the full price for each cluster. SNOs run side by side within an instant, so among
// them a stop counts from the next instant on.
func (s *Shared) run(p *Program, job Job, now clock.Time, data any, lookup func(name string) any, secrets *taint, missed *absences) (string, error) {
	if s == nil {
		return p.run(data, lookup, &budget{share: 1}, secrets, missed)
	}
	job.Cluster, job.outline = "", p.outline
	b := &budget{share: 1, interrupted: s.Interrupted}
	s.mu.Lock()
	first, stopped := s.stopped[job]
	s.mu.Unlock()
	if stopped && (job.Hub || first.at < now) {
		b.share = RepeatShare
	}
	text, err := p.run(data, lookup, b, secrets, missed)
	switch {
	case b.exceeded == nil || errors.Is(b.exceeded, errInterrupted):
	case b.share > 1:
		return "", first.why
	default:
		s.noteStop(job, stop{now, b.exceeded})
	}
	return text, err
}

func (s *Shared) noteStop(job Job, next stop) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped == nil {
		s.stopped = map[Job]stop{}
	}
	if first, stopped := s.stopped[job]; !stopped || next.why.Error() < first.why.Error() {
		s.stopped[job] = next
	}
}

// turn returns how often the job has drawn before.
func (s *Shared) turn(job Job) int64 {
	if s == nil {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.drawn == nil {
		s.drawn = map[Job]int64{}
	}
	s.drawn[job]++
	return s.drawn[job] - 1
}

func (s *Shared) scope(cluster string) secret.Scope {
	if s == nil {
		return secret.Scope{}
	}
	return s.Secrets.On(cluster)
}
