package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/agents/sno/framework"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/history"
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
	if pending || r.progress.Unsettled > 0 && !r.onlyFightsGoOn() {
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

// restBeforeEnd is how long the other clusters must have stood still beside a fight, for what stalls them to show as it would later.
const restBeforeEnd = 15 * time.Minute

// fighters are the agents that a fight keeps busy.
var fighters = []string{configpolicy.Agent.Name, framework.Agent.Name, history.OperatorRules}

// onlyFightsGoOn reports whether some clusters are deadlocked, and no other agent has a timer but for leases.
// What has not settled then never will, and the fights would cost hours until the deadline. A paced run's loops cannot be asked.
func (r *run) onlyFightsGoOn() bool {
	if r.progress.Deadlocked == 0 || r.paced != nil || r.observer.Now() < r.judge.LastNews()+history.TimeOf(restBeforeEnd) {
		return false
	}
	if slices.ContainsFunc(r.hubLoops, func(l hubLoop) bool { return !l.AtRest() }) {
		return false
	}
	for name, s := range r.snos {
		var fighting []string
		if r.judge.Deadlocked(name) {
			fighting = fighters
		}
		if s.installed.Load() && !s.loop.AtRest(fighting...) {
			return false
		}
	}
	return true
}

// whyEndedEarly is empty unless the run was spared a fight's further rounds.
func (r *run) whyEndedEarly() string {
	if r.progress.Deadlocked == 0 || r.clock.Now() >= r.epoch.Add(r.Deadline.D()) {
		return ""
	}
	return fmt.Sprintf("The run ended before its deadline of %s, because all that was left repeats: on %d of %d clusters, policies had rewritten an object %d times or more.",
		history.TimeOf(r.Deadline.D()), r.progress.Deadlocked, r.progress.Total, history.Endless)
}
