package sim

import (
	"time"

	"github.com/snosim/snosim/internal/latency"
)

// samples are wall times, as the pacer and the caches report them.
type samples struct{ latency.Histogram }

func (s *samples) add(d time.Duration) { s.Add(d) }
