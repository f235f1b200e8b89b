package diagnose

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// statusRefused finds a stale hop behind which a server refuses something that the status needs.
func statusRefused(p policy) *symptom {
	stale := staleHop(p)
	refusal := p.refusalBehind(stale)
	if refusal == nil {
		return nil
	}
	return p.blame(refusalSymptom(rejected, *refusal).explains(stale).after("Policy %s gets no status through", p.Name))
}

// refusalBehind returns the refusal that explains a stale hop, if there are both.
func (p policy) refusalBehind(stale *symptom) *history.Refused {
	if stale == nil {
		return nil
	}
	refusal := p.cluster.refusal(func(r history.Refused) bool {
		if isWatch(r) {
			return r.Object.Namespace == api.RootOf(p.Name).Namespace && p.States[history.AtReplica] != p.States[history.AtRoot]
		}
		return r.Policy == p.Name
	})
	return cmp.Or(refusal, p.cluster.blindness(stale.agent, stale.at))
}
