package operator

import (
	"slices"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// lineages holds, for each object that a rule wrote last, the chain of rules that led to it.
// A rule that answers its own work would otherwise never let an instant end.
type lineages struct {
	chains map[objectID][]*rule
	// offspring counts the objects that each rule wrote in answer to its own.
	offspring map[*rule]int
	// stopped: a rule has reached a limit, which ends the run.
	stopped bool
}

type objectID struct {
	kind string
	key  kube.Key
}

func idOf(o *kube.Object) objectID { return objectID{o.Kind, o.Key()} }

// forget ends the chain of an object that somebody else has changed.
func (l *lineages) forget(o *kube.Object) { delete(l.chains, idOf(o)) }

// descend notes that a rule changed an object in answer to a trigger whose chain it was, and stops all rules at a limit.
func (r *runner) descend(by *rule, chain []*rule, written *kube.Object, isNew bool) {
	if r.chains == nil {
		r.chains, r.offspring = map[objectID][]*rule{}, map[*rule]int{}
	}
	r.chains[idOf(written)] = append(slices.Clip(chain), by)
	generation := 1
	for _, ancestor := range chain {
		if ancestor == by {
			generation++
		}
	}
	if generation > 1 && isNew {
		r.offspring[by]++
	}
	switch {
	case generation >= history.MaxGenerations:
		r.stop(by, history.BredGenerations, written)
	case r.offspring[by] >= history.MaxOffspring:
		r.stop(by, history.BredOffspring, written)
	}
}

func (r *runner) stop(breeder *rule, way string, written *kube.Object) {
	if !r.stopped {
		r.World.Log(reconcile.Note{Cluster: r.Cluster, Topic: way, Object: written.Kind, Field: breeder.At.String()})
	}
	r.stopped = true
}
