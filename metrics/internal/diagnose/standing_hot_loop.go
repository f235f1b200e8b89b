package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// An object is in a hot loop if it gets hotUpdates within history.UpdateWindow. One that is about the
// whole fleet, such as a root policy, may get hotPerCluster more for each cluster. Each policy may have its turn at an
// object, as at a CGU or a PolicySet, so many policies may make hotPerPolicy each.
const hotUpdates, hotPerCluster, hotPerPolicy = 200, 40, 4

func hotLimit(sc scope) int {
	if sc.cluster != nil {
		return max(hotUpdates, hotPerPolicy*len(sc.cluster.Policies))
	}
	policies := 0
	for name := range sc.run.Defined {
		if !sc.run.IsCopy(name) {
			policies++
		}
	}
	return max(hotUpdates, hotPerPolicy*policies) + hotPerCluster*max(sc.run.Header.WholeFleet, len(sc.run.Clusters))
}

func hotLoop(sc scope) (found []*symptom) {
	if sc.cluster != nil && (sc.cluster.Fight.Rounds > 0 || len(sc.cluster.Rewritings) > 0) {
		return nil // the fight explains it
	}
	limit := hotLimit(sc)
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
