package history

import (
	"maps"
	"slices"
)

// Fingerprint holds a digest of each part of a scenario, by the name that users know it by.
type Fingerprint map[string]string

// Differences returns, in order, the parts in which another scenario differs.
func (f Fingerprint) Differences(other Fingerprint) (parts []string) {
	all := maps.Collect(maps.All(f))
	maps.Copy(all, other)
	for _, part := range slices.Sorted(maps.Keys(all)) {
		if f[part] != other[part] {
			parts = append(parts, part)
		}
	}
	return parts
}
