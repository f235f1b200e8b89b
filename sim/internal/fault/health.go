package fault

import (
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
)

// Health returns the health of an agent on an SNO or on the Hub, and when that may next change.
func (in *Injector) Health(place, agent string) (health reconcile.Health, until clock.Time) {
	now := in.clock.Now()
	in.strike(place, func(w *window) bool {
		before := health
		health = w.affect(agent, before)
		return health != before && health.Troubles == before.Troubles // a trouble hits when an agent meets it
	})
	if place != Hub {
		in.strike(Hub, func(w *window) bool {
			health.DeafToHub = health.DeafToHub || w.CutsOffFleet
			return false
		})
	}
	return health, in.nextEdge(place, now)
}

func (in *Injector) nextEdge(place string, now clock.Time) clock.Time {
	in.mu.RLock()
	defer in.mu.RUnlock()
	edge := clock.Never
	for _, w := range in.windows[place] {
		edge = min(edge, w.nextEdge(now))
	}
	for _, w := range in.windows[Hub] {
		if w.CutsOffFleet {
			edge = min(edge, w.nextEdge(now))
		}
	}
	return edge
}
