// Package olm models the Operator Lifecycle Manager: catalogs, subscriptions, install plans and
// the operators that they install.
package olm

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// Name is the agent's name.
const Name = "olm"

type manager struct {
	*reconcile.Env
	operators *operators.Set
}

// New returns the agent, which runs on each SNO. set says what each package brings.
func New(set *operators.Set) reconcile.Agent {
	return reconcile.Agent{Name: Name, Start: func(env *reconcile.Env) []reconcile.Controller {
		m := &manager{env, set}
		return []reconcile.Controller{
			{Reconcile: m.connect, Watches: []reconcile.Watch{
				reconcile.Self(api.CatalogSource), {Kind: api.OperatorHub, Keys: m.all(api.CatalogSource, false)},
			}},
			{Reconcile: m.subscribe, Watches: []reconcile.Watch{
				reconcile.Self(api.Subscription).Where(reconcile.NotStatus),
				{Kind: api.CatalogSource, Keys: m.all(api.Subscription, false)},
				{Kind: api.OperatorGroup, Keys: m.all(api.Subscription, true)},
				{Kind: api.InstallPlan, Keys: m.all(api.Subscription, true)},
				{Kind: api.CSV, Keys: m.all(api.Subscription, true)},
			}},
			{Reconcile: m.runPlan, Watches: []reconcile.Watch{
				reconcile.Self(api.InstallPlan).Where(reconcile.NotStatus), {Kind: api.OperatorGroup, Keys: m.all(api.InstallPlan, true)},
			}},
			{Reconcile: m.deploy, Watches: []reconcile.Watch{reconcile.Self(api.CSV).Where(reconcile.NotStatus)}},
		}
	}}
}

// all queues every object of a kind, or those in the namespace of the change.
func (m *manager) all(kind *kube.Kind, sameNamespace bool) func(kube.Change, func(kube.Key)) {
	return func(c kube.Change, add func(kube.Key)) {
		namespace := ""
		if sameNamespace {
			namespace = c.Latest().Namespace
		}
		for _, o := range m.API.List(kind, namespace) {
			add(o.Key())
		}
	}
}

func (m *manager) connect(key kube.Key) (time.Duration, error) {
	catalog := m.API.Get(api.CatalogSource, key)
	if !catalog.Live() {
		return 0, nil
	}
	if hub := m.API.Get(api.OperatorHub, kube.Key{Name: "cluster"}); hub != nil && kube.As[api.OperatorHubSpec](hub.Spec).DisableAllDefaultSources &&
		catalog.Annotations["operatorframework.io/managed-by"] == "marketplace-operator" {
		return 0, m.API.Delete(catalog)
	}
	state, left := api.CatalogReady, time.Duration(0)
	if m.World.Has(plan.CatalogDead, m.Cluster) {
		state = "TRANSIENT_FAILURE"
	} else if api.CatalogState(catalog) != api.CatalogReady {
		if left = m.Wait(key, "connect", m.Takes(timing.Catalog, key.Name)); left > 0 {
			state = "CONNECTING"
		}
	}
	return left, reconcile.Err(m.API.SetStatus(catalog, kube.Edit(catalog.Status, func(s *api.CatalogStatus) { s.ConnectionState.LastObservedState = state })))
}
