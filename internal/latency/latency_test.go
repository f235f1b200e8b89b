package latency_test

import (
	"math"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/latency"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func TestMergedHistogramsGiveThePercentilesOfAllTheirValues(t *testing.T) {
	t.Parallel()
	for _, count := range []int{1, 2, 3, 10, 5000} {
		var shards [3]latency.Histogram
		var values []float64
		for i := range count {
			took := time.Duration(i*i) * time.Millisecond
			shards[i*len(shards)/count].Add(took)
			values = append(values, float64(took.Milliseconds()))
		}
		var whole latency.Histogram
		for i := range shards {
			testkit.Check(t, whole.Merge(shards[i].Encode()))
		}
		got, want := whole.Stats(), result.StatsOf(values)
		if got.Count != want.Count || got.Min != want.Min || got.Mean != want.Mean || got.Max != want.Max {
			t.Errorf("got %+v, want %+v", got, want)
		}
		for _, pair := range [][2]float64{{got.P50, want.P50}, {got.P95, want.P95}, {got.P99, want.P99}} {
			if math.Abs(pair[0]-pair[1]) > 0.005*pair[1]+0.001 {
				t.Errorf("got %+v, want about %+v", got, want)
			}
		}
	}
}

func TestAnEmptyHistogramHasNoFiguresAndADamagedOneIsRefused(t *testing.T) {
	t.Parallel()
	var h latency.Histogram
	if got := h.Stats(); got != (result.Stats{}) {
		t.Errorf("got %+v", got)
	}
	h.Add(time.Second)
	if new(latency.Histogram).Merge(h.Encode()[:5]) == nil {
		t.Error("half a histogram was taken")
	}
}
