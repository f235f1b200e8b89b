package result

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestPercentilesInterpolate(t *testing.T) {
	if got, want := StatsOf([]float64{40, 10, 30, 20}), (Stats{4, 10, 25, 25, 38.5, 39.7, 40}); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestPercentilesLieBetweenTheirNeighbours(t *testing.T) {
	values := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 1000), func(n int) float64 { return float64(n) }), 1, 200)
	for seed := range 200 {
		sample := values.Example(seed)
		got, sorted := StatsOf(slices.Clone(sample)), slices.Sorted(slices.Values(sample))
		for percent, value := range map[int]float64{0: got.Min, 50: got.P50, 95: got.P95, 99: got.P99, 100: got.Max} {
			if rank := percent * (len(sorted) - 1); value < sorted[rank/100] || value > sorted[(rank+99)/100] {
				t.Fatalf("p%d of %v is %v", percent, sorted, value)
			}
		}
	}
}
