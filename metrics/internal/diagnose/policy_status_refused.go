package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// statusRefused finds a stale hop behind which a server refuses something that the status needs.
func statusRefused(p policy) *symptom {
	stale := staleHop(p)
	if stale == nil {
		return nil
	}
	refusal := p.cluster.refusal(func(r history.Refused) bool {
		if isWatch(r) {
			return r.Object.Namespace == api.RootOf(p.Name).Namespace && p.States[history.AtReplica] != p.States[history.AtRoot]
		}
		return r.Policy == p.Name
	})
	if refusal == nil {
		return nil
	}
	return p.blame(refusalSymptom(rejected, *refusal).explains(stale).after("Policy %s gets no status through", p.Name))
}
