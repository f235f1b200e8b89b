// Package olm models the Operator Lifecycle Manager: catalogs, subscriptions, install plans and
// the operators that they install.
package olm

import (
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

// Name is the agent's name.
const Name = "olm"

type manager struct {
	*reconcile.Env
	operators *operators.Set
	*parts
}

// New returns the agent, which runs on each SNO. set says what catalogs offer, and what each package brings.
func New(set *operators.Set) reconcile.Agent {
	shared := &parts{}
	return reconcile.Agent{Name: Name, Start: func(env *reconcile.Env) []reconcile.Controller {
		m := &manager{env, set, shared}
		everything := func(*kube.Object) kube.Key { return kube.Key{Name: "all"} }
		return []reconcile.Controller{
			{Reconcile: m.connect, Watches: []reconcile.Watch{reconcile.Self(api.CatalogSource)}},
			{Reconcile: reconcile.Once(m.publish), Watches: []reconcile.Watch{
				reconcile.Mapped(api.CatalogSource, everything), reconcile.Mapped(api.OperatorPolicy, everything).Where(reconcile.NotStatus),
			}},
			{Reconcile: m.subscribe, Watches: []reconcile.Watch{
				reconcile.Mapped(api.Subscription, reconcile.NamespaceAsName).Where(redirected),
				{Kind: api.CatalogSource, Keys: m.subscribedNamespaces},
				reconcile.Watch{Kind: api.OperatorPolicy, Keys: m.subscribedNamespaces}.Where(reconcile.NotStatus),
				reconcile.Mapped(api.OperatorGroup, reconcile.NamespaceAsName),
				reconcile.Mapped(api.InstallPlan, reconcile.NamespaceAsName),
				reconcile.Mapped(api.CSV, reconcile.NamespaceAsName),
			}},
			{Reconcile: m.runPlan, Watches: []reconcile.Watch{
				reconcile.Self(api.InstallPlan), {Kind: api.OperatorGroup, Keys: m.beside(api.InstallPlan)},
			}},
			{Reconcile: m.deploy, Watches: []reconcile.Watch{
				reconcile.Self(api.CSV).Where(reconcile.NotStatus),
				reconcile.Mapped(api.CSV, replaced),
				reconcile.Mapped(api.Deployment, owningCSV).Where(reconcile.Deleted),
				{Kind: api.OperatorGroup, Keys: m.beside(api.CSV)},
				{Kind: api.OperatorGroup, Keys: m.failedCSVs},
				{Kind: api.Namespace, Keys: m.failedCSVs},
				reconcile.Watch{Kind: api.CSV, Keys: m.failedCSVs}.Where(reconcile.Deleted),
			}},
		}
	}}
}

// redirected also passes a change of currentCSV, by which an OperatorPolicy has a Subscription adopt a CSV.
func redirected(c kube.Change) bool {
	return reconcile.NotStatus(c) || kube.As[api.SubscriptionStatus](c.Old.Status).CurrentCSV != kube.As[api.SubscriptionStatus](c.New.Status).CurrentCSV
}

func (m *manager) subscribedNamespaces(_ kube.Change, add func(kube.Key)) {
	for _, subscription := range m.API.List(api.Subscription, "") {
		add(reconcile.NamespaceAsName(subscription))
	}
}

// beside queues the objects of a kind in the namespace of the change.
func (m *manager) beside(kind *kube.Kind) func(kube.Change, func(kube.Key)) {
	return func(c kube.Change, add func(kube.Key)) {
		for _, o := range m.API.List(kind, c.Latest().Namespace) {
			add(o.Key())
		}
	}
}

func (m *manager) failedCSVs(_ kube.Change, add func(kube.Key)) {
	for _, csv := range m.API.List(api.CSV, "") {
		if api.PhaseOf(csv) == failed {
			add(csv.Key())
		}
	}
}

// replaced returns the key of the CSV that one replaces.
func replaced(csv *kube.Object) kube.Key {
	return kube.Key{Namespace: csv.Namespace, Name: kube.As[api.CSVSpec](csv.Spec).Replaces}
}

func owningCSV(deployment *kube.Object) kube.Key {
	owner, owned := api.OwnerRef(deployment)
	if !owned || owner.Kind != api.CSV.Name {
		return kube.Key{}
	}
	return kube.Key{Namespace: deployment.Namespace, Name: owner.Name}
}
