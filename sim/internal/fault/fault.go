// Package fault brings about a scenario's faults. Each is a window of time on one cluster, or on the
// hub; agents meet it through their health, their requests and the world, and are never told of it.
package fault

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
)

// Hub is the place of faults that strike no one cluster.
const Hub = ""

const restartTakes = 10 * time.Second

// Injector is safe for concurrent use.
type Injector struct {
	// Changed is called, without any lock, when a place's health may have changed out of turn.
	Changed func(place string)

	clock  clock.Clock
	faults []plan.Fault

	halted atomic.Bool

	mu      sync.RWMutex
	windows map[string][]*window
	hit     []bool
	pending clock.Time
}

type window struct {
	*plan.Fault
	index int // of the fault; -1 for a reboot
	// from is Never while the window waits for a phase.
	from, until clock.Time
	// armed: it opens at the agent's first write after from.
	armed bool
	uses  int
}

// New lays out a plan's faults over some of its clusters.
func New(p *plan.Plan, own []plan.Member, c clock.Clock, epoch clock.Time) *Injector {
	in := &Injector{clock: c, faults: p.Faults, windows: map[string][]*window{}, hit: make([]bool, len(p.Faults))}
	for i := range p.Faults {
		f := &p.Faults[i]
		var places []string
		if f.HubWide() || f.Type == plan.WriteError && f.Clusters == nil && f.Phase == "" {
			places = append(places, Hub)
		}
		for _, m := range own {
			if !f.HubWide() && p.Victims[i].Has(m.Name) {
				places = append(places, m.Name)
			}
		}
		for _, place := range places {
			w := &window{Fault: f, index: i, from: clock.Never, until: clock.Never, armed: f.MidReconcile}
			if in.windows[place] = append(in.windows[place], w); f.Phase == "" {
				in.open(w, epoch.Add(f.Time.D()))
			}
		}
	}
	return in
}

func (in *Injector) open(w *window, from clock.Time) {
	lasts := w.For.D()
	if w.Type == plan.Restart {
		lasts = cmp.Or(lasts, restartTakes)
	}
	if w.from, w.until = from, clock.Never; lasts > 0 && !w.armed {
		w.until = from.Add(lasts)
	}
	if w.index >= 0 {
		in.pending = max(in.pending, from.Add(lasts))
	}
}

// Follow opens the windows that wait for the phase that a record shows.
func (in *Injector) Follow(r *history.Record) {
	if len(in.faults) == 0 {
		return
	}
	phase, opened := phaseOf(r), false
	in.mu.Lock()
	for _, w := range in.windows[r.Cluster] {
		if phase != "" && w.from == clock.Never && (w.Phase == phase || w.Phase == plan.Installed && phase == plan.Available) {
			in.open(w, in.clock.Now().Add(w.Time.D()))
			opened = true
		}
	}
	in.mu.Unlock()
	if opened {
		in.Changed(r.Cluster)
	}
}

func phaseOf(r *history.Record) plan.Phase {
	switch {
	case r.Type == history.Arrival:
		return plan.Arrived
	case r.Type == history.Install && r.State == history.Complete:
		return plan.Installed
	case r.Type == history.Available && r.State == api.True:
		return plan.Available
	case r.Type == history.Upgrade && r.State == history.Running:
		return plan.Enforcing
	case r.Type == history.Done:
		return plan.Done
	}
	return ""
}

// PendingUntil returns when the last fault so far ends or, if it lasts for good, begins.
func (in *Injector) PendingUntil() clock.Time {
	in.mu.RLock()
	defer in.mu.RUnlock()
	return in.pending
}

// Unhit returns the faults that touched nothing.
func (in *Injector) Unhit() (unhit []*plan.Fault) {
	in.mu.RLock()
	defer in.mu.RUnlock()
	for i, hit := range in.hit {
		if !hit {
			unhit = append(unhit, &in.faults[i])
		}
	}
	return unhit
}

// strike calls visit for each window that is open at the places. Those for which it returns true have hit.
func (in *Injector) strike(visit func(*window) bool, places ...string) {
	in.mu.RLock()
	some := len(in.windows[places[0]])+len(in.windows[places[len(places)-1]]) > 0
	in.mu.RUnlock()
	if !some {
		return
	}
	now := in.clock.Now()
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, place := range places {
		for _, w := range in.windows[place] {
			if w.from <= now && now < w.until && visit(w) && w.index >= 0 {
				in.hit[w.index] = true
			}
		}
	}
}

// Has implements part of reconcile.World.
func (in *Injector) Has(trouble reconcile.Trouble, cluster string) (has bool) {
	in.strike(func(w *window) bool {
		has = has || string(w.Type) == string(trouble)
		return string(w.Type) == string(trouble)
	}, cluster)
	return has
}

// Skew implements part of reconcile.World.
func (in *Injector) Skew(cluster string) (skew time.Duration) {
	in.strike(func(w *window) bool {
		if w.Type == plan.ClockSkew {
			if skew = -w.Delay.D(); w.Ahead {
				skew = -skew
			}
		}
		return w.Type == plan.ClockSkew
	}, cluster)
	return skew
}

var reboot = plan.Fault{Type: plan.PowerLoss}

// Reboot implements part of reconcile.World.
func (in *Injector) Reboot(cluster string, d time.Duration) {
	now := in.clock.Now()
	in.mu.Lock()
	in.windows[cluster] = append(in.windows[cluster], &window{Fault: &reboot, index: -1, from: now, until: now.Add(d)})
	in.mu.Unlock()
	in.Changed(cluster)
}
