package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/result"
)

// Merge joins the histories of a run's shards into one. It refuses a missing, doubled or foreign shard.
// unmet is what the shards failed by, each judged alone.
func Merge(files []*File, unmet ...ShardExpectation) ([]Record, error) {
	slices.SortStableFunc(files, func(a, b *File) int { return a.Header.Shard - b.Header.Shard })
	if err := checkShards(files); err != nil {
		return nil, err
	}
	header := *files[0].Header
	header.Fleet, header.Shard, header.Shards = nil, 0, 0
	end := &End{}
	var records []Record
	var footers []*Footer
	for _, f := range files {
		header.Fleet = append(header.Fleet, f.Header.Fleet...)
		own, ownEnd := readShard(f)
		records = append(records, own...)
		footers = append(footers, ownEnd.Footer)
		end.T = max(end.T, ownEnd.T)
	}
	var err error
	end.Footer, err = joinFooters(footers)
	if err != nil {
		return nil, err
	}
	end.Footer.UnmetInShards = unmet
	slices.SortFunc(header.Fleet, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	slices.SortStableFunc(records, func(a, b Record) int { return cmp.Compare(a.Head().T, b.Head().T) })
	return slices.Concat([]Record{&Start{Header: &header}}, records, []Record{end}), nil
}

// readShard returns the records that are a shard's to give, and its end, which has a footer even if the shard was killed.
func readShard(f *File) (records []Record, end End) {
	end.Footer = &Footer{}
	for r := range f.Records() {
		end.T = max(end.T, r.Head().T)
		if own, isEnd := r.(*End); isEnd {
			end.Footer = cmp.Or(own.Footer, end.Footer)
		} else if r.Head().Cluster != "" || f.Header.Shard == 0 { // every shard saw the hub's own objects
			records = append(records, r)
		}
	}
	if f.Damage != "" && end.Footer.Verdict == "" {
		end.Footer.Verdict, end.Footer.Reason = result.Interrupted, f.Damage
	}
	return records, end
}

func checkShards(files []*File) error {
	first := files[0].Header
	for i, f := range files {
		h := f.Header
		parts := differences(first, h)
		switch {
		case h.Shards == 0:
			return fmt.Errorf("a run of %s is not a shard: it was not run with --shard", h.Scenario)
		case parts != nil:
			return fmt.Errorf("the shards have different scenarios: shards %d and %d differ in %s", first.Shard, h.Shard, strings.Join(parts, ", "))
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

// differences names the parts in which the scenarios of two shards differ.
func differences(a, b *Header) []string {
	if (a.Inputs == nil) != (b.Inputs == nil) || a.Edition != b.Edition {
		return []string{"the version of snosim"}
	}
	return a.fingerprint().Differences(b.fingerprint())
}

// fingerprint makes do with the header's own fields where the history has none.
func (h *Header) fingerprint() Fingerprint {
	if h.Inputs != nil {
		return h.Inputs
	}
	return Fingerprint{
		"name": h.Scenario, "seed": fmt.Sprint(h.Seed), "release": h.Release, "speed": h.Speed,
		"arrival": fmt.Sprint(h.Batch, h.Every), "expect": fmt.Sprintf("%q", h.Expect), "fleet": fmt.Sprint(h.WholeFleet),
		"policies": fmt.Sprint(slices.Sorted(maps.Keys(h.Sources))),
	}
}
