package fault

import (
	"cmp"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/input/plan"
)

// fault is what the windows of one fault share.
type fault struct {
	*plan.Fault
	plan.FaultInfo
	// hit: it has made a difference somewhere.
	hit bool
}

func newFault(f *plan.Fault) *fault { return &fault{Fault: f, FaultInfo: f.Info()} }

func (f *fault) duration() time.Duration { return cmp.Or(f.For.D(), f.Lasts) }

// window is one fault at one place.
type window struct {
	*fault
	// from is Never while the window waits for a phase.
	from, until clock.Time
	// armed: it does nothing yet, and opens anew at the agent's first write after from.
	armed bool
	// answered counts the writes that it has answered. usedUpAt is zero until that is all that it may.
	answered int
	usedUpAt clock.Time
}

func (w *window) isOpen(now clock.Time) bool { return w.from <= now && now < w.until }

// waitsFor reports whether the phase opens the window. A preinstalled cluster is first seen installed when it is available.
func (w *window) waitsFor(phase plan.Phase) bool {
	return w.from == clock.Never && (w.Phase == phase || w.Phase == plan.Installed && phase == plan.Available)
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

// affect returns what an open window makes of the health of an agent at its place.
func (w *window) affect(agent string, health reconcile.Health) reconcile.Health {
	if w.Health == nil || w.armed {
		return health
	}
	return w.Health(w.Fault, agent, health)
}
