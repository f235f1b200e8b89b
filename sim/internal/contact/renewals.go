package contact

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// renewals follows whether the hub takes the fleet's leases. One that answers pings may still store nothing.
type renewals struct {
	// since is when the first was sent that has had no answer; zero once any has one.
	since    time.Time
	underWay int
	// failed is when the last one failed, and cause why.
	failed time.Time
	cause  error
}

// Renewing notes that a lease is being written. Call the result with the outcome.
func (m *Monitor) Renewing() (done func(error)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.renewals.since.IsZero() {
		m.renewals.since, m.renewals.cause = time.Now(), errors.New("no answer")
	}
	m.renewals.underWay++
	return func(err error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.renewals.underWay--
		refusal, refused := errors.AsType[*apierrors.StatusError](err)
		if err == nil || refused && refusal.ErrStatus.Code < http.StatusInternalServerError {
			m.renewals.since = time.Time{}
			return
		}
		m.renewals.failed, m.renewals.cause = time.Now(), err
	}
}

// unwritable returns an error once every renewal has failed or hung for longer than the limit.
func (m *Monitor) unwritable(limit time.Duration) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.renewals
	until := r.failed
	if r.underWay > 0 {
		until = time.Now()
	}
	if r.since.IsZero() || until.Sub(r.since) <= limit {
		return nil
	}
	return fmt.Errorf("the hub was lost: it took no lease for over %s, which is %s of simulated time: %w", limit.Round(time.Second), m.simulated(limit), r.cause)
}
