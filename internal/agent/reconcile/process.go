package reconcile

import (
	"math"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/kube"
)

// Health is what faults currently do to an agent. The zero value is a healthy agent.
type Health struct {
	// Down: the agent is stopped. It starts afresh afterwards.
	Down bool
	// Deaf: changes are lost, until the agent lists again afterwards. DeafToHub: only the hub's are.
	Deaf, DeafToHub bool
	// Late: changes arrive this much later.
	Late time.Duration
	// Troubles counts those of the World. When it changes, the agent looks at everything again.
	Troubles int
}

// Tuning overrides the workers and cost of all of an agent's controllers, where not zero.
type Tuning struct {
	Workers int
	Cost    time.Duration
}

// process is an agent in a loop.
type process struct {
	Agent
	next        clock.Time // when it next has work, or earlier
	tuning      Tuning
	api, hub    *kube.Client
	env         *Env // nil while stopped
	controllers []running
	hears       uint64 // the Bits of the kinds that its controllers watch
	health      Health
	late        []lateDelivery
	missed      []delivery
}

type delivery struct {
	kube.Change
	fromHub bool
}

type lateDelivery struct {
	delivery
	at clock.Time
}

func (p *process) start(site *Site) {
	p.env = &Env{Site: site, API: p.api, Hub: p.hub}
	controllers := p.Start(p.env)
	p.controllers = make([]running, len(controllers))
	for i, c := range controllers {
		if p.tuning.Workers > 0 {
			c.Workers = p.tuning.Workers
		}
		if p.tuning.Cost > 0 {
			c.Cost = p.tuning.Cost
		}
		r := &p.controllers[i]
		r.Controller, r.process, r.add = c, p, r.queueChanged
		for _, w := range c.Watches {
			if w.Kind == nil {
				r.hears = math.MaxUint64
			} else {
				r.hears |= w.Kind.Bit
			}
		}
		p.hears |= r.hears
		for _, key := range c.Initial {
			r.add(key)
		}
	}
	p.resync()
}

func (p *process) resync() {
	for i := range p.controllers {
		r := &p.controllers[i]
		for _, w := range r.Watches {
			p.list(w, func(kind *kube.Kind, o *kube.Object) { w.Keys(kube.Change{Kind: kind, New: o}, r.add) })
		}
	}
}

// list visits what a watch would begin with.
func (p *process) list(w Watch, visit func(*kube.Kind, *kube.Object)) {
	reader, namespace, kinds := p.api, "", []*kube.Kind{w.Kind}
	switch {
	case w.OnHub && !w.Kind.Namespaced:
		if own := p.hub.Get(w.Kind, kube.Key{Name: p.env.Cluster}); own != nil {
			visit(w.Kind, own)
		}
		return
	case w.OnHub:
		reader, namespace = p.hub, p.env.Cluster
	case w.Kind == nil:
		kinds = reader.Stored()
	}
	for _, kind := range kinds {
		for _, o := range reader.List(kind, namespace) {
			visit(kind, o)
		}
	}
}

func (p *process) hasPlans() bool {
	for i := range p.controllers {
		if r := &p.controllers[i]; !r.Routine && r.queue.next() != clock.Never {
			return true
		}
	}
	return len(p.late) > 0
}

func (p *process) setHealth(health Health, site *Site) {
	disturbed := health.Troubles != p.health.Troubles
	p.health = health
	switch {
	case health.Down:
		p.env, p.controllers, p.late, p.missed = nil, nil, nil, nil
	case p.env == nil:
		p.start(site)
	default:
		missed := compact(p.missed)
		p.missed = nil
		for _, d := range missed {
			p.receive(d)
		}
		if disturbed {
			p.resync()
		}
	}
}

func (p *process) receive(d delivery) {
	switch {
	case p.hears&d.Kind.Bit == 0 || p.env == nil:
	case p.health.Deaf || p.health.DeafToHub && d.fromHub:
		p.missed = append(p.missed, d)
	case p.health.Late > 0 || len(p.late) > 0:
		p.next, p.late = 0, append(p.late, lateDelivery{d, p.env.Now().Add(p.health.Late)})
	default:
		p.deliver(d)
	}
}

// deliver hands a change to the watches. An object that was deleted and made again unseen arrives
// as its deletion and its creation, so that no watch takes it for an edit that it may pass over.
func (p *process) deliver(d delivery) {
	if d.Old != nil && d.New != nil && d.Old.UID != d.New.UID {
		deletion := d
		deletion.New = nil
		p.deliver(deletion)
		d.Old = nil
	}
	for i := range p.controllers {
		r := &p.controllers[i]
		for j := 0; r.hears&d.Kind.Bit != 0 && j < len(r.Watches); j++ {
			if w := &r.Watches[j]; w.OnHub == d.fromHub && (w.Kind == nil || w.Kind.ID == d.Kind.ID) {
				w.Keys(d.Change, r.add)
			}
		}
	}
}

// compact reduces changes to what a fresh list shows: each object's first and last version.
func compact(changes []delivery) []delivery {
	type identity struct {
		kind    kube.KindID
		key     kube.Key
		fromHub bool
	}
	var out []delivery
	position := map[identity]int{}
	for _, d := range changes {
		id := identity{d.Kind.ID, d.Latest().Key(), d.fromHub}
		if i, seen := position[id]; !seen {
			position[id], out = len(out), append(out, d)
		} else if out[i].New = d.New; d.New == nil && out[i].Old == nil {
			out[i].Old = d.Old // came and went: report the deletion
		}
	}
	return out
}
