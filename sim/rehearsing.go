package sim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/sim/internal/fault"
	"github.com/snosim/snosim/sim/internal/rehearse"
)

// rehearsing is empty unless the plan has a change.
type rehearsing struct {
	rehearsal *rehearse.Rehearsal
	// awaitOldRevision returns once the record has how the old revision ends by itself.
	awaitOldRevision func() error
	oldUpgradesBegun bool
}

// mostSideBySide is the largest fleet whose two runs share the machine's memory.
const mostSideBySide = 1000

// startRehearsal starts a run of the old revision alone. Only the end of a run has all its findings,
// so only that tells which are new.
func (r *run) startRehearsal(ctx context.Context) error {
	c := r.Change
	if c == nil {
		return nil
	}
	if r.Speed != 0 {
		return yamlfile.Problems{{Cause: "a change is rehearsed at speed max", Hint: "leave out --speed"}}
	}
	record := &change.Record{
		From: c.From, To: c.To, Roots: c.Roots, Window: history.TimeOf(c.Window),
		Assumptions: slices.Clone(c.Assumptions), Unrehearsed: c.Unrehearsed,
	}
	// The deadline moves with the change, and runs share the loaded plan.
	r.Plan = new(*r.Plan)
	r.rehearsal = &rehearse.Rehearsal{Plan: r.Plan, Record: record}
	own := r.Expectations
	r.Expectations = result.PlanExpectations(record.Window.Seconds())
	if r.Expect != nil {
		r.Expectations = append(r.Expectations, own...)
	}

	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(r.life, cancel)
	old := &run{Plan: new(*c.Before), Options: Options{Embedded: r.Embedded, Only: r.Only}}
	r.awaitOldRevision = sync.OnceValue(func() error {
		before, err := old.execute(ctx)
		if err == nil && before.Verdict != metrics.Interrupted {
			record.Before = beforeOf(before)
		}
		return err
	})
	if r.Hub != plan.Fake || len(r.own) > mostSideBySide {
		old.Progress = r.Progress
		return cmp.Or(r.awaitOldRevision(), ctx.Err())
	}
	r.running.Go(func() { _ = r.awaitOldRevision() }) // the change waits for it, and hears of an error
	return nil
}

func beforeOf(old *metrics.Result) change.Before {
	before := change.Before{Findings: old.Findings, Assumptions: old.Assumptions}
	for _, o := range old.Outcomes {
		if o.State != result.Converged {
			before.Stuck = append(before.Stuck, o.Cluster)
		}
	}
	slices.Sort(before.Stuck)
	for _, e := range old.Expectations {
		if !e.Met {
			before.Unmet = append(before.Unmet, e.Expression)
		}
	}
	return before
}

// joinRehearsal hands the rehearsal the parts of the run that it works through.
func (r *run) joinRehearsal(context.Context) error {
	h := r.rehearsal
	if h == nil {
		return nil
	}
	h.Epoch, h.Hub, h.Switch = r.epoch, r.hubClient(fault.Hub, history.Timeline, r.hub), r.timeline.Switch
	h.Standing, h.SecretsIn = r.judge.Standing, r.secretsIn
	h.SNO = func(cluster string) kube.Reader {
		if s := r.snos[cluster]; s != nil && s.up.Load() {
			return s.cluster
		}
		return nil
	}
	return nil
}

// endsOrChangesAt is endsAt for a run that may have a change to rehearse once it has settled.
func (r *run) endsOrChangesAt() clock.Time {
	end := r.endsAt()
	if end <= r.clock.Now() && r.life.Err() == nil && r.startOldUpgrades() {
		end = r.endsAt()
	}
	if r.rehearsal == nil || r.life.Err() != nil {
		return end
	}
	if end <= r.clock.Now() {
		if err := r.awaitOldRevision(); err != nil {
			r.fail(fmt.Errorf("the run of the old revision failed: %w", err))
			return end
		}
	}
	end = r.rehearsal.EndsAt(r.clock.Now(), end)
	if r.rehearsal.Record.Begun {
		r.Deadline = yamlfile.Duration(r.rehearsal.Deadline.Sub(r.epoch))
	}
	return end
}

// startOldUpgrades hands the hub the old revision's group upgrades, and reports whether it did so now.
func (r *run) startOldUpgrades() bool {
	if r.OnceSettled == nil || r.oldUpgradesBegun {
		return false
	}
	r.oldUpgradesBegun = true
	allowed := time.Hour
	for _, m := range r.OnceSettled {
		allowed += kube.As[api.GroupUpgradeSpec](m.Spec).Duration()
	}
	r.Deadline = yamlfile.Duration(r.clock.Now().Sub(r.epoch) + allowed)
	if err := r.timeline.Switch(slices.Concat(r.Manifests, r.OnceSettled)); err != nil {
		r.fail(fmt.Errorf("the hub did not take the old revision's group upgrades: %w", err))
	}
	return true
}

func (r *run) rehearsalSees(cluster string, c kube.Change) {
	if r.rehearsal != nil {
		r.rehearsal.Changed(cluster, c, r.observer.Now())
	}
}

// closeRehearsal comes before the judge's result.
func (r *run) closeRehearsal() {
	if r.rehearsal != nil {
		_ = r.awaitOldRevision() // a run that did not wait for it was cut short, and has its own cause
		r.rehearsal.Close()
		r.judge.Rehearsed(r.rehearsal.Record)
	}
}

func (r *run) saveRehearsal() error {
	if r.rehearsal == nil {
		return nil
	}
	return r.rehearsal.Record.Save(r.Out)
}
