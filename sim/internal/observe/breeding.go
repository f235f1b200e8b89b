package observe

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// brood is the objects that one template has made.
type brood struct {
	// generations counts the evaluations that made some with no cause but the last. others is enforcement's count at that.
	generations, others int
	// offspring leaves out those of the first evaluation.
	offspring int
	// born counts those of the last.
	born int
}

// swarm is the offspring of the whole fleet's swelling broods. Clusters that breed in step would
// otherwise all be taken to their own limit.
type swarm struct {
	offspring int
	// witness is the first by name of the clusters that added to it, and record what breeds there.
	witness string
	record  history.Breeding
}

// swelling is the generation from which a brood that still grows faster counts towards the swarm.
const swelling = 4

// checkSwarm is for the end of an instant, so that the order in which SNOs ran does not show.
func (o *Observer) checkSwarm() {
	if o.swarm.offspring >= history.MaxSwarm {
		o.bred(o.swarm.witness, new(o.swarm.record), history.BredSwarm)
	}
}

func (o *Observer) countBirths(cluster string, template *kube.Object, kind string, born int) {
	w := o.fleet[cluster]
	b := w.broods[template.Key()]
	if b == nil {
		if w.broods == nil {
			w.broods = map[kube.Key]*brood{}
		}
		w.broods[template.Key()] = &brood{generations: 1, others: w.others}
		return
	}
	if b.others == w.others {
		b.generations++
	}
	b.others = w.others
	b.offspring += born
	record := &history.Breeding{Policy: template.Labels[api.ParentPolicyLabel], Object: history.Ref{Kind: kind}}
	if b.generations >= swelling && born > b.born {
		o.swarm.offspring += born
		if o.swarm.witness == "" || cluster < o.swarm.witness {
			o.swarm.witness, o.swarm.record = cluster, *record
		}
	}
	b.born = born
	switch {
	case b.offspring >= history.MaxOffspring:
		o.bred(cluster, record, history.BredOffspring)
	case b.generations >= history.MaxGenerations:
		o.bred(cluster, record, history.BredGenerations)
	}
}

func (o *Observer) countGrowth(cluster string, s *series, c kube.Change) {
	size, others := 0, o.fleet[cluster].others
	if c.New != nil {
		size = c.New.Size()
	}
	if size <= s.size {
		s.growth = 0
	} else if s.others == others {
		s.growth++
	}
	s.size, s.others = size, others
	// Policies that each add their part to one object make it grow too, once each.
	if len(s.policies) > 0 && s.growth >= history.MaxGenerations+len(s.policies)-1 {
		o.bred(cluster, &history.Breeding{Policy: s.policies[0], Object: history.Ref{Kind: c.Kind.Name}}, history.BredSize)
	}
}

// countObject is the last defence, against whatever breeds in a way that no one policy or rule shows.
func (o *Observer) countObject(cluster string, c kube.Change) {
	w := o.fleet[cluster]
	switch {
	case c.Writer == history.Timeline:
	case c.New == nil:
		w.added--
	case c.Old == nil:
		w.added++
		if w.added >= history.MaxObjects {
			o.bred(cluster, &history.Breeding{Writer: c.Writer, Object: history.Ref{Kind: c.Kind.Name}}, history.BredObjects)
		}
	}
}

// ruleBred takes a note that something breeds, and reports whether it was one. All operator rules write under
// one name, so only their agent can tell which it was; and only a policy's agent can tell what it will make next.
func (o *Observer) ruleBred(note reconcile.Note) bool {
	if note.Topic == reconcile.NewNames {
		o.bred(note.Cluster, &history.Breeding{Policy: note.Policy, Object: history.Ref{Kind: note.Object}}, history.BredNames)
		return true
	}
	if note.Topic != history.BredGenerations && note.Topic != history.BredOffspring {
		return false
	}
	o.bred(note.Cluster, &history.Breeding{Source: note.Field, Writer: history.OperatorRules, Object: history.Ref{Kind: note.Object}}, note.Topic)
	return true
}

// bred records the first limit that is reached on an SNO.
func (o *Observer) bred(cluster string, record *history.Breeding, way string) {
	w := o.fleet[cluster]
	if w.bred {
		return
	}
	w.bred = true
	record.State, record.Limit = way, history.MaxGenerations
	switch way {
	case history.BredNames:
		record.Limit = 0
	case history.BredOffspring:
		record.Limit = history.MaxOffspring
	case history.BredSwarm:
		record.Limit = history.MaxSwarm
	case history.BredObjects:
		record.Limit = history.MaxObjects
	}
	o.emit(cluster, record)
}
