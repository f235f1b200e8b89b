package rehearse

import (
	"fmt"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// ownUpgrade is a CGU or a group upgrade that the new revision brings, or changes.
type ownUpgrade struct {
	manifest.Manifest
	kind    *kube.Kind
	started bool
}

func upgradeKindOf(m manifest.Manifest) *kube.Kind {
	for _, kind := range []*kube.Kind{api.CGU, api.GroupUpgrade} {
		if kind.Describes(m.APIVersion, m.Kind) {
			return kind
		}
	}
	return nil
}

// cgu returns nil for a group upgrade.
func (u *ownUpgrade) cgu() *api.CGUSpec {
	if !u.kind.Is(api.CGU) {
		return nil
	}
	return kube.As[api.CGUSpec](u.Spec)
}

func (u *ownUpgrade) disabled() bool { return u.cgu() != nil && !u.cgu().Enabled() }

// timeout is the longest that it can take. Pre-caching has the timeout to itself.
func (u *ownUpgrade) timeout() time.Duration {
	if spec := u.cgu(); spec != nil {
		return 2 * spec.Strategy.Duration()
	}
	return kube.As[api.GroupUpgradeSpec](u.Spec).Duration()
}

// holdBackOwn takes the upgrades that are to run out of the new revision. The switch then prunes any earlier CGU of the same name.
// An earlier group upgrade stays, for its plan is only appended to.
func (r *Rehearsal) holdBackOwn() {
	for _, m := range r.Plan.Change.Revision {
		u := &ownUpgrade{Manifest: m, kind: upgradeKindOf(m)}
		if u.kind == nil || !r.isToRun(u) {
			r.revision = append(r.revision, m)
			continue
		}
		r.own = append(r.own, u)
		r.Record.Own = append(r.Record.Own, m.Ref())
		switch old := r.Hub.Get(u.kind, m.Key()); {
		case old == nil:
		case u.cgu() == nil && r.earlier(u) != nil:
			r.revision = append(r.revision, r.earlier(u).Manifest)
		case kube.As[api.CGUStatus](old.Status).Ended():
			r.remark(history.Remark{
				Class: result.ClassLifecycle, At: m.At, Object: m.Ref().String(),
				Message: fmt.Sprintf("%s has run before, and TALM does not run it again. The plan deleted it and made it anew, which Argo CD does not do.", m.Ref()),
				Try:     "Give it a new name.",
			})
		}
	}
}

// isToRun is false of an upgrade that the old revision has too, or that the change only disables.
func (r *Rehearsal) isToRun(u *ownUpgrade) bool {
	old := r.earlier(u)
	if old == nil || old.disabled() && !u.disabled() {
		return true
	}
	return !kube.SameTree(kube.Without(old.Spec.Map(), "enable"), kube.Without(u.Spec.Map(), "enable"))
}

// earlier returns the upgrade as the old revision has it, or nil.
func (r *Rehearsal) earlier(u *ownUpgrade) *ownUpgrade {
	for _, m := range r.oldRevision() {
		if m.Ref() == u.Ref() {
			return &ownUpgrade{Manifest: m, kind: u.kind}
		}
	}
	return nil
}

func (r *Rehearsal) oldRevision() []manifest.Manifest {
	return slices.Concat(r.Plan.Manifests, r.Plan.OnceSettled)
}

func (r *Rehearsal) ownWaits() bool {
	return slices.ContainsFunc(r.own, func(u *ownUpgrade) bool { return !u.started })
}

// startOwn starts all that the revision has enabled, and the next of the others.
func (r *Rehearsal) startOwn() {
	for _, u := range r.own {
		if !u.started && !u.disabled() {
			r.start(u)
		}
	}
	if next := r.nextDisabled(); next != nil && !r.upgradeRuns() {
		r.start(next)
	}
}

// nextDisabled goes by the revision's order, and passes over a CGU that is blocked by another that has yet to start.
func (r *Rehearsal) nextDisabled() (next *ownUpgrade) {
	for _, u := range r.own {
		switch {
		case u.started || !u.disabled():
		case !r.isBlocked(u):
			return u
		case next == nil:
			next = u
		}
	}
	return next
}

func (r *Rehearsal) isBlocked(u *ownUpgrade) bool {
	return u.cgu() != nil && slices.ContainsFunc(u.cgu().BlockingCRs, func(ref api.Ref) bool {
		return slices.ContainsFunc(r.own, func(other *ownUpgrade) bool {
			return !other.started && other != u && other.Key() == kube.Key{Namespace: ref.Namespace, Name: ref.Name}
		})
	})
}

func (r *Rehearsal) start(u *ownUpgrade) {
	if old := r.Hub.Get(u.kind, u.Key()); old != nil && old.Deleting() {
		return
	}
	object := u.Object
	if u.disabled() {
		object = object.WithSpec(kube.OfTree(kube.With[any](object.Spec.Map(), "enable", true)))
	}
	u.started = r.done(reconcile.Err(r.Hub.Apply(object)), u.Ref().String())
	if !u.started {
		return
	}
	r.allow(u.timeout() + max(0, r.Deadline.Sub(r.now)-grace))
	if u.cgu() != nil {
		r.running = append(r.running, u.Key())
	}
	r.describeOwn(u)
}

func (r *Rehearsal) describeOwn(u *ownUpgrade) {
	how := "runs as written"
	if u.disabled() {
		how = "is enabled, and otherwise runs as written"
	}
	r.assume("The revision's %s %s, %s after the hub gets the change. No other CGU is made.", u.Ref(), how, r.elapsed())
	spec := u.cgu()
	if spec == nil {
		return
	}
	if spec.PreCaching {
		r.assume("The time includes the pre-caching of %s, which could be done before the window.", u.Ref())
	}
	if stale := r.compliantAtSwitch(spec); stale != nil && !u.disabled() && spec.BlockingCRs == nil {
		r.remark(history.Remark{
			Class: result.ClassOrdering, At: u.At, Object: u.Ref().String(),
			Message: fmt.Sprintf("%s is enabled in the revision, and the plan held it back until %s showed NonCompliant. Applied together with the change, it may find that still Compliant, and succeed with nothing done.",
				u.Ref(), some(stale)),
			Try: "Commit it with enable: false, and enable it once the policies show NonCompliant.",
		})
	}
}

// compliantAtSwitch returns those of a CGU's policies that are not met now, on a cluster that had them before the change.
func (r *Rehearsal) compliantAtSwitch(spec *api.CGUSpec) (names []string) {
	for _, cluster := range r.clusters() {
		for _, p := range r.Standing(cluster).Unmet {
			name := api.RootOf(p.Name).Name
			if slices.Contains(spec.ManagedPolicies, name) && slices.Contains(r.watches[cluster].compliant, p.Name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// closeOwn owns up to the upgrades that never had their turn.
func (r *Rehearsal) closeOwn() {
	for _, u := range r.own {
		if !u.started {
			r.remark(history.Remark{
				Class: result.ClassLiveness, Error: true, At: u.At, Object: u.Ref().String(),
				Message: fmt.Sprintf("%s was never started, because what comes before it did not end.", u.Ref()),
			})
		}
	}
}
