package olm

import (
	"fmt"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

func (m *manager) runPlan(key kube.Key) (left time.Duration, err error) {
	installPlan := m.API.Get(api.InstallPlan, key)
	if phase := api.PhaseOf(installPlan); !installPlan.Live() || phase != api.RequiresApproval && phase != api.Installing {
		return 0, nil
	}
	if !kube.As[api.InstallPlanSpec](installPlan.Spec).Approved && api.PhaseOf(installPlan) == api.RequiresApproval {
		return 0, nil
	}
	status := *kube.As[api.InstallPlanStatus](installPlan.Status)
	status.Phase = api.Installing
	blocked := ""
	switch groups := len(m.API.List(api.OperatorGroup, key.Namespace)); {
	case groups == 0:
		blocked = "no operator group found that is managing this namespace"
	case groups > 1:
		blocked = fmt.Sprintf("more than one operator group(s) are managing this namespace count=%d", groups)
	case m.World.Has(plan.InstallPlanStuck, m.Cluster):
	default:
		left = m.Wait(key, "install", m.Takes(timing.InstallPlan, "install", key.Name))
		if left == 0 {
			status.Phase = api.PlanComplete
		}
	}
	switch {
	case blocked != "":
		status.Conditions = status.Conditions.Set(m.Now(), "Installed", api.False, "InstallCheckFailed", blocked)
	case status.Phase == api.Installing:
		status.Conditions = nil
	default:
		status.Conditions = status.Conditions.Set(m.Now(), "Installed", api.True, "", "")
		for _, lookup := range status.BundleLookups {
			if err = m.install(key.Namespace, lookup); err != nil {
				return 0, err
			}
		}
	}
	return left, reconcile.Err(m.API.SetStatus(installPlan, kube.Of(status)))
}

func (m *manager) install(namespace string, lookup api.BundleLookup) error {
	bundle, from := m.unpack(lookup)
	if bundle == nil {
		return nil
	}
	for _, crd := range bundle.CRDs {
		if err := m.installCRD(m.labelledCRD(crd, bundle.Package, namespace), lookup.Replaces != "" && bundle.Image != api.AssumedBundle); err != nil {
			return err
		}
	}
	csv := api.CSV.New(namespace, bundle.Name).WithSpec(m.csvSpec(bundle, lookup.Replaces))
	csv.Labels = m.componentLabels(bundle.Package, namespace)
	csv.Annotations = map[string]string{api.PackageAnnotation: bundle.Package, api.OriginAnnotation: from.String()}
	if bundle.Image == api.AssumedBundle {
		csv.Annotations[api.AssumedAnnotation] = "true"
	}
	return m.API.Ensure(csv)
}

// installCRD labels one that exists, and replaces its schema only where a catalog has a newer one.
func (m *manager) installCRD(crd *kube.Object, isNewer bool) error {
	found := m.API.Get(api.CRD, crd.Key())
	if found == nil {
		return m.API.Ensure(crd)
	}
	next := found.WithLabels(crd.Labels)
	if isNewer {
		next.Spec = upgraded(found, crd)
	}
	return reconcile.Err(m.API.Save(found, next))
}

// upgraded returns the newer CRD's spec, unless a server would refuse it for dropping the version that objects are stored in.
func upgraded(old, newer *kube.Object) *kube.Part {
	stored := api.Defined(old)
	if stored != nil && kube.NewKinds([]*kube.Kind{api.Defined(newer)}).Lookup(stored.APIVersion, stored.Name) == nil {
		return old.Spec
	}
	return newer.Spec
}
