package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// Merge joins the histories of a run's shards into one. It refuses a missing, doubled or foreign shard.
func Merge(files []*File) ([]Record, error) {
	slices.SortStableFunc(files, func(a, b *File) int { return a.Header.Shard - b.Header.Shard })
	header := *files[0].Header
	if err := checkShards(files); err != nil {
		return nil, err
	}
	header.Fleet, header.Shard, header.Shards = nil, 0, 0
	end := &End{Footer: &Footer{}}
	var records []Record
	for _, f := range files {
		header.Fleet = append(header.Fleet, f.Header.Fleet...)
		for r := range f.Records() {
			end.T = max(end.T, r.Head().T)
			if own, isEnd := r.(*End); isEnd {
				end.Footer.add(cmp.Or(own.Footer, &Footer{}))
			} else if r.Head().Cluster != "" || f.Header.Shard == 0 { // every shard saw the hub's own objects
				records = append(records, r)
			}
		}
		if f.Damage != "" {
			end.Footer.add(&Footer{Verdict: result.Interrupted, Reason: fmt.Sprintf("shard %d: %s", f.Header.Shard, f.Damage)})
		}
	}
	slices.SortFunc(header.Fleet, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	slices.SortStableFunc(records, func(a, b Record) int { return cmp.Compare(a.Head().T, b.Head().T) })
	return slices.Concat([]Record{&Start{Header: &header}}, records, []Record{end}), nil
}

func checkShards(files []*File) error {
	first := files[0].Header
	for i, f := range files {
		switch h := f.Header; {
		case h.Shards == 0:
			return fmt.Errorf("a run of %s is not a shard: it was not run with --shard", h.Scenario)
		case h.RunID != first.RunID || h.Shards != first.Shards || !h.Epoch.Equal(first.Epoch):
			return fmt.Errorf("the shards are of different runs: %s from %s, and %s from %s", first.RunID, first.Epoch, h.RunID, h.Epoch)
		case h.Shard < i:
			return fmt.Errorf("shard %d is given twice", h.Shard)
		case h.Shard > i:
			return fmt.Errorf("shard %d of %d is missing", i, h.Shards)
		}
	}
	if len(files) < first.Shards {
		return fmt.Errorf("shard %d of %d is missing", len(files), first.Shards)
	}
	return nil
}

func (f *Footer) add(other *Footer) {
	f.Verdict, f.Reason, f.WallSeconds = cmp.Or(f.Verdict, other.Verdict), cmp.Or(f.Reason, other.Reason), max(f.WallSeconds, other.WallSeconds)
	f.API.HubWrites, f.API.HubRejected = f.API.HubWrites+other.API.HubWrites, f.API.HubRejected+other.API.HubRejected
	f.API.SpokeWrites, f.API.SpokeRejected = f.API.SpokeWrites+other.API.SpokeWrites, f.API.SpokeRejected+other.API.SpokeRejected
	for _, w := range other.API.Writes {
		if at := slices.IndexFunc(f.API.Writes, func(own result.WriteCount) bool { return own.Writer == w.Writer && own.Kind == w.Kind }); at >= 0 {
			f.API.Writes[at].Count += w.Count
		} else {
			f.API.Writes = append(f.API.Writes, w)
		}
	}
	slices.SortStableFunc(f.API.Writes, func(a, b result.WriteCount) int { return b.Count - a.Count })
	if f.Queues = append(f.Queues, other.Queues...); f.Largest == nil {
		f.Largest = other.Largest
	}
	if f.Load == nil || other.Load == nil {
		f.Load = cmp.Or(f.Load, other.Load)
		return
	}
	f.Load.Conflicts, f.Load.Throttled = f.Load.Conflicts+other.Load.Conflicts, f.Load.Throttled+other.Load.Throttled
	f.Load.WatchLagMs, f.Load.LatenessMs = worst(f.Load.WatchLagMs, other.Load.WatchLagMs), worst(f.Load.LatenessMs, other.Load.LatenessMs)
	for _, l := range other.Load.Requests {
		if at := slices.IndexFunc(f.Load.Requests, func(own result.Latency) bool { return own.Verb == l.Verb && own.Kind == l.Kind }); at >= 0 {
			f.Load.Requests[at].Ms = worst(f.Load.Requests[at].Ms, l.Ms)
		} else {
			f.Load.Requests = append(f.Load.Requests, l)
		}
	}
}

// worst joins two samples. Percentiles cannot be joined, so each is that of the slower shard.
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
