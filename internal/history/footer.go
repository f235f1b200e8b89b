package history

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/latency"
	"github.com/snosim/snosim/internal/result"
)

// ShardExpectation is an expectation that one shard did not meet.
type ShardExpectation struct {
	Shard      int    `json:"shard"`
	Expression string `json:"expression"`
	Measured   string `json:"measured"`
}

// Latencies returns the wall times of a paced run, by their names in a footer's Histograms.
func Latencies(load *result.Load) map[string]*result.Stats {
	all := map[string]*result.Stats{WatchLag: &load.WatchLagMs, Lateness: &load.LatenessMs}
	for i, l := range load.Requests {
		all[RequestLatency(l.Verb, l.Kind)] = &load.Requests[i].Ms
	}
	return all
}

// The names of histograms.
const (
	WatchLag = "watchLag"
	Lateness = "lateness"
)

// RequestLatency names the histogram of one verb on one kind.
func RequestLatency(verb, kind string) string { return verb + " " + kind }

// joinFooters adds up those of all shards, which are in order.
func joinFooters(footers []*Footer) (*Footer, error) {
	whole := &Footer{}
	for shard, f := range footers {
		if whole.Verdict == "" && f.Verdict != "" {
			whole.Verdict, whole.Reason = f.Verdict, fmt.Sprintf("shard %d: %s", shard, f.Reason)
		}
		if whole.EndedEarly == "" && f.EndedEarly != "" {
			whole.EndedEarly = fmt.Sprintf("Shard %d: %s", shard, f.EndedEarly)
		}
		whole.WallSeconds = max(whole.WallSeconds, f.WallSeconds)
		whole.Queues = append(whole.Queues, f.Queues...)
		if whole.Largest == nil {
			whole.Largest = f.Largest
		}
		addAPI(&whole.API, &f.API)
		whole.addLoad(f.Load)
	}
	return whole, whole.joinHistograms(footers)
}

func addAPI(sum, other *result.API) {
	sum.HubWrites += other.HubWrites
	sum.HubRejected += other.HubRejected
	sum.SpokeWrites += other.SpokeWrites
	sum.SpokeRejected += other.SpokeRejected
	for _, w := range other.Writes {
		at := slices.IndexFunc(sum.Writes, func(own result.WriteCount) bool { return own.Writer == w.Writer && own.Kind == w.Kind })
		if at < 0 {
			sum.Writes = append(sum.Writes, w)
		} else {
			sum.Writes[at].Count += w.Count
		}
	}
	slices.SortStableFunc(sum.Writes, func(a, b result.WriteCount) int { return b.Count - a.Count })
}

func (f *Footer) addLoad(other *result.Load) {
	if other == nil {
		return
	}
	if f.Load == nil {
		f.Load = new(*other)
		f.Load.Requests = slices.Clone(other.Requests)
		return
	}
	sum := f.Load
	sum.Conflicts += other.Conflicts
	sum.Throttled += other.Throttled
	// Every shard meets the same outages.
	sum.Outages = max(sum.Outages, other.Outages)
	sum.OutageSeconds = max(sum.OutageSeconds, other.OutageSeconds)
	sum.Controllers = slices.Concat(sum.Controllers, other.Controllers)
	sum.WatchLagMs = worst(sum.WatchLagMs, other.WatchLagMs)
	sum.LatenessMs = worst(sum.LatenessMs, other.LatenessMs)
	for _, l := range other.Requests {
		at := slices.IndexFunc(sum.Requests, func(own result.Latency) bool { return own.Verb == l.Verb && own.Kind == l.Kind })
		if at < 0 {
			sum.Requests = append(sum.Requests, l)
		} else {
			sum.Requests[at].Ms = worst(sum.Requests[at].Ms, l.Ms)
		}
	}
}

// worst joins two samples by their figures alone, so each percentile is that of the slower shard.
// It stands only for shards that saved no histograms.
func worst(a, b result.Stats) result.Stats {
	if a.Count == 0 || b.Count == 0 {
		return cmp.Or(a, b)
	}
	count := a.Count + b.Count
	return result.Stats{
		Count: count, Min: min(a.Min, b.Min), Mean: (a.Mean*float64(a.Count) + b.Mean*float64(b.Count)) / float64(count),
		P50: max(a.P50, b.P50), P95: max(a.P95, b.P95), P99: max(a.P99, b.P99), Max: max(a.Max, b.Max),
	}
}

// joinHistograms replaces each latency by that of the shards' histograms, where those hold all its measurements.
func (f *Footer) joinHistograms(footers []*Footer) error {
	if f.Load == nil {
		return nil
	}
	for name, stats := range Latencies(f.Load) {
		var all latency.Histogram
		for shard, own := range footers {
			if err := all.Merge(own.Histograms[name]); err != nil {
				return fmt.Errorf("shard %d: the histogram %q is damaged: %w", shard, name, err)
			}
		}
		if joined := all.Stats(); joined.Count == stats.Count {
			*stats = joined
		}
	}
	return nil
}
