package olm

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

func (m *manager) runPlan(key kube.Key) (left time.Duration, err error) {
	installPlan := m.API.Get(api.InstallPlan, key)
	if !installPlan.Live() || api.PhaseOf(installPlan) == "Complete" {
		return 0, nil
	}
	status := api.PhaseStatus{Phase: "Installing"}
	blocked := func(message string) {
		status.Conditions = kube.As[api.PhaseStatus](installPlan.Status).Conditions.Set(m.Now(), "Installed", api.False, "InstallCheckFailed", message)
	}
	switch groups := len(m.API.List(api.OperatorGroup, key.Namespace)); {
	case !kube.As[api.InstallPlanSpec](installPlan.Spec).Approved:
		status.Phase = "RequiresApproval"
	case groups == 0:
		blocked("no operator group found that is managing this namespace")
	case groups > 1:
		blocked("more than one operator group(s) are managing this namespace")
	case m.World.Has(plan.InstallPlanStuck, m.Cluster):
	default:
		if left = m.Wait(key, "install", m.Takes(timing.InstallPlan, "install", key.Name)); left == 0 {
			if err := m.install(installPlan); err != nil {
				return 0, err
			}
			status = api.PhaseStatus{Phase: "Complete", Conditions: api.Conditions{}.Set(m.Now(), "Installed", api.True, "", "")}
		}
	}
	return left, reconcile.Err(m.API.SetStatus(installPlan, kube.Of(status)))
}

// install finds the plan's packages through their Subscriptions: an approval may replace all of its metadata.
func (m *manager) install(installPlan *kube.Object) error {
	for _, subscription := range m.API.List(api.Subscription, installPlan.Namespace) {
		spec := kube.As[api.SubscriptionSpec](subscription.Spec)
		csv := api.CSV.New(installPlan.Namespace, csvName(spec))
		if !slices.Contains(kube.As[api.InstallPlanSpec](installPlan.Spec).CSVNames, csv.Name) {
			continue
		}
		crds, known := m.operators.CRDs(spec.Package, spec.Channel)
		if !known {
			m.World.Log(reconcile.Note{Cluster: m.Cluster, Topic: reconcile.UnknownOffer, Object: spec.Package})
		}
		csv.Annotations = map[string]string{api.PackageAnnotation: spec.Package}
		if err := m.API.Ensure(append(slices.Clip(crds), csv)...); err != nil {
			return err
		}
	}
	return nil
}

func (m *manager) deploy(key kube.Key) (time.Duration, error) {
	csv := m.API.Get(api.CSV, key)
	if !csv.Live() || api.PhaseOf(csv) == api.Succeeded {
		return 0, nil
	}
	for _, step := range [...]struct{ from, to, reason string }{
		{"", "Pending", "RequirementsUnknown"}, {"Pending", "InstallReady", "AllRequirementsMet"}, {"InstallReady", "Installing", "InstallWaiting"},
	} {
		if api.PhaseOf(csv) == step.from {
			var err error
			if csv, err = m.API.SetStatus(csv, kube.Of(api.PhaseStatus{Phase: step.to, Reason: step.reason})); err != nil {
				return 0, err
			}
		}
	}
	if left := m.Wait(key, "deploy", m.Takes(timing.OperatorDeploy, key.Name)); left > 0 {
		return left, nil
	}
	return 0, reconcile.Err(m.API.SetStatus(csv, kube.Of(api.PhaseStatus{Phase: api.Succeeded, Reason: "InstallSucceeded"})))
}
