// Package siteconfig models the SiteConfig operator: it validates a ClusterInstance, renders its
// templates, applies the objects in waves, and deletes them in the opposite order.
package siteconfig

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on the hub.
var Agent = reconcile.Agent{Name: "siteconfig", Start: start}

const (
	prefix  = "clusterinstance.siteconfig.open-cluster-management.io/"
	ownedBy = "siteconfig.open-cluster-management.io/owned-by"
	// passCost is fitted to the lab's run B, which validated 324 ClusterInstances in 46 s.
	passCost = 140 * time.Millisecond
)

type operator struct{ *reconcile.Env }

func start(env *reconcile.Env) []reconcile.Controller {
	o := operator{env}
	edited := func(c kube.Change) bool {
		return c.New != nil && (c.Old == nil || c.Old.Generation != c.New.Generation || paused(c.Old) != paused(c.New))
	}
	return []reconcile.Controller{
		{Initial: []kube.Key{{}}, Reconcile: reconcile.Once(func(kube.Key) error {
			return env.API.Ensure(append([]*kube.Object{api.Namespace.New("", clusterinstance.OperatorNamespace)}, Templates(env.Release)...)...)
		})},
		{Workers: 1, Cost: passCost, Reconcile: o.reconcile, Watches: []reconcile.Watch{reconcile.Self(api.ClusterInstance).Where(edited)}},
		{Reconcile: reconcile.Once(o.followDeployment), Watches: []reconcile.Watch{reconcile.Mapped(api.ClusterDeployment, func(o *kube.Object) kube.Key {
			namespace, name, _ := strings.Cut(o.Labels[ownedBy], "_")
			return kube.Key{Namespace: namespace, Name: name}
		})}},
	}
}

func paused(instance *kube.Object) bool {
	_, present := instance.Annotations[prefix+"paused"]
	return present
}

// pass is one pass over one ClusterInstance.
type pass struct {
	operator
	instance *kube.Object
}

func (o operator) reconcile(key kube.Key) (_ time.Duration, err error) {
	p := &pass{o, o.API.Get(api.ClusterInstance, key)}
	switch {
	case p.instance == nil || paused(p.instance):
		return 0, nil
	case p.instance.Deleting():
		return p.delete()
	case kube.As[api.InstanceStatus](p.instance.Status).ObservedGeneration == p.instance.Generation:
		return 0, nil
	}
	if p.instance, err = o.API.AddFinalizer(p.instance, prefix+"finalizer"); err != nil {
		return 0, err
	}
	if err = p.report(validation, validate(o.API, p.instance), nil); err != nil {
		return 0, err
	}
	objects, err := render(o.Site, p.instance, o.API.Get)
	if err = p.report(rendering, err, nil); err != nil {
		return 0, err
	}
	if err = p.send(dryRunning, "validated", objects, p.dryRun); err != nil {
		return 0, err
	}
	if err = p.send(applying, "rendered", objects, p.apply); err != nil {
		return 0, err
	}
	if p.instance, err = o.API.Save(p.instance, p.instance.WithAnnotations(map[string]string{prefix + "last-observed-spec": string(p.instance.Spec.JSON())})); err != nil {
		return 0, err
	}
	return 0, p.edit(func(s *api.InstanceStatus) { s.ObservedGeneration = p.instance.Generation })
}

func (p *pass) edit(change func(*api.InstanceStatus)) (err error) {
	p.instance, err = p.API.SetStatus(p.instance, kube.Edit(p.instance.Status, change))
	return err
}

// step is a step of a pass: its condition, and that condition's words.
type step struct{ condition, succeeded, failed string }

var (
	validation = step{"ClusterInstanceValidated", "Validation succeeded", "Validation failed: "}
	rendering  = step{"RenderedTemplates", "Rendered templates successfully", "Failed to render templates, err= "}
	dryRunning = step{"RenderedTemplatesValidated", "Rendered templates validation succeeded", "Rendered manifests failed dry-run validation, err: "}
	applying   = step{"RenderedTemplatesApplied", "Applied site config manifests", "Failed to apply site config manifests, err: "}
)

