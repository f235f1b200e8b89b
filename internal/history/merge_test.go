package history_test

import (
	"testing"
	"time"

	. "github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/latency"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

func shardOf(shard, shards int, clusters ...string) *Header {
	h := &Header{Scenario: "s", RunID: "run", Shard: shard, Shards: shards}
	for _, name := range clusters {
		h.Fleet = append(h.Fleet, Member{Name: name})
	}
	return h
}

func saved(t *testing.T, h *Header, records ...Record) *File {
	t.Helper()
	text := encoded(t, &Start{Header: h})
	for _, r := range records {
		text += encoded(t, r)
	}
	return fileOf(t, text)
}

func TestMergeOrdersByTimeAndKeepsTheHubsRecordsOnce(t *testing.T) {
	t.Parallel()
	root := &Root{Seen: Seen{T: 1}, Policy: "n.p"}
	a, b, c, late := &Arrival{Seen: Seen{2, "a"}}, &Arrival{Seen: Seen{2, "b"}}, &Arrival{Seen: Seen{3, "c"}}, &Done{Seen: Seen{4, "b"}}
	merged, err := Merge([]*File{
		saved(t, shardOf(1, 2, "a", "c"), root, a, c, &End{Seen{T: 8}, &Footer{}}),
		saved(t, shardOf(0, 2, "b"), root, b, late, &End{Seen{T: 9}, &Footer{}}),
	})
	testkit.Check(t, err)
	same(t, "records", []Record{&Start{Header: shardOf(0, 0, "a", "b", "c")}, root, b, a, c, late, &End{Seen{T: 9}, &Footer{}}}, merged)
}

// joined merges a shard for each footer.
func joined(t *testing.T, footers ...*Footer) *Footer {
	t.Helper()
	var files []*File
	for i, footer := range footers {
		files = append(files, saved(t, shardOf(i, len(footers)), &End{Footer: footer}))
	}
	merged, err := Merge(files)
	testkit.Check(t, err)
	return merged[len(merged)-1].(*End).Footer
}

func TestMergeAddsUpTheFooters(t *testing.T) {
	t.Parallel()
	write := func(writer, kind string, count int) result.WriteCount {
		return result.WriteCount{Writer: writer, Kind: kind, Count: count}
	}
	largest := []result.ObjectSize{{Kind: "Node"}}
	same(t, "footer", &Footer{
		WallSeconds: 7, Largest: largest, Queues: []result.Queue{{Controller: "talm"}, {Controller: "hive"}},
		API: result.API{HubWrites: 11, HubRejected: 22, SpokeWrites: 33, SpokeRejected: 44, Writes: []result.WriteCount{write("b", "Lease", 9), write("a", "Lease", 5), write("a", "Event", 1)}},
	}, joined(t, &Footer{
		WallSeconds: 7, Largest: largest, Queues: []result.Queue{{Controller: "talm"}},
		API: result.API{HubWrites: 1, HubRejected: 2, SpokeWrites: 3, SpokeRejected: 4, Writes: []result.WriteCount{write("a", "Lease", 2)}},
	}, &Footer{
		WallSeconds: 5, Largest: []result.ObjectSize{{Kind: "Policy"}}, Queues: []result.Queue{{Controller: "hive"}},
		API: result.API{HubWrites: 10, HubRejected: 20, SpokeWrites: 30, SpokeRejected: 40, Writes: []result.WriteCount{write("b", "Lease", 9), write("a", "Lease", 3), write("a", "Event", 1)}},
	}))
}

func TestShardsWithoutHistogramsGiveTheWorseOfEachPercentile(t *testing.T) {
	t.Parallel()
	low := result.Stats{Count: 3, Min: 1, Mean: 2, P50: 3, P95: 4, P99: 5, Max: 6}
	high := result.Stats{Count: 1, Min: 5, Mean: 10, P50: 11, P95: 12, P99: 13, Max: 14}
	both := result.Stats{Count: 4, Min: 1, Mean: 4, P50: 11, P95: 12, P99: 13, Max: 14}
	request := func(verb, kind string, ms result.Stats) result.Latency {
		return result.Latency{Verb: verb, Kind: kind, Ms: ms}
	}
	same(t, "load", &result.Load{
		Conflicts: 11, Throttled: 22, Outages: 2, OutageSeconds: 9, WatchLagMs: both, LatenessMs: both,
		Requests: []result.Latency{request("create", "Lease", both), request("update", "Lease", high), request("create", "Event", high)},
	}, joined(t,
		&Footer{Load: &result.Load{Conflicts: 1, Throttled: 2, Outages: 1, OutageSeconds: 9, WatchLagMs: low, LatenessMs: high, Requests: []result.Latency{request("create", "Lease", low)}}},
		&Footer{},
		&Footer{Load: &result.Load{Requests: []result.Latency{request("update", "Lease", result.Stats{})}}},
		&Footer{Load: &result.Load{Conflicts: 10, Throttled: 20, Outages: 2, OutageSeconds: 8, WatchLagMs: high, LatenessMs: low, Requests: []result.Latency{
			request("update", "Lease", high), request("create", "Event", high), request("create", "Lease", high),
		}}},
	).Load)
}

func TestMergeAddsUpHistograms(t *testing.T) {
	t.Parallel()
	footer := func(count int, took time.Duration) *Footer {
		var h latency.Histogram
		for range count {
			h.Add(took)
		}
		return &Footer{
			Load:       &result.Load{WatchLagMs: h.Stats(), Requests: []result.Latency{{Verb: "get", Kind: "Lease", Ms: h.Stats()}}},
			Histograms: map[string][]byte{WatchLag: h.Encode(), RequestLatency("get", "Lease"): h.Encode()},
		}
	}
	load := joined(t, footer(970, 10*time.Millisecond), footer(30, time.Second)).Load
	for _, got := range []result.Stats{load.WatchLagMs, load.Requests[0].Ms} {
		if got.Count != 1000 || got.P95 > 10.1 || got.P99 < 995 || got.Mean != 39.7 {
			t.Errorf("got %+v", got)
		}
	}
	damaged := footer(1, time.Second)
	damaged.Histograms[WatchLag] = damaged.Histograms[WatchLag][:5]
	_, err := Merge([]*File{saved(t, shardOf(0, 1), &End{Footer: damaged})})
	wantError(t, err, `shard 0: the histogram "watchLag" is damaged`)
}

func TestOneBadShardSpoilsTheRun(t *testing.T) {
	t.Parallel()
	same(t, "the first verdict", &Footer{Verdict: "invalid", Reason: "shard 1: starved"},
		joined(t, &Footer{}, &Footer{Verdict: "invalid", Reason: "starved"}, &Footer{Verdict: "interrupted", Reason: "stopped"}))
	killed := joined(t, &Footer{}, nil)
	same(t, "verdict", result.Interrupted, killed.Verdict)
	testkit.Contains(t, killed.Reason, "shard 1: the history is cut off")
}

func TestMergeRefusesWhatIsNotOneWholeRun(t *testing.T) {
	t.Parallel()
	otherID, otherEpoch := shardOf(1, 2), shardOf(1, 2)
	otherID.RunID, otherEpoch.Epoch = "other", time.Unix(1, 0)
	with := func(shard int, change func(*Header)) *Header {
		h := shardOf(shard, 2)
		change(h)
		return h
	}
	inputs := func(shard int, inputs Fingerprint) *Header { return with(shard, func(h *Header) { h.Inputs = inputs }) }
	for _, c := range []struct {
		headers []*Header
		want    string
	}{
		{[]*Header{shardOf(0, 0)}, "a run of s is not a shard"},
		{[]*Header{inputs(0, Fingerprint{"seed": "a", "policies": "b"}), inputs(1, Fingerprint{"seed": "a", "policies": "c", "faults": "d"})}, "shards 0 and 1 differ in faults, policies"},
		{[]*Header{inputs(0, Fingerprint{"seed": "a"}), shardOf(1, 2)}, "differ in the version of snosim"},
		{[]*Header{shardOf(0, 2), with(1, func(h *Header) { h.Seed, h.Expect = 2, []string{"true"} })}, "differ in expect, seed"},
		{[]*Header{shardOf(0, 2), otherID}, "different runs"},
		{[]*Header{shardOf(0, 2), otherEpoch}, "different runs"},
		{[]*Header{shardOf(0, 2), shardOf(1, 3)}, "different runs"},
		{[]*Header{shardOf(0, 2), shardOf(0, 2)}, "shard 0 is given twice"},
		{[]*Header{shardOf(0, 3), shardOf(2, 3)}, "shard 1 of 3 is missing"},
		{[]*Header{shardOf(1, 2)}, "shard 0 of 2 is missing"},
		{[]*Header{shardOf(0, 3), shardOf(1, 3)}, "shard 2 of 3 is missing"},
	} {
		var files []*File
		for _, h := range c.headers {
			files = append(files, saved(t, h))
		}
		_, err := Merge(files)
		wantError(t, err, c.want)
	}
}
