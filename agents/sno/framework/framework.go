// Package framework models the governance policy framework addon. Spec sync copies replicas down
// from the hub, template sync makes their templates, and status sync carries what the templates
// report through Events back up.
package framework

import (
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on each SNO, once the klusterlet has made the cluster's namespace there.
var Agent = reconcile.Agent{Name: "policy-framework", Start: start}

type addon struct {
	*reconcile.Env
	// templateKinds are the kinds that template sync has made, to look for those that a policy dropped.
	templateKinds []*kube.Kind
	// hasDependencies spares the many clusters without any a search on every change.
	hasDependencies bool
}

func start(env *reconcile.Env) []reconcile.Controller {
	a := &addon{Env: env, templateKinds: api.KindsOfTemplates()}
	deployed := reconcile.Watch{Kind: api.Namespace, Keys: func(c kube.Change, add func(kube.Key)) {
		if c.Old == nil && c.New.Name == env.Cluster {
			for _, replica := range env.Hub.List(api.Policy, env.Cluster) {
				add(replica.Key())
			}
		}
	}}
	return []reconcile.Controller{
		{Hop: timing.SpecSync, Reconcile: reconcile.Once(a.syncSpec), Watches: []reconcile.Watch{
			reconcile.Self(api.Policy).Hub().Where(reconcile.NotStatus), reconcile.Self(api.Policy).Where(reconcile.NotStatus), deployed,
			{Kind: api.Secret, OnHub: true, Keys: a.usersOfKey},
		}},
		{Hop: timing.TemplateSync, Reconcile: reconcile.Once(a.syncTemplates), Watches: []reconcile.Watch{{Keys: a.templatesConcerned}}},
		{Hop: timing.StatusSync, Reconcile: reconcile.Once(a.syncStatus), Watches: []reconcile.Watch{
			reconcile.Self(api.Policy).Hub(), reconcile.Self(api.Policy).Where(reconcile.NotStatus),
			reconcile.Mapped(api.Event, subjectOf).Where(func(c kube.Change) bool { return c.New != nil }),
		}},
	}
}

func (a *addon) syncSpec(key kube.Key) error {
	if key.Namespace != a.Cluster || !a.API.Get(api.Namespace, kube.Key{Name: a.Cluster}).Live() {
		return nil
	}
	replica, local := a.Hub.Get(api.Policy, key), a.API.Get(api.Policy, key)
	if replica == nil {
		return a.API.Delete(local)
	}
	if err := a.syncEncryptionKey(replica); err != nil {
		return err
	}
	if local == nil {
		local = api.Policy.New(key.Namespace, key.Name)
		local.Labels, local.Annotations, local.Spec = replica.Labels, replica.Annotations, replica.Spec
		return reconcile.Err(a.API.Create(local))
	}
	next := local.WithSpec(replica.Spec)
	next.Annotations = replica.Annotations
	return reconcile.Err(a.API.Save(local, next))
}

// usersOfKey queues the replicas that hold encrypted values, when their key changes on the hub.
func (a *addon) usersOfKey(c kube.Change, add func(kube.Key)) {
	if c.Latest().Name != api.EncryptionKeySecret {
		return
	}
	for _, replica := range a.Hub.List(api.Policy, a.Cluster) {
		if replica.Annotations[api.EncryptionIV] != "" {
			add(replica.Key())
		}
	}
}

func (a *addon) syncEncryptionKey(replica *kube.Object) error {
	if replica.Annotations[api.EncryptionIV] == "" {
		return nil
	}
	secret := api.Secret.New(a.Cluster, api.EncryptionKeySecret)
	onHub, err := a.Hub.Do(kube.Request{Verb: kube.Get, Object: secret})
	if apierrors.IsNotFound(err) {
		return a.API.Delete(a.API.Get(api.Secret, secret.Key()))
	}
	if err != nil {
		return err
	}
	secret.Rest = onHub.Rest
	return reconcile.Err(a.API.Apply(secret))
}
