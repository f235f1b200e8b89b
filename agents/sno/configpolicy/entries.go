package configpolicy

import (
	"slices"

	"github.com/snosim/snosim/internal/kube"
)

// entryDifference returns the wanted entries that a list lacks, and the live entries that meet none that is wanted.
// Both are empty if the values are not lists, or differ in a way that no single entry shows.
func (m *match) entryDifference(wanted, have any, only bool) (lacking, others []any) {
	wantedEntries, liveEntries := kube.List(wanted), kube.List(have)
	if wantedEntries == nil || liveEntries == nil {
		return nil, nil
	}
	meets := func(entry, live any) bool { return fits(&m.Comparer, []any{entry}, []any{live}, only) }
	for _, entry := range wantedEntries {
		if !slices.ContainsFunc(liveEntries, func(live any) bool { return meets(entry, live) }) {
			lacking = append(lacking, entry)
		}
	}
	for _, live := range liveEntries {
		if !slices.ContainsFunc(wantedEntries, func(entry any) bool { return meets(entry, live) }) {
			others = append(others, live)
		}
	}
	return lacking, others
}
