package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// An object is in a hot loop if it gets hotUpdates within history.UpdateWindow. One that is about the
// whole fleet, such as a root policy, may get hotPerCluster more for each cluster.
const hotUpdates, hotPerCluster = 200, 40

func hotLoop(sc scope) (found []*symptom) {
	limit := hotUpdates
	if sc.cluster == nil {
		limit += hotPerCluster * max(sc.run.Header.WholeFleet, len(sc.run.Clusters))
	} else if sc.cluster.Fight.Rounds > 0 || len(sc.cluster.Rewritings) > 0 {
		return nil // the fight explains it
	}
	told := map[history.Ref]bool{}
	for _, u := range sc.Updates {
		// A template's status is written at every evaluation.
		if u.Count < limit || told[u.Object] || api.TemplateKindOf(u.Object.Kind) != nil {
			continue
		}
		told[u.Object] = true
		found = append(found, cause(saturation, u.T, "%s writes %s objects in a hot loop.", u.Writer, u.Object.Kind).
			by(u.Writer).
			on(history.Ref{Kind: u.Object.Kind}, "").
			seen("%d writes to %s", u.Count, u.Object).
			try("Have it write only what changed, and not wake on its own writes."))
	}
	return found
}
