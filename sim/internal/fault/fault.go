// Package fault brings about a scenario's faults. Each is a window of time on one cluster, or on the
// hub; agents meet it through their health, their requests and the world, and are never told of it.
// What each type of fault does is in plan.FaultTypes; this package knows only where and when.
package fault

import (
	"sync"
	"sync/atomic"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
)

// Hub is the place of faults that strike no one cluster.
const Hub = ""

// Injector is safe for concurrent use.
type Injector struct {
	// Changed is called, without any lock, when a place's health may have changed out of turn.
	Changed func(place string)

	clock  clock.Clock
	faults []*fault
	reboot *fault

	halted atomic.Bool

	mu      sync.RWMutex
	windows map[string][]*window
	pending clock.Time
}

// New lays out a plan's faults over some of its clusters.
func New(p *plan.Plan, own []plan.Member, c clock.Clock, epoch clock.Time) *Injector {
	in := &Injector{clock: c, reboot: newFault(&plan.Fault{Type: plan.PowerLoss}), windows: map[string][]*window{}}
	for i := range p.Faults {
		f := newFault(&p.Faults[i])
		in.faults = append(in.faults, f)
		for _, place := range placesOf(f.Fault, p.Victims[i], own) {
			w := &window{fault: f, from: clock.Never, until: clock.Never, armed: f.MidReconcile}
			in.windows[place] = append(in.windows[place], w)
			if f.Phase == "" {
				in.open(w, epoch.Add(f.Time.D()))
			}
		}
	}
	return in
}

func placesOf(f *plan.Fault, victims plan.Names, own []plan.Member) (places []string) {
	if f.ReachesHub() {
		places = append(places, Hub)
	}
	if f.HubWide() {
		return places
	}
	for _, m := range own {
		if victims.Has(m.Name) {
			places = append(places, m.Name)
		}
	}
	return places
}

func (in *Injector) open(w *window, from clock.Time) {
	lasts := w.duration()
	w.from, w.until = from, clock.Never
	if lasts > 0 && !w.armed {
		w.until = from.Add(lasts)
	}
	in.pending = max(in.pending, from.Add(lasts))
}

// Follow opens the windows that wait for the phase that a record shows.
func (in *Injector) Follow(r history.Record) {
	phase := phaseOf(r)
	if len(in.faults) == 0 || phase == "" {
		return
	}
	opened := false
	in.mu.Lock()
	for _, w := range in.windows[r.Head().Cluster] {
		if w.waitsFor(phase) {
			in.open(w, in.clock.Now().Add(w.Time.D()))
			opened = true
		}
	}
	in.mu.Unlock()
	if opened {
		in.Changed(r.Head().Cluster)
	}
}

func phaseOf(record history.Record) plan.Phase {
	switch r := record.(type) {
	case *history.Arrival:
		return plan.Arrived
	case *history.Install:
		if r.State == history.Complete {
			return plan.Installed
		}
	case *history.Available:
		if r.Status == api.True {
			return plan.Available
		}
	case *history.CGU:
		if r.State == history.Running {
			return plan.Enforcing
		}
	case *history.Done:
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
	for _, f := range in.faults {
		if !f.hit {
			unhit = append(unhit, f.Fault)
		}
	}
	return unhit
}

// strike calls visit, under the lock, for each window that is open at a place. Those for which it returns true have hit.
func (in *Injector) strike(place string, visit func(*window) bool) {
	in.mu.RLock()
	some := len(in.windows[place]) > 0
	in.mu.RUnlock()
	if !some {
		return
	}
	now := in.clock.Now()
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, w := range in.windows[place] {
		if w.isOpen(now) && visit(w) {
			w.hit = true
		}
	}
}
