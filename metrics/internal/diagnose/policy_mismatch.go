package diagnose

import (
	"cmp"
	"strings"

	"github.com/snosim/snosim/internal/history"
)

// deepestMismatch explains a policy from the closing look at its objects.
func deepestMismatch(p policy) *symptom {
	var best, unprovided *symptom
	var about, kind history.Mismatch
	for _, m := range p.Probe.Mismatches {
		if (mismatch{m, p}).awaitsOwnOperator() {
			continue
		}
		s := p.cluster.run.book.mismatch.first(mismatch{m, p})
		if s.blameless {
			return s
		}
		if best == nil || s.rank < best.rank {
			best, about = s, m
		}
		if unprovided == nil && m.Problem == history.NotServed && m.Package != "" && s.Class == reference && !s.located {
			unprovided, kind = s, m
		}
	}
	if best == nil {
		return nil
	}
	if unprovided != nil && unprovided != best { // no other cause explains an operator that nobody subscribes to
		best.beside = p.withEvidence(unprovided, kind)
	}
	return p.withEvidence(best, about)
}

// withEvidence completes the symptom of one mismatch.
func (p policy) withEvidence(s *symptom, about history.Mismatch) *symptom {
	const mostShown = 6
	run, all := p.cluster.run, p.Probe.Mismatches
	s.at = cmp.Or(s.at, p.Changed[history.AtTemplate])
	if strings.Contains(s.Message, about.String()) {
		s.varies = about.String()
	}
	if s.Object == "" || s.Object == about.Object.String() && s.Field == "" && !s.located {
		s.on(about.Object, about.Field).values(about.Wanted, about.Actual)
	}
	for _, m := range all[:min(len(all), mostShown)] {
		quoted := isOfOperatorPolicy(m) && m.Says != "" && strings.Contains(s.Message, m.Says)
		if !quoted && !strings.Contains(s.Message, m.String()) {
			s.seen("%s", m)
		}
	}
	mismatch{about, p}.withEdit(s)
	return run.from(s, p.Name, about.Object)
}
