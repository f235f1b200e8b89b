package sim

import (
	"slices"
	"sync"
	"time"

	"github.com/snosim/snosim/internal/result"
)

// samples keeps an even share of its values, so that a long run takes bounded memory.
type samples struct {
	mu           sync.Mutex
	values       []float64
	count, every int
}

func (s *samples) add(d time.Duration) {
	const kept = 1 << 16
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.count++; s.count%(1<<s.every) != 0 {
		return
	}
	if s.values = append(s.values, float64(d)/float64(time.Millisecond)); len(s.values) == kept {
		for i := range kept / 2 {
			s.values[i] = s.values[2*i]
		}
		s.values, s.every = s.values[:kept/2], s.every+1
	}
}

func (s *samples) stats() result.Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := result.StatsOf(slices.Clone(s.values))
	stats.Count = s.count
	return stats
}
