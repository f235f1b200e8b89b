package sim

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/snosim/snosim/sim/internal/driver"
)

// newDriver returns the driver for the run's clock. The observer and the faults must exist.
func (r *run) newDriver() driver.Driver {
	r.observer.Preview, r.observer.Recheck = r.preview, r.recheckTemplate
	failed := func() bool { return r.life.Err() != nil }
	if r.paced != nil {
		return &driver.Pacer{Clock: r.paced, Over: r.over, Failed: failed, Halt: r.halt, Late: r.gauges.lateness.Add}
	}
	stepper := &driver.Stepper{Clock: r.stepped, Record: r.record, EndsAt: r.endsOrChangesAt, Failed: failed, Writes: r.observer.WritesByWriter, Unsettled: r.unsettled}
	if r.hub.remote != nil { // most SNOs of a round then wait for an answer
		stepper.Width = 8 * runtime.GOMAXPROCS(0)
	} else { // most rounds are over sooner than another core is awake
		stepper.Width, stepper.Patience = runtime.GOMAXPROCS(0), time.Millisecond
	}
	return stepper
}

// drive runs the loops to the end. An interrupt stops their requests at once, so that none works off a long queue first.
func (r *run) drive(ctx context.Context) {
	defer context.AfterFunc(ctx, r.faults.Halt)()
	r.driver.Drive(ctx)
	if r.paced == nil {
		r.halt(ctx)
	}
}

// halt stops all requests, after a last one that shows whether the hub is still there.
func (r *run) halt(ctx context.Context) {
	if ctx.Err() == nil && r.life.Err() == nil {
		r.callHub()
	}
	r.faults.Halt()
	r.hub.stopBoots()
}

func (r *run) unsettled(writers []string) {
	r.fail(fmt.Errorf("the instant at %s never settled: these kept writing: %s", r.observer.Now(), strings.Join(writers, ", ")))
}

// over looks after a paced run, and reports whether it and every other shard have come to the end.
func (r *run) over(ctx context.Context) bool {
	r.superviseControllers(ctx)
	r.record()
	if r.endsAt() > r.clock.Now() {
		return false
	}
	if r.hub.external != nil && !r.hub.external.Finished(r.hub, r.overdue()) {
		return false
	}
	return r.mayEnd(ctx)
}

// overdue reports whether other shards, which have the same deadline, should long have ended.
func (r *run) overdue() bool {
	return r.paced.Until(r.epoch.Add(r.Deadline.D())) < -2*time.Minute
}
