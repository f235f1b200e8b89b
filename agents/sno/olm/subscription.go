package olm

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const unhealthy = "CatalogSourcesUnhealthy"

func (m *manager) subscribe(key kube.Key) (left time.Duration, err error) {
	subscription := m.API.Get(api.Subscription, key)
	if !subscription.Live() {
		return 0, nil
	}
	spec, status := kube.As[api.SubscriptionSpec](subscription.Spec), *kube.As[api.SubscriptionStatus](subscription.Status)
	source := kube.Key{Namespace: spec.SourceNamespace, Name: spec.Source}
	switch catalog := m.API.Get(api.CatalogSource, source); {
	case catalog == nil:
		status.Conditions = status.Conditions.Set(m.Now(), unhealthy, api.True, "UnhealthyCatalogSourceFound", fmt.Sprintf("targeted catalogsource %s missing", source))
	case api.CatalogState(catalog) != api.CatalogReady:
		status.Conditions = status.Conditions.Set(m.Now(), unhealthy, api.True, "UnhealthyCatalogSourceFound", fmt.Sprintf("targeted catalogsource %s unhealthy", source))
	default:
		status.Conditions = status.Conditions.Set(m.Now(), unhealthy, api.False, "AllCatalogSourcesHealthy", "all available catalogsources are healthy")
		if left, err = m.resolve(subscription, &status); err != nil {
			return 0, err
		}
	}
	plan := m.API.Get(api.InstallPlan, kube.Key{Namespace: key.Namespace, Name: status.InstallPlanRef.Name})
	csv := m.API.Get(api.CSV, kube.Key{Namespace: key.Namespace, Name: status.CurrentCSV})
	m.follow(&status, plan, csv)
	if subscription, err = m.API.SetStatus(subscription, kube.Of(status)); err != nil {
		return 0, err
	}
	return left, m.describe(subscription, plan, csv)
}

func csvName(spec *api.SubscriptionSpec) string {
	return cmp.Or(spec.StartingCSV, spec.Package+".v1.0.0")
}

// resolve makes the subscription's InstallPlan, unless it has one or its operator.
func (m *manager) resolve(subscription *kube.Object, status *api.SubscriptionStatus) (time.Duration, error) {
	spec, key := kube.As[api.SubscriptionSpec](subscription.Spec), subscription.Key()
	csv := csvName(spec)
	plan := api.InstallPlan.New(key.Namespace, "install-"+m.Draws.For("plan", key.Namespace, csv).Suffix()).OwnedBy(subscription)
	if m.API.Get(api.InstallPlan, plan.Key()) == nil {
		if status.InstalledCSV != "" {
			return 0, nil
		}
		if left := m.Wait(key, "resolve", m.Takes(timing.InstallPlan, "resolve", key.Name)); left > 0 {
			return left, nil
		}
		approval := cmp.Or(spec.Approval, "Automatic")
		plan.Spec = kube.Of(api.InstallPlanSpec{Approval: approval, Approved: !strings.EqualFold(approval, "Manual"), CSVNames: []string{csv}})
		if err := m.API.Ensure(plan); err != nil {
			return 0, err
		}
	}
	status.CurrentCSV, status.InstallPlan = csv, api.Ref{APIVersion: plan.APIVersion, Kind: plan.Kind, Name: plan.Name}
	status.InstallPlanRef = api.Ref{APIVersion: plan.APIVersion, Kind: plan.Kind, Namespace: plan.Namespace, Name: plan.Name}
	return 0, nil
}

func (m *manager) follow(status *api.SubscriptionStatus, plan, csv *kube.Object) {
	const pending = "InstallPlanPending"
	switch {
	case csv != nil:
		status.State, status.InstalledCSV = "AtLatestKnown", csv.Name
		status.Conditions = status.Conditions.Without(pending)
	case plan != nil:
		status.State = "UpgradePending"
		if phase := api.PhaseOf(plan); phase != "" {
			status.Conditions = status.Conditions.Set(m.Now(), pending, api.True, phase, kube.As[api.PhaseStatus](plan.Status).Conditions.Get("Installed").Message)
		}
	}
}

// describe keeps the cluster-scoped Operator, which DU policies read the install's progress from.
func (m *manager) describe(subscription, plan, csv *kube.Object) error {
	operator := api.Operator.New("", kube.As[api.SubscriptionSpec](subscription.Spec).Package+"."+subscription.Namespace)
	if err := m.API.Ensure(operator); err != nil {
		return err
	}
	var status api.OperatorStatus
	add := func(o *kube.Object, conditions api.Conditions) {
		status.Components.Refs = append(status.Components.Refs, api.Component{APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name, Conditions: conditions})
	}
	add(subscription, kube.As[api.SubscriptionStatus](subscription.Status).Conditions)
	if plan != nil {
		add(plan, kube.As[api.PhaseStatus](plan.Status).Conditions)
	}
	if phase := api.PhaseOf(csv); phase != "" {
		add(csv, api.Conditions{{Type: phase, Status: api.True, Reason: kube.As[api.PhaseStatus](csv.Status).Reason}})
	}
	if operator = m.API.Get(api.Operator, operator.Key()); operator == nil {
		return nil
	}
	return reconcile.Err(m.API.SetStatus(operator, kube.Of(status)))
}
