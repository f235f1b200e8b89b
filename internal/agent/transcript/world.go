package transcript

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
)

// world is what a script says of things outside the APIs.
type world struct {
	stage    *stage
	troubles map[affliction]bool
	skew     time.Duration
	stopped  bool
	upAt     clock.Time
}

type affliction struct {
	trouble reconcile.Trouble
	cluster string
}

func (w *world) Has(trouble reconcile.Trouble, cluster string) bool {
	return w.troubles[affliction{trouble, cluster}]
}

func (w *world) Skew(string) time.Duration { return w.skew }

func (w *world) Reboot(_ string, d time.Duration) {
	w.stage.emit("reboot "+d.String(), nil)
	w.upAt = w.stage.clock.Now().Add(d)
	w.stage.loop.Recheck()
}

func (w *world) Log(n reconcile.Note) {
	w.stage.emit("note "+n.Topic, map[string]any{"cluster": n.Cluster, "policy": n.Policy, "object": n.Object, "field": n.Field})
}

func (w *world) rebooting() bool { return w.stage.clock.Now() < w.upAt }

func (w *world) health(string) (reconcile.Health, clock.Time) {
	if w.rebooting() {
		return reconcile.Health{Down: true}, w.upAt
	}
	health := reconcile.Health{Down: w.stopped}
	if w.stage.onSNO { // the hub's agents poll for theirs
		health.Troubles = len(w.troubles)
	}
	return health, clock.Never
}
