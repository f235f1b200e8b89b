// Package clock keeps simulated time. Agents read no other clock.
package clock

import (
	"encoding/json"
	"math"
	"sync/atomic"
	"time"
)

// Time is a simulated instant in Unix nanoseconds. Zero means "not set".
// In JSON it is a Kubernetes timestamp.
type Time int64

// Never is later than every instant of a run.
const Never Time = math.MaxInt64

// Epoch is where a run that skips idle time starts: 2026-01-01T00:00:00Z.
const Epoch Time = 1767225600 * Time(time.Second)

// Of converts a wall time.
func Of(t time.Time) Time { return Time(t.UnixNano()) }

// Add returns the instant d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d) }

// Sub returns the time from u to t.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t - u) }

// UTC converts to the standard type.
func (t Time) UTC() time.Time { return time.Unix(0, int64(t)).UTC() }

// Ceil rounds up to a whole second.
func (t Time) Ceil() Time {
	if rest := t % Time(time.Second); rest != 0 && t != Never {
		return t - rest + Time(time.Second)
	}
	return t
}

// Tick returns the first instant, not before now, that is a whole number of periods after t.
func (t Time) Tick(period time.Duration, now Time) Time {
	periods := max(1, (now.Sub(t)+period-1)/period)
	return t.Add(periods * period)
}

// MarshalJSON writes whole seconds, as Kubernetes does.
func (t Time) MarshalJSON() ([]byte, error) {
	return t.UTC().AppendFormat(nil, `"2006-01-02T15:04:05Z"`), nil
}

// UnmarshalJSON reads an RFC 3339 time. Anything else counts as not set: a foreign
// writer's odd timestamp must not hide the rest of its object.
func (t *Time) UnmarshalJSON(text []byte) error {
	var parsed time.Time
	if json.Unmarshal(text, &parsed) == nil && !parsed.IsZero() {
		*t = Of(parsed)
	}
	return nil
}

// Micro is a Time for the fields that Kubernetes keeps in microseconds.
type Micro Time

// MarshalJSON writes six decimals, the only form the API server accepts.
func (m Micro) MarshalJSON() ([]byte, error) {
	return Time(m).UTC().AppendFormat(nil, `"2006-01-02T15:04:05.000000Z"`), nil
}

// UnmarshalJSON reads as Time does.
func (m *Micro) UnmarshalJSON(text []byte) error { return (*Time)(m).UnmarshalJSON(text) }

// Clock tells the simulated time. It is safe for concurrent use.
type Clock interface{ Now() Time }

// Stepped stands still until it is set. Its zero value reads Epoch.
type Stepped struct{ sinceEpoch atomic.Int64 }

// Now returns the time last set.
func (c *Stepped) Now() Time { return Epoch + Time(c.sinceEpoch.Load()) }

// Set moves the clock.
func (c *Stepped) Set(t Time) { c.sinceEpoch.Store(int64(t - Epoch)) }

// Paced runs at Speed times the wall clock, and reads Zero at the moment given to Begin.
// Until a minute before that, it stands a minute before Zero.
type Paced struct {
	Zero  Time
	Speed float64

	start atomic.Pointer[time.Time]
}

// Begin says when the clock is to read Zero.
func (c *Paced) Begin(start time.Time) { c.start.Store(&start) }

// Now returns the simulated time.
func (c *Paced) Now() Time {
	elapsed := -time.Minute
	if start := c.start.Load(); start != nil {
		elapsed = max(elapsed, time.Duration(float64(time.Since(*start))*c.Speed))
	}
	return c.Zero.Add(elapsed)
}

// Until returns the wall time left before t, at most an hour.
func (c *Paced) Until(t Time) time.Duration {
	return time.Duration(min(float64(min(t, c.Zero.Add(1<<60)).Sub(c.Now()))/c.Speed, float64(time.Hour)))
}
