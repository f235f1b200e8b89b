package olm

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

const failed = "Failed"

// phase is a step in the life of a ClusterServiceVersion.
type phase struct{ name, reason, message string }

var (
	pending   = phase{"Pending", "RequirementsUnknown", "requirements not yet checked"}
	ready     = phase{"InstallReady", "AllRequirementsMet", "all requirements found, attempting install"}
	deploying = phase{api.Installing, "InstallSucceeded", "waiting for install components to report healthy"}
	succeeded = phase{api.Succeeded, "InstallSucceeded", "install strategy completed with no errors"}
	deleting  = phase{"Deleting", "Replaced", "has been replaced by a newer ClusterServiceVersion that has successfully installed."}
)

func (m *manager) enter(csv *kube.Object, phases ...phase) (_ *kube.Object, err error) {
	for _, p := range phases {
		now := kube.As[api.PhaseStatus](csv.Status)
		if (phase{now.Phase, now.Reason, now.Message}) == p {
			continue
		}
		if csv, err = m.API.SetStatus(csv, kube.Of(api.PhaseStatus{Phase: p.name, Reason: p.reason, Message: p.message, Since: m.Now()})); err != nil {
			return nil, err
		}
	}
	return csv, nil
}

func (m *manager) deploy(key kube.Key) (_ time.Duration, err error) {
	csv := m.API.Get(api.CSV, key)
	if !csv.Live() || csv.Labels[api.CopiedFrom] != "" {
		return 0, nil
	}
	if successor := m.successor(csv); successor != nil {
		return 0, m.retire(csv, successor)
	}
	if failure := m.misfit(csv); failure != nil {
		return 0, reconcile.Err(m.enter(csv, *failure))
	}
	switch api.PhaseOf(csv) {
	case api.Succeeded:
		if csv.Annotations[api.PackageAnnotation] == "" { // the cluster began with it, and perhaps without its Deployments
			return 0, nil
		}
		return 0, m.run(csv)
	case api.Installing:
	default:
		if csv, err = m.enter(csv, pending, ready, deploying); err != nil {
			return 0, err
		}
	}
	if left := m.Wait(key, "deploy", m.Takes(timing.OperatorDeploy, key.Name)); left > 0 {
		return left, nil
	}
	if err = m.run(csv); err != nil {
		return 0, err
	}
	return 0, reconcile.Err(m.enter(csv, succeeded))
}

func (m *manager) successor(csv *kube.Object) *kube.Object {
	for _, other := range m.API.List(api.CSV, csv.Namespace) {
		if other.Name != csv.Name && replaced(other) == csv.Key() {
			return other
		}
	}
	return nil
}

// retire deletes a CSV once its successor runs. If that never happens, both remain.
func (m *manager) retire(csv, successor *kube.Object) (err error) {
	if api.PhaseOf(successor) != api.Succeeded {
		return reconcile.Err(m.enter(csv, phase{"Replacing", "BeingReplaced", "being replaced by csv: " + successor.Name}))
	}
	if csv, err = m.enter(csv, deleting); err != nil {
		return err
	}
	return m.API.Delete(csv)
}

// run makes the CSV's Deployments available, and takes over those of the CSV that it replaces.
func (m *manager) run(csv *kube.Object) (err error) {
	for _, wanted := range kube.As[api.CSVSpec](csv.Spec).Install.Spec.Deployments {
		key := kube.Key{Namespace: csv.Namespace, Name: wanted.Name}
		deployment := m.API.Get(api.Deployment, key)
		if deployment == nil {
			deployment, err = m.API.Create(api.Deployment.New(key.Namespace, key.Name).WithSpec(wanted.Spec).WithLabels(csv.Labels).OwnedBy(csv))
		} else if owningCSV(deployment) != csv.Key() {
			deployment, err = m.API.Update(deployment.OwnedBy(csv))
		}
		if err == nil && kube.At(deployment.Status.Tree(), "availableReplicas") == nil {
			_, err = m.API.SetStatus(deployment, deploymentAvailable)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
