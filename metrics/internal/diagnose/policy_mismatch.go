package diagnose

import (
	"cmp"
	"strings"

	"github.com/snosim/snosim/internal/history"
)

// deepestMismatch explains a policy from the closing look at its objects.
func deepestMismatch(p policy) *symptom {
	const mostShown = 6
	run, all := p.cluster.run, p.Probe.Mismatches
	var best *symptom
	var about history.Mismatch
	for _, m := range all {
		s := run.book.mismatch.first(mismatch{m, p})
		if s.blameless {
			return s
		}
		if best == nil || s.rank < best.rank {
			best, about = s, m
		}
	}
	if best == nil {
		return nil
	}
	best.Wanted, best.Actual = about.Wanted, about.Actual
	best.at = cmp.Or(best.at, p.Changed[history.AtTemplate])
	if strings.Contains(best.Message, about.String()) {
		best.varies = about.String()
	}
	if best.Object == "" {
		best.on(about.Object, about.Field)
	}
	for _, m := range all[:min(len(all), mostShown)] {
		if !strings.Contains(best.Message, m.String()) {
			best.seen("%s", m)
		}
	}
	mismatch{about, p}.withEdit(best)
	return run.from(best, p.Name, about.Object)
}
