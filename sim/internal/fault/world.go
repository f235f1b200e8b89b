package fault

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/input/plan"
)

// Has implements part of reconcile.World.
func (in *Injector) Has(trouble reconcile.Trouble, cluster string) (has bool) {
	in.strike(cluster, func(w *window) bool {
		same := w.Type == plan.FaultType(trouble)
		has = has || same
		return same
	})
	return has
}

// Skew implements part of reconcile.World. Of two skews at once, the later in the scenario holds.
func (in *Injector) Skew(cluster string) (skew time.Duration) {
	in.strike(cluster, func(w *window) bool {
		if w.Skew == nil {
			return false
		}
		skew = w.Skew(w.Fault)
		return true
	})
	return skew
}

// Reboot implements part of reconcile.World. It is a power loss that is none of the scenario's faults.
func (in *Injector) Reboot(cluster string, d time.Duration) {
	now := in.clock.Now()
	in.mu.Lock()
	in.windows[cluster] = append(in.windows[cluster], &window{fault: in.reboot, from: now, until: now.Add(d)})
	in.mu.Unlock()
	in.Changed(cluster)
}
