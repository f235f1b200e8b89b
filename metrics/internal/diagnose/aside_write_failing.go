package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/metrics/internal/judge"
)

// A write is failing if it has got nowhere for as long as a lease lasts, and was last tried within an agent's longest backoff.
const failingFor, longestBackoff = 5 * judge.Minute, 20 * judge.Minute

// writeFailing reports the writes to the hub that were still failing at the end, and hold no cluster up.
// A lease is an error: its cluster is Available only because the hub has not been able to say otherwise.
func writeFailing(sc scope) (found []*symptom) {
	if sc.stuck || !sc.run.CountsWatches() || sc.run.CutShort() || sc.cluster != nil && sc.cluster.BeforeRemoval() != nil {
		return nil
	}
	for _, r := range sc.Outstanding() {
		if r.T > r.Last { // a history leaves out a first time of zero
			r.T = 0
		}
		lasts := r.Count >= retried && r.Last-r.T >= failingFor && sc.run.Now-r.Last <= longestBackoff
		if Final(r) || !r.OnHub || !lasts || r.Writer == history.Timeline || sc.run.blamed[DescribeRefusal(r)] {
			continue
		}
		r.Object.Name = "" // generated names would keep clusters apart
		s := refusalSymptom(liveness, r).after("A request is retried without progress").try("Find out why the server fails this request.")
		if r.Object.Kind != api.Lease.Name {
			s.warning()
		}
		found = append(found, s)
	}
	return found
}