// report writes a step's condition, and returns the step's failure or that of the write.
func (p *pass) report(taken step, failure error, manifests []api.RenderedManifest) error {
	return cmp.Or(p.edit(func(s *api.InstanceStatus) {
		if manifests != nil {
			s.Manifests = manifests
		}
		if failure != nil {
			s.Conditions = s.Conditions.Set(p.Now(), taken.condition, api.False, api.Failed, taken.failed+failure.Error())
		} else {
			s.Conditions = s.Conditions.Set(p.Now(), taken.condition, api.True, api.Completed, taken.succeeded)
		}
	}), failure)
}

// send does one thing to every object; one that fails does not hold back the others.
func (p *pass) send(taken step, done string, objects []manifest, do func(manifest) error) (failure error) {
	manifests := make([]api.RenderedManifest, len(objects))
	for i, o := range objects {
		manifests[i] = api.RenderedManifest{APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name, SyncWave: wave(o.Object), Status: done, AppliedAt: p.Now()}
		if err := do(o); err != nil {
			manifests[i].Status, manifests[i].Message, failure = "failed", err.Error(), cmp.Or(failure, err)
		}
	}
	return p.report(taken, failure, manifests)
}

func (p *pass) find(apiVersion, kindName string, key kube.Key) *kube.Object {
	if kind := p.API.Lookup(apiVersion, kindName); kind != nil {
		return p.API.Get(kind, key)
	}
	return nil
}

func (p *pass) dryRun(m manifest) error {
	if m.pruned || p.find(m.APIVersion, m.Kind, m.Key()) != nil {
		return nil
	}
	return reconcile.Err(p.API.Do(kube.Request{Verb: kube.Create, Object: m.Object, DryRun: true}))
}

func (p *pass) apply(m manifest) error {
	if m.pruned {
		return p.API.Delete(p.find(m.APIVersion, m.Kind, m.Key()))
	}
	return reconcile.Err(p.API.Apply(m.Object))
}

// delete removes the highest wave that still has objects, and looks again a minute later.
func (p *pass) delete() (time.Duration, error) {
	var doomed []*kube.Object
	for _, m := range slices.Backward(kube.As[api.InstanceStatus](p.instance.Status).Manifests) {
		o := p.find(m.APIVersion, m.Kind, kube.Key{Namespace: m.Namespace, Name: m.Name})
		if o != nil && o.Labels[ownedBy] == ownerLabel(p.instance) && (doomed == nil || wave(doomed[0]) == m.SyncWave) {
			doomed = append(doomed, o)
		}
	}
	if doomed == nil {
		return 0, p.API.RemoveFinalizer(p.instance, prefix+"finalizer")
	}
	if p.Wait(p.instance.Key(), "delete "+doomed[0].Kind, 30*time.Minute) == 0 {
		return 0, reconcile.Err(p.API.Update(p.instance.WithAnnotations(map[string]string{prefix + "paused": "deletion timed out"})))
	}
	return time.Minute, p.API.Delete(doomed...)
}

func (o operator) followDeployment(key kube.Key) error {
	p := &pass{o, o.API.Get(api.ClusterInstance, key)}
	if !p.instance.Live() {
		return nil
	}
	name := clusterinstance.Of(p.instance).ClusterName
	deployment := o.API.Get(api.ClusterDeployment, kube.Key{Namespace: name, Name: name})
	if deployment == nil {
		return nil
	}
	theirs := kube.As[api.DeploymentStatus](deployment.Status).Conditions
	status, reason := api.Unknown, api.Unknown
	switch stopped := theirs.Get("ClusterInstall" + api.Stopped).Status; {
	case kube.As[api.DeploymentSpec](deployment.Spec).Installed:
		status, reason = api.True, api.Completed
	case stopped == api.True && theirs.IsTrue("ClusterInstall"+api.Failed):
		status, reason = api.False, api.Failed
	case stopped == api.False:
		status, reason = api.False, clusterinstance.InProgress
	}
	return p.edit(func(s *api.InstanceStatus) {
		s.DeploymentRef, s.Conditions = api.Ref{Name: name}, s.Conditions.Set(o.Now(), clusterinstance.Provisioned, status, reason, "Provisioning: "+reason)
		for _, conditionType := range api.InstallConditions {
			c := theirs.Get("ClusterInstall" + conditionType)
			s.DeploymentConditions = s.DeploymentConditions.Set(o.Now(), "ClusterInstall"+conditionType, cmp.Or(c.Status, api.Unknown), cmp.Or(c.Reason, api.Unknown), c.Message)
		}
	})
}
