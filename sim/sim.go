// Package sim runs a scenario: it starts a hub, brings up the fleet around it, and records what happens.
package sim

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/tmpl"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim/internal/child"
	"github.com/snosim/snosim/sim/internal/driver"
	"github.com/snosim/snosim/sim/internal/fault"
	"github.com/snosim/snosim/sim/internal/guest"
	"github.com/snosim/snosim/sim/internal/observe"
	"github.com/snosim/snosim/sim/internal/timeline"
)

// BadInput reports whether an error of Run or scenarios.Load is the input's fault, and nothing ran.
func BadInput(err error) bool { return errors.As(err, new(yamlfile.Problems)) }

// run is one run of a plan.
type run struct {
	*plan.Plan
	Options
	own     []plan.Member
	started time.Time

	clock clock.Clock
	epoch clock.Time
	// stepped or paced is the clock.
	stepped *clock.Stepped
	paced   *clock.Paced

	hub       *hub
	observer  *observe.Observer
	templates *tmpl.Shared
	faults    *fault.Injector
	timeline  *timeline.Timeline
	hubLoops  []hubLoop
	// hubWatches are the kinds that the built-in hub controllers name, whether or not they run here.
	hubWatches kindSet
	fleet      *fleet
	snos       map[string]*sno
	children   []*child.Process
	guests     []*guest.Controller
	driver     driver.Driver
	gauges     gauges
	exporter   *metrics.Exporter

	standstill standstill
	recording
	rehearsing
	// life ends, and running is waited for, when the run is over. fail ends it early, as invalid.
	life     context.Context
	fail     context.CancelCauseFunc
	running  sync.WaitGroup
	cleanups []func() error
}

// Run runs a scenario to its end, or until ctx is done, when the verdict is "interrupted". It leaves
// no process or temporary file, and no goroutine but a timer that the API server keeps for the whole process.
// With an error there may still be a result.
func Run(ctx context.Context, scenario *scenarios.Scenario, options Options) (*metrics.Result, error) {
	r, err := newRun(scenario, options)
	if err != nil {
		return nil, err
	}
	return r.execute(ctx)
}

func newRun(scenario *scenarios.Scenario, options Options) (*run, error) {
	if scenario == nil || plan.Open(scenario.Plan) == nil {
		return nil, yamlfile.Problems{{Cause: "the scenario has not been loaded", Hint: "get it from scenarios.Load or scenarios.LoadBytes"}}
	}
	return &run{Plan: plan.Open(scenario.Plan), Options: options}, nil
}

func (r *run) execute(ctx context.Context) (_ *metrics.Result, err error) {
	if r.started = time.Now(); r.Say == nil {
		r.Say = func(string) {}
	}
	r.life, r.fail = context.WithCancelCause(context.WithoutCancel(ctx))
	defer func() { err = errors.Join(err, r.close()) }()

	phases := []func(context.Context) error{
		r.check, r.checkOut, r.checkDump, r.startRehearsal, r.startHub, r.assemble, r.answerAsserts, r.serveMetrics, r.setUp, r.startRecording, r.joinRehearsal,
	}
	for _, phase := range phases {
		if err := phase(ctx); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	if err := r.prepare(ctx); BadInput(err) {
		return nil, errors.Join(err, r.discard())
	} else if err != nil {
		r.fail(err)
	} else {
		r.drive(ctx)
	}
	r.endGuests()
	result, err := r.conclude(ctx)
	if err == nil && r.Hold != nil && ctx.Err() == nil {
		err = r.hold(result)
	}
	return result, err
}

func (r *run) onClose(cleanup func() error) { r.cleanups = append(r.cleanups, cleanup) }

func (r *run) close() (err error) {
	r.fail(nil)
	r.running.Wait()
	for _, cleanup := range slices.Backward(r.cleanups) {
		err = errors.Join(err, cleanup())
	}
	return err
}

// lead is the simulated time in which policies settle before the first cluster arrives.
const lead = time.Minute

// prepare starts the user's controllers, applies the policies and sets the clock going.
func (r *run) prepare(ctx context.Context) error {
	if err := r.startControllers(ctx); err != nil {
		return err
	}
	if err := r.startGuests(ctx); err != nil {
		return err
	}
	if r.Shard == 0 {
		if err := r.timeline.Prepare(r.hubClient(fault.Hub, history.Timeline, r.hub)); err != nil {
			return err
		}
	}
	if r.paced == nil {
		return nil
	}
	start := time.Now().Add(min(3*time.Second, time.Duration(float64(lead)/r.paced.Speed)))
	if r.hub.external != nil {
		var err error
		if start, err = r.hub.external.Meet(ctx, start); err != nil {
			return err
		}
	}
	r.paced.Begin(start)
	return nil
}

// world is what agents meet outside the APIs.
type world struct {
	*fault.Injector
	*observe.Observer
}

var _ reconcile.World = world{}
