package klusterlet

import (
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// reapplyPeriod is how often a work is applied again, which undoes what others did to its objects.
const reapplyPeriod = 5 * time.Minute

// application is the last time that a work was applied.
type application struct {
	uid        types.UID
	generation int64
	at         clock.Time
	manifests  []manifest
}

// worksOf adds the works that hold the changed object.
func (k *klusterlet) worksOf(c kube.Change, add func(kube.Key)) {
	if len(k.applied) == 0 { // spares most SNOs even the setting up of a loop
		return
	}
	o := c.Latest()
	for key, last := range k.applied {
		if slices.ContainsFunc(last.manifests, func(m manifest) bool { return m.Name == o.Name && m.Kind == o.Kind && m.Namespace == o.Namespace }) {
			add(key)
		}
	}
}

// syncWork is the work agent.
func (k *klusterlet) syncWork(key kube.Key) (time.Duration, error) {
	work := k.Hub.Get(api.ManifestWork, key)
	if work == nil {
		delete(k.applied, key)
		return 0, nil
	}
	if !k.certified("") {
		return 0, nil
	}
	if work.Deleting() {
		return k.withdraw(work)
	}
	work, err := k.Hub.AddFinalizer(work, api.WorkFinalizer)
	if err != nil {
		return 0, err
	}
	last, after := k.applied[key], time.Duration(0)
	due := last.uid != work.UID || last.generation != work.Generation || slices.ContainsFunc(last.manifests, manifest.failed)
	if !due && slices.ContainsFunc(last.manifests, k.drifted) {
		after = k.Wait(key, "reapply", k.Left(last.at.Tick(reapplyPeriod, k.Now())))
		due = after == 0
	}
	if due {
		last, err = k.applyWork(work)
		if err != nil {
			return 0, err
		}
	}
	if err := k.reportWork(work, last.manifests); err != nil {
		return 0, err
	}
	return after, passingFailures(last.manifests)
}

func (k *klusterlet) reportWork(work *kube.Object, manifests []manifest) (err error) {
	status := k.statusOf(work, manifests)
	if k.FullFootprint && len(api.ConditionsOf(work)) == 0 {
		work, err = k.Hub.SetStatus(work, kube.Of(appliedOnly(status)))
		if err != nil {
			return err
		}
	}
	return reconcile.Err(k.Hub.SetStatus(work, kube.Of(status)))
}

// eachWork adds them all once the klusterlet has a certificate, without which it does not see them.
func (k *klusterlet) eachWork(c kube.Change, add func(kube.Key)) {
	if c.Latest().Key() != api.CredentialSecret("") || !isCredential(c) {
		return
	}
	for _, work := range k.Hub.List(api.ManifestWork, k.Cluster) {
		add(work.Key())
	}
}

// applyWork applies every manifest, whatever becomes of the others, and removes the objects that the work no longer has.
func (k *klusterlet) applyWork(work *kube.Object) (application, error) {
	k.StopWaiting(work.Key(), "reapply")
	spec := kube.As[api.WorkSpec](work.Spec)
	next := application{uid: work.UID, generation: work.Generation, at: k.Now()}
	for i, given := range spec.Workload.Manifests {
		next.manifests = append(next.manifests, k.apply(i, given, spec))
	}
	dropped := slices.DeleteFunc(k.ownedBy(work), func(o *kube.Object) bool { return holds(work, o) })
	if err := k.API.Delete(dropped...); err != nil {
		return next, err
	}
	if k.applied == nil {
		k.applied = map[kube.Key]application{}
	}
	k.applied[work.Key()] = next
	return next, nil
}

// passingFailures returns those that time may cure. What the SNO refused is tried again when its object changes.
func passingFailures(manifests []manifest) error {
	var errs []error
	for _, m := range manifests {
		if m.failed() && !kube.Refused(m.err) {
			errs = append(errs, m.err)
		}
	}
	return errors.Join(errs...)
}

// withdraw lets a deleted work go, once the objects that go with it have.
func (k *klusterlet) withdraw(work *kube.Object) (time.Duration, error) {
	if err := k.API.Delete(k.ownedBy(work)...); err != nil {
		return 0, err
	}
	if len(k.ownedBy(work)) > 0 {
		return checkPeriod, nil
	}
	return 0, k.Hub.RemoveFinalizer(work, api.WorkFinalizer)
}

// ownedBy returns the objects that go when a work no longer has them: those that its status lists as applied,
// less what it orphans, only reads, or shares with another work.
func (k *klusterlet) ownedBy(work *kube.Object) (objects []*kube.Object) {
	spec := kube.As[api.WorkSpec](work.Spec)
	for _, m := range kube.As[api.WorkStatus](work.Status).Resources.Manifests {
		o := k.objectOf(m.Meta)
		if o == nil || !m.Conditions.IsTrue(api.WorkApplied) || orphans(spec.DeleteOption, m.Meta) || configOf(spec, m.Meta).Update.Type == readOnly {
			continue
		}
		shared := slices.ContainsFunc(k.Hub.List(api.ManifestWork, k.Cluster), func(other *kube.Object) bool {
			return other.Name != work.Name && other.Live() && holds(other, o)
		})
		if !shared {
			objects = append(objects, o)
		}
	}
	return objects
}

func orphans(option api.DeleteOption, meta api.ManifestMeta) bool {
	named := slices.ContainsFunc(option.Selective.Rules, func(rule api.ResourceID) bool { return identifies(rule, meta) })
	return option.Policy == api.Orphan || option.Policy == api.SelectivelyOrphan && named
}

// holds reports whether one of a work's manifests is of the object.
func holds(work, o *kube.Object) bool {
	return slices.ContainsFunc(kube.As[api.WorkSpec](work.Spec).Workload.Manifests, func(given *kube.Part) bool {
		m, err := kube.ObjectOf(given)
		return err == nil && m.Name == o.Name && m.Kind == o.Kind && kube.GroupOf(m.APIVersion) == kube.GroupOf(o.APIVersion) &&
			(o.Namespace == "" || m.Namespace == o.Namespace)
	})
}

// drifted reports whether somebody has changed or deleted an object since it was applied.
func (k *klusterlet) drifted(m manifest) bool {
	current := k.objectOf(m.ManifestMeta)
	return m.left != nil && (reconcile.NotStatus(kube.Change{Old: m.left, New: current}) || !m.left.Spec.Equal(current.Spec))
}
