package placement

import (
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
)

// noteAssumptions tells the run where a Placement asks for something that this hub does not have.
func (s scheduler) noteAssumptions() {
	assume := func(sentence string) {
		s.World.Log(reconcile.Note{Topic: reconcile.Assumed, Object: "Placement " + s.key.String() + " " + sentence})
	}
	var expressions []string
	for _, predicate := range s.spec.Predicates {
		expressions = append(expressions, predicate.Required.CELSelector.Expressions...)
	}
	switch {
	case len(expressions) > 0 && !s.Release.FullPlacements:
		assume("selects as if it had no celSelector: the hub of this release does not know the field, and drops it.")
	case strings.Contains(strings.Join(expressions, " "), ".scores("):
		assume("finds no scores in its CEL expressions: no add-on publishes any.")
	}
	for _, c := range s.spec.Prioritizers.Configurations {
		if c.Coordinate != nil && c.Coordinate.AddOn != nil && s.spec.NumberOfClusters != nil {
			assume("gives every cluster 0 for the score " + c.Coordinate.AddOn.ScoreName + ": no add-on publishes any.")
		}
	}
}
