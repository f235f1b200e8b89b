package diagnose

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
)

// An object is in a hot loop if it gets hotUpdates within history.UpdateWindow, or hotPerTurn for each policy
// or template that has its turn at it. One that is about the whole fleet, such as a root policy, may get hotPerCluster more for each cluster.
const hotUpdates, hotPerTurn, hotPerCluster = 200, 4, 40

func hotLimit(sc scope, object history.Ref) int {
	limit := max(hotUpdates, hotPerTurn*turnsAt(sc, object))
	if sc.cluster == nil {
		limit += hotPerCluster * max(sc.run.Header.WholeFleet, len(sc.run.Clusters))
	}
	return limit
}

func turnsAt(sc scope, object history.Ref) (turns int) {
	switch {
	case object.Kind == api.CGU.Name || object.Kind == api.PolicySet.Name:
		for name := range sc.run.Defined {
			if !sc.run.IsCopy(name) {
				turns++
			}
		}
	case sc.cluster != nil:
		turns = len(sc.cluster.Wanting(object))
	}
	return turns
}

func hotLoop(sc scope) (found []*symptom) {
	if sc.cluster != nil && (sc.cluster.Fight.Rounds > 0 || len(sc.cluster.Rewritings) > 0) {
		return nil // the fight explains it
	}
	told := map[history.Ref]bool{}
	for _, u := range sc.Updates {
		// A template's status is written at every evaluation.
		if u.Count < hotUpdates || told[u.Object] || api.TemplateKindOf(u.Object.Kind) != nil || u.Count < hotLimit(sc, u.Object) {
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
