// Package rehearse does what a team does with a change of its policies. Once the fleet has settled it hands the
// hub the new revision, waits for the policies to show what they lack, and runs the upgrades that this needs.
// It notes what becomes of each SNO, and leaves the verdict to the judge. It needs a stepped clock.
package rehearse

import (
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/change"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/secret"
)

const (
	// glance is the time between two looks at the fleet.
	glance = 10 * time.Second
	// patience is how long a team waits for policies that do not come to rest, before it goes on regardless.
	patience = time.Hour
	// calm is how long the fleet must be at rest before another CGU, since a status may be unmet only in passing.
	calm = 2 * time.Minute
	// grace is what the run allows beyond the timeouts of its upgrades.
	grace = patience + 30*time.Minute
)

// Rehearsal is one run's change. Only Changed may be called while an instant runs.
type Rehearsal struct {
	Plan   *plan.Plan
	Epoch  clock.Time
	Record *change.Record
	// Hub writes as the timeline does, and Switch is the timeline's.
	Hub    *kube.Client
	Switch func([]manifest.Manifest) error
	// SNO returns a cluster's objects, or nil while it has none.
	SNO      func(cluster string) kube.Reader
	Standing func(cluster string) change.Standing
	// SecretsIn returns the parts of the ledger that bear on an object of a cluster.
	SecretsIn func(cluster string, o *kube.Object) []secret.Scope

	// Deadline is when the run ends at the latest. It moves with each upgrade, and is zero until the change begins.
	Deadline clock.Time

	now, nextLook clock.Time
	// busyAt is when it last acted or saw an upgrade run, and movedAt when it last saw a policy on its way.
	busyAt, movedAt clock.Time
	switched        bool
	// revision is the new one less own, its upgrades.
	revision []manifest.Manifest
	own      []*ownUpgrade
	// running are the CGUs that it has set going, and tries counts those that it has made for each policy and cluster.
	running []kube.Key
	tries   map[assignment]int
	made    int

	watches map[string]*watch
}

// EndsAt is called between instants, with the time at which the run would end. It returns the time to go on to.
func (r *Rehearsal) EndsAt(now, settled clock.Time) clock.Time {
	r.now = now
	if !r.Record.Begun && settled > now {
		return settled
	}
	if !r.Record.Begun {
		r.begin()
	}
	if now >= r.Deadline {
		return now
	}
	if now >= r.nextLook {
		r.nextLook = now.Add(glance)
		r.look()
	}
	if end := max(settled, r.busyAt.Add(calm+glance)); r.switched && !r.ownWaits() && end < r.nextLook {
		return end
	}
	return r.nextLook
}

func (r *Rehearsal) begin() {
	r.Record.Begun, r.Record.At = true, history.TimeOf(r.now.Sub(r.Epoch))
	r.Record.HubObjects = manifest.Differing(r.oldRevision(), r.Plan.Change.Revision)
	r.tries, r.watches = map[assignment]int{}, map[string]*watch{}
	for _, m := range r.Plan.Members {
		if sno := r.SNO(m.Name); sno != nil {
			r.watches[m.Name] = newWatch(m.Name, sno)
		}
	}
	for _, m := range r.Plan.OnceSettled {
		r.assume("The old revision's %s ran once the fleet had converged, and before the change.", m.Ref())
	}
	r.holdBackOwn()
	r.allow(api.DefaultTimeout * time.Minute)
}

// allow keeps the run open for something that may take so long.
func (r *Rehearsal) allow(timeout time.Duration) {
	r.busyAt = r.now
	r.Deadline = max(r.Deadline, r.now.Add(timeout+grace))
}

func (r *Rehearsal) look() {
	switch {
	case !r.switched:
		r.switchOver()
	case r.upgradeRuns():
		r.busyAt, r.movedAt = r.now, r.now
	case !r.atRest():
	case r.own != nil:
		r.startOwn()
	default:
		r.startNeeded()
	}
}

func (r *Rehearsal) switchOver() {
	r.busyAt = r.now
	r.switched = r.done(r.Switch(r.revision), "the new revision")
	if r.switched {
		// Until a placement is decided and the replicas are made, nothing shows that a policy is on its way.
		r.nextLook = r.now.Add(r.Plan.Table[timing.Placement].Max + r.Plan.Table[timing.Propagate].Max + time.Second)
		r.busyAt = r.nextLook
	}
}

// done reports whether a write need not be tried again.
func (r *Rehearsal) done(err error, what string) bool {
	if err != nil && kube.Refused(err) {
		r.remark(history.Remark{
			Class: result.ClassRejected, Error: true, Message: fmt.Sprintf("The hub refused %s: %s.", what, r.Plan.Scrub.Replace(err.Error())),
		})
		return true
	}
	return err == nil
}

func (r *Rehearsal) upgradeRuns() bool {
	return slices.ContainsFunc(r.running, func(key kube.Key) bool {
		cgu := r.Hub.Get(api.CGU, key)
		return cgu != nil && !kube.As[api.CGUStatus](cgu.Status).Ended()
	})
}

// atRest reports whether the policies say all that they have to say. A CGU that starts earlier may find them still Compliant.
func (r *Rehearsal) atRest() bool {
	for _, cluster := range r.clusters() {
		if r.Standing(cluster).Moving {
			r.movedAt = r.now
			return r.now.Sub(r.busyAt) >= patience
		}
	}
	return r.running == nil || r.now.Sub(r.movedAt) >= calm
}

// clusters returns those that converged on the old revision, in the fleet's order.
func (r *Rehearsal) clusters() (names []string) {
	stuck := plan.Names(r.Record.Before.Stuck)
	for _, m := range r.Plan.Members {
		if r.watches[m.Name] != nil && !stuck.Has(m.Name) {
			names = append(names, m.Name)
		}
	}
	return names
}

func (r *Rehearsal) assume(format string, args ...any) {
	r.Record.Assumptions = append(r.Record.Assumptions, fmt.Sprintf(format, args...))
}

func (r *Rehearsal) remark(remark history.Remark) {
	if !slices.Contains(r.Record.Remarks, remark) {
		r.Record.Remarks = append(r.Record.Remarks, remark)
	}
}

// Changed takes a change on an SNO, from any goroutine.
func (r *Rehearsal) Changed(cluster string, c kube.Change, at history.Time) {
	if w := r.watches[cluster]; w != nil {
		w.changed(c, at)
	}
}

// Close completes the record, at the end of the run.
func (r *Rehearsal) Close() {
	if r.Record.Begun && !r.switched {
		r.remark(history.Remark{Class: result.ClassLiveness, Error: true, Message: "The hub did not take the whole of the new revision before the run ended."})
	}
	r.closeOwn()
	r.Record.Clusters = map[string]change.Cluster{}
	for name, w := range r.watches {
		r.Record.Clusters[name] = w.outcome(func(o *kube.Object) []secret.Scope { return r.SecretsIn(name, o) })
	}
}
