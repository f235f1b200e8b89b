package history

import (
	"cmp"
	"fmt"
)

// FirstRewrite is the lowest Count that is recorded.
const FirstRewrite = 3

// Endless is how often an object must be rewritten for no cause outside before waiting longer would tell nothing new.
const Endless = 100

// Rewrite tells that policies have changed an object on an SNO at Count instants, during which
// no step touched that SNO and none of its templates changed.
type Rewrite struct {
	Seen
	Object Ref `json:"object,omitzero"`
	Count  int `json:"count,omitempty"`
	// Policies are those whose status has owned up to one of the changes.
	Policies []string `json:"names,omitempty"`
	// Overruled is whoever else changed the object just before, if that was no policy.
	Overruled string `json:"overruled,omitempty"`
}

// The limits on what breeds on one SNO.
const (
	// MaxGenerations is how often in a row a policy or an operator rule may answer its own work with more.
	MaxGenerations = 10
	// MaxOffspring is how many objects it may make in answer to its own work.
	MaxOffspring = 500
	// MaxObjects is how many objects all agents together may add.
	MaxObjects = 10_000
)

// MaxSwarm is how many objects the policies of a whole fleet may make in ever larger generations.
const MaxSwarm = 5000

// The ways in which something breeds. Each has its limit.
const (
	BredGenerations = "generations"
	BredOffspring   = "offspring"
	BredSize        = "size"
	BredSwarm       = "swarm"
	BredObjects     = "objects"
	// BredNames has no limit: it is foreseen at the first evaluation.
	BredNames = "names"
)

// Breeding tells that a policy, the operator rule at Source, or else a Writer has reached a limit. It ends the run.
type Breeding struct {
	Seen
	Policy string `json:"policy,omitempty"`
	// State is the way in which it breeds.
	State  string `json:"state,omitempty"`
	Source string `json:"field,omitempty"`
	Writer string `json:"writer,omitempty"`
	// Object gives the kind that it wrote last.
	Object Ref `json:"object,omitzero"`
	Limit  int `json:"limit,omitempty"`
}

// String says who breeds, and names the limit.
func (r *Breeding) String() string {
	who := cmp.Or(r.Writer, "another process")
	if r.Policy != "" {
		who = "policy " + r.Policy
	} else if r.Source != "" {
		who = "the operator rule at " + r.Source
	}
	switch r.State {
	case BredGenerations:
		return fmt.Sprintf("%s keeps writing %s objects in answer to its own, and reached the limit of %d generations", who, r.Object.Kind, r.Limit)
	case BredOffspring:
		return fmt.Sprintf("%s keeps making %s objects in answer to its own, and reached the limit of %d offspring", who, r.Object.Kind, r.Limit)
	case BredSwarm:
		return fmt.Sprintf("%s keeps making more %s objects in answer to its own, and reached the limit of %d offspring in the fleet", who, r.Object.Kind, r.Limit)
	case BredNames:
		return fmt.Sprintf("%s makes a %s of a new name at every evaluation, without end", who, r.Object.Kind)
	case BredSize:
		return fmt.Sprintf("%s makes a %s larger at every evaluation, and reached the limit of %d generations", who, r.Object.Kind, r.Limit)
	}
	return fmt.Sprintf("%s keeps making %s objects, and reached the limit of %d objects added to one SNO", who, r.Object.Kind, r.Limit)
}
