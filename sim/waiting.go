package sim

import (
	"fmt"
	"time"

	"github.com/snosim/snosim/internal/history"
)

// standstill follows for how long a paced run has not moved.
type standstill struct {
	// counts are the clusters in each state, as they have been since the last look.
	counts Progress
	looked time.Time
	// said is what the user was last told.
	said string
}

// patience is the wall time for which no count may change before a run says why.
const patience = 5 * time.Second

// lasts reports, once in each stretch of patience, that the counts have stood for all of it.
func (s *standstill) lasts(counts Progress, now time.Time) bool {
	counts.Simulated = 0
	if counts != s.counts {
		s.counts, s.looked = counts, now
	}
	if now.Sub(s.looked) < patience {
		return false
	}
	s.looked = now
	return true
}

// sayWhyWaiting tells what a paced run that stands still is waiting for, whenever that changes.
func (r *run) sayWhyWaiting(counts Progress) {
	if r.paced == nil || r.judged.Load() != nil || !r.standstill.lasts(counts, time.Now()) {
		return
	}
	reasons, lines := r.waitingFor()
	if reasons == r.standstill.said {
		return
	}
	r.standstill.said = reasons
	for _, line := range lines {
		r.Say(line)
	}
}

// waitingFor returns a line for each of the most common reasons, and those reasons without their figures.
func (r *run) waitingFor() (reasons string, lines []string) {
	const mostShown = 3
	deadline := history.TimeOf(r.Deadline.D())
	waits := r.judge.Waits()
	for _, w := range waits[:min(len(waits), mostShown)] {
		who := w.First
		if w.Clusters > 1 {
			who = fmt.Sprintf("%s and %d more", w.First, w.Clusters-1)
		}
		reasons += w.For
		lines = append(lines, fmt.Sprintf("waiting on %s, until %s at most, for %s", who, deadline, w.For))
	}
	if lines != nil {
		return reasons, lines
	}
	if pending, _ := r.timeline.Pending(); pending {
		return "step", []string{"waiting for the timeline's next step"}
	}
	if r.progress.Unsettled > 0 {
		return "upgrade", []string{fmt.Sprintf("waiting, until %s at most, for an upgrade to end", deadline)}
	}
	if end := r.settlesAt(); end > r.clock.Now() {
		return "hold", []string{fmt.Sprintf("waiting until %s at least, to see that the clusters stay as they are", history.TimeOf(end.Sub(r.epoch)))}
	}
	return "", nil
}
