package sim

import (
	"testing"
	"time"
)

func TestAStandstillLastsOnceInEachStretchWithoutAChange(t *testing.T) {
	t.Parallel()
	var s standstill
	start := time.Now()
	for _, look := range []struct {
		second, managed int
		want            bool
	}{{0, 0, false}, {4, 1, false}, {8, 1, false}, {9, 1, true}, {10, 1, false}, {14, 1, true}, {20, 2, false}} {
		passed := time.Duration(look.second) * time.Second
		if got := s.lasts(Progress{Simulated: passed, Total: 2, Managed: look.managed}, start.Add(passed)); got != look.want {
			t.Errorf("at %s: got %t", passed, got)
		}
	}
}
