package fault

import (
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/input/plan"
)

// Health returns the health of an agent on an SNO or on the Hub, and when that may next change.
func (in *Injector) Health(place, agent string) (health reconcile.Health, until clock.Time) {
	now := in.clock.Now()
	in.strike(func(w *window) bool {
		before := health
		w.affect(&health, agent)
		return health != before && health.Troubles == before.Troubles
	}, place)
	if place != Hub {
		in.strike(func(w *window) bool {
			health.DeafToHub = health.DeafToHub || w.Type == plan.HubOutage
			return false
		}, Hub)
	}
	in.mu.RLock()
	defer in.mu.RUnlock()
	until = clock.Never
	for _, at := range [...]string{place, Hub} {
		for _, w := range in.windows[at] {
			if at == place || w.Type == plan.HubOutage {
				until = min(until, w.nextEdge(now))
			}
		}
	}
	return health, until
}

func (w *window) nextEdge(now clock.Time) clock.Time {
	switch {
	case now < w.from:
		return w.from
	case now < w.until:
		return w.until
	}
	return clock.Never
}

func (w *window) affect(health *reconcile.Health, agent string) {
	switch w.Type {
	case plan.PowerLoss, plan.HubOutage:
		health.Down = true
	case plan.Partition:
		health.DeafToHub = true
	case plan.Restart:
		health.Down = health.Down || w.Agent == agent && !w.armed
	case plan.WatchLost:
		health.Deaf = health.Deaf || w.Agent == agent
	case plan.WatchLate:
		if w.Agent == agent {
			health.Late = max(health.Late, w.Delay.D())
		}
	case plan.FaultType(reconcile.CatalogDead), plan.FaultType(reconcile.InstallPlanStuck):
		if agent == "olm" {
			health.Troubles++
		}
	default:
	}
}
