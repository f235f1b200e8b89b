// Package contact tells whether a paced run still has its hub. It rides out a restart, and gives up on a hub that
// is away for long, that no longer takes the credential, or that cannot be watched.
package contact

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const (
	// quiet is the wall time without an answer after which the hub is pinged, and hang that which a ping may take.
	quiet, hang = time.Second, 5 * time.Second
	// grace is the simulated time for which a hub may be away: after that, a real fleet's leases have lapsed.
	grace = 5 * time.Minute
	// longestAway bounds that in wall time.
	longestAway = 2 * time.Minute
	// longestBlind is the wall time for which a watch may be missing. It leaves room for an outage and two backoffs.
	longestBlind = 5 * time.Minute
	// mostUnauthorized is how many pings in a row must get 401: a credential plugin renews after one, and a starting server may send a few.
	mostUnauthorized = 5
)

// Hub is the hub as the run's own cache reaches it.
type Hub interface {
	// Ping returns nil if the hub answers, and how long it asks to be left alone.
	Ping(context.Context) (later time.Duration, err error)
	// Blind returns for how long some watch has been missing, and why.
	Blind() (time.Duration, error)
}

// Monitor follows the contact with one hub. It is the remote.Witness of every connection to it, and safe for concurrent use.
type Monitor struct {
	speed     float64
	started   time.Time
	throttled atomic.Int64

	mu       sync.Mutex
	answered time.Time
	// awaySince is zero while the hub answers. cause is the last ping's failure.
	awaySince    time.Time
	cause        error
	unauthorized int
	// past holds the outages that have ended.
	past     []time.Duration
	renewals renewals
}

// New returns the monitor of a run at that speed.
func New(speed float64) *Monitor { return &Monitor{speed: speed, started: time.Now()} }

// Throttled counts a 429. A renewal that waits one out does not hang.
func (m *Monitor) Throttled() {
	m.throttled.Add(1)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.renewals.since = time.Time{}
}

// ThrottledCount returns how many were counted.
func (m *Monitor) ThrottledCount() int { return int(m.throttled.Load()) }

// ForgetThrottled starts that count again.
func (m *Monitor) ForgetThrottled() { m.throttled.Store(0) }

// Answered notes that the hub has answered somebody, which ends an outage.
func (m *Monitor) Answered() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answered, m.unauthorized = time.Now(), 0
	if !m.awaySince.IsZero() {
		m.past = append(m.past, time.Since(m.awaySince))
		m.awaySince = time.Time{}
	}
}

// Outages returns how often the hub was away, and for how much simulated time in all.
func (m *Monitor) Outages() (count int, total time.Duration) {
	for _, outage := range m.outages() {
		count++
		total += m.simulated(outage)
	}
	return count, total
}

// outages returns the wall time of each, with the one that still lasts.
func (m *Monitor) outages() []time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	all := slices.Clone(m.past)
	if !m.awaySince.IsZero() {
		all = append(all, time.Since(m.awaySince))
	}
	return all
}

func (m *Monitor) simulated(wall time.Duration) time.Duration {
	return time.Duration(float64(wall) * m.speed).Round(time.Second)
}

// Watch returns why the hub is lost, or nil when ctx is done.
func (m *Monitor) Watch(ctx context.Context, hub Hub) error {
	for pause := quiet; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		pause = quiet
		if m.isQuiet() {
			pause = max(quiet, m.ping(ctx, hub))
		}
		if err := m.lost(hub); err != nil {
			return err
		}
	}
}

func (m *Monitor) isQuiet() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return time.Since(m.answered) >= quiet
}

// ping begins an outage if it fails, and nobody else was answered meanwhile: a slow hub is not away.
func (m *Monitor) ping(ctx context.Context, hub Hub) (later time.Duration) {
	sent := time.Now()
	bounded, cancel := context.WithTimeout(ctx, hang)
	defer cancel()
	later, err := hub.Ping(bounded)
	if err == nil {
		m.Answered()
		return later
	}
	if bounded.Err() != nil {
		err = fmt.Errorf("no answer within %s", hang)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if ctx.Err() != nil || m.answered.After(sent) {
		return later
	}
	m.cause = err
	if m.awaySince.IsZero() {
		m.awaySince = sent
	}
	if apierrors.IsUnauthorized(err) {
		m.unauthorized++
	}
	return later
}

// state returns whether the hub is away now, and the cause of the last outage.
func (m *Monitor) state() (away, expired bool, cause error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return !m.awaySince.IsZero(), m.unauthorized >= mostUnauthorized, m.cause
}

// lost returns why the run cannot go on, or nil.
func (m *Monitor) lost(hub Hub) error {
	_, expired, cause := m.state()
	if expired {
		return refusal(cause)
	}
	limit := min(max(time.Duration(float64(grace)/m.speed), hang), longestAway)
	for _, outage := range m.outages() {
		if outage > limit {
			return fmt.Errorf("the hub was lost: it was away for over %s, which is %s of simulated time: %w", limit.Round(time.Second), m.simulated(limit), cause)
		}
	}
	if blind, cause := hub.Blind(); blind > longestBlind {
		return fmt.Errorf("the hub was lost: snosim could not follow it for %s: %w", blind.Round(time.Second), cause)
	}
	return m.unwritable(limit)
}

func refusal(cause error) error {
	return fmt.Errorf("the hub no longer takes the credential, which may have expired: %w", cause)
}

// Doubt returns why what the run knows of its hub may be out of date now, or nil. Unless it knows a reason, it pings.
func (m *Monitor) Doubt(ctx context.Context, hub Hub) error {
	away, _, cause := m.state()
	blind, unwatched := hub.Blind()
	if !away && blind < quiet { // a watch that has timed out is opened again within that
		m.ping(ctx, hub)
		away, _, cause = m.state()
	}
	switch {
	case away && apierrors.IsUnauthorized(cause):
		return refusal(cause)
	case away:
		return fmt.Errorf("the hub was lost: it was away when the run ended: %w", cause)
	case blind >= quiet:
		return fmt.Errorf("the hub was lost: snosim could not follow it when the run ended: %w", unwatched)
	}
	return nil
}

// Review returns why the outages of a run that has ended leave its figures worthless, or nil.
func (m *Monitor) Review(hub Hub) error {
	if err := m.lost(hub); err != nil {
		return err
	}
	count, total := m.Outages()
	whole := m.simulated(time.Since(m.started))
	if total <= grace || total <= whole/2 {
		return nil
	}
	_, _, cause := m.state()
	return fmt.Errorf("the hub was lost: it was away %d times, for %s of the run's %s of simulated time: %w", count, total, whole, cause)
}
