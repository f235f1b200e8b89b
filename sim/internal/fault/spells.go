package fault

import (
	"cmp"
	"slices"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// Spells returns where and when each of the scenario's faults has been in force so far. One that hit
// nothing has none, and one that strikes the hub and each cluster has only the clusters'.
func (in *Injector) Spells(epoch clock.Time) [][]result.Spell {
	now := in.clock.Now()
	in.mu.RLock()
	defer in.mu.RUnlock()
	spells := make([][]result.Spell, len(in.faults))
	for _, place := range kube.Keys(in.windows) {
		for _, w := range in.windows[place] {
			if w.fault == in.reboot || !w.hit || w.armed || w.from > now || place == Hub && !w.HubWide() {
				continue
			}
			spell := result.Spell{Cluster: place, Start: max(0, w.from.Sub(epoch).Seconds()), End: result.Never}
			if end := cmp.Or(w.usedUpAt, w.until); end <= now {
				spell.End = max(0, end.Sub(epoch).Seconds())
			}
			i := slices.Index(in.faults, w.fault)
			spells[i] = append(spells[i], spell)
		}
	}
	return spells
}
