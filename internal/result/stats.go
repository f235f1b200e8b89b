package result

import (
	"encoding/json"
	"math"
	"slices"
)

// Stats describes some measurements. With none, only the count is written: a figure that is
// missing must fail an expectation, where a zero would pass it.
type Stats struct {
	Count int     `json:"count"`
	Min   float64 `json:"min"`
	Mean  float64 `json:"mean"`
	P50   float64 `json:"p50"`
	P95   float64 `json:"p95"`
	P99   float64 `json:"p99"`
	Max   float64 `json:"max"`
}

// MarshalJSON leaves out the figures of an empty sample.
func (s Stats) MarshalJSON() ([]byte, error) {
	if s.Count == 0 {
		return []byte(`{"count":0}`), nil
	}
	type plain Stats
	return json.Marshal(plain(s))
}

// StatsOf describes the values, which it sorts.
func StatsOf(values []float64) Stats {
	slices.Sort(values)
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return StatsByRank(len(values), sum, func(rank int) float64 { return values[rank] })
}

// StatsByRank describes values that are known in ascending order. Percentiles interpolate linearly, as the lab's do.
func StatsByRank(count int, sum float64, value func(rank int) float64) Stats {
	if count <= 0 {
		return Stats{}
	}
	round := func(v float64) float64 { return math.Round(v*1000) / 1000 }
	at := func(q float64) float64 {
		whole, part := math.Modf(q * float64(count-1))
		low, high := value(int(whole)), value(min(int(whole)+1, count-1))
		return round(low + part*(high-low))
	}
	return Stats{count, at(0), round(sum / float64(count)), at(.5), at(.95), at(.99), at(1)}
}

// NamedStats is one row of a table of Stats.
type NamedStats struct {
	Name string
	Stats
}

// PhasesOf returns a result's phases in order.
func PhasesOf(r *Result) []NamedStats {
	return []NamedStats{{"install", r.Phases.Install}, {"join", r.Phases.Join}, {"policy", r.Phases.Policy}, {"total", r.Phases.Total}}
}

// HopsOf returns the hops in order.
func HopsOf(lag Lag) []NamedStats {
	return []NamedStats{{"config", lag.Config}, {"spoke", lag.Spoke}, {"replica", lag.Replica}, {"root", lag.Root}, {"cgu", lag.CGU}}
}
