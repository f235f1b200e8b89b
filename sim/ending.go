package sim

import (
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/timing"
)

// endsAt returns when the run is over if nothing more changes. Before it lets a run end early, it
// checks that Compliant is true, for a policy that has drifted may yet be evaluated.
func (r *run) endsAt() clock.Time {
	if end := r.settlesAt(); end > r.clock.Now() || r.life.Err() != nil {
		return end
	}
	now := r.observer.Now()
	r.observer.LookForDrift()
	r.record()
	r.progress = r.judge.ProgressAt(now)
	return r.settlesAt()
}

func (r *run) settlesAt() clock.Time {
	deadline := r.epoch.Add(r.Deadline.D())
	pending, lastStep := r.timeline.Pending()
	if pending || r.progress.Unsettled > 0 {
		return deadline
	}
	end := r.epoch.Add(max(r.progress.HoldsUntil.Duration(), r.Load.RunFor.D()))
	end = max(end, r.fleet.labelledBy(r.Table))
	// What a step or a fault has done may not show before a placement is decided, the next evaluation, or the lapse of a lease.
	if last := max(lastStep, r.faults.PendingUntil()); last != 0 {
		end = max(end, last.Add(max(r.progress.LongestInterval.Duration(), 5*time.Minute, r.Table[timing.Placement].Max)+2*time.Minute))
	}
	end = max(end, r.epoch.Add(r.observer.OLMBusyUntil().Duration()))
	// An operator rule may yet answer the last change.
	if wait := r.slowestRule(); wait > 0 {
		end = max(end, r.epoch.Add(r.observer.LastEdit().Duration()+wait+time.Second))
	}
	return min(end, deadline)
}
