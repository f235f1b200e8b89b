package assisted

import (
	"cmp"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

const finalizer = "agentclusterinstall.agent-install.openshift.io/ai-deprovision"

// The values of status.debugInfo.state.
const (
	insufficient = "insufficient"
	ready        = "ready"
	preparing    = "preparing-for-installation"
	installing   = "installing"
	finalizing   = "finalizing"
	installed    = "installed"
	addingHosts  = "adding-hosts"
	failed       = "error"
)

func (s service) install(key kube.Key) (after time.Duration, err error) {
	o := s.API.Get(api.AgentClusterInstall, key)
	if o == nil {
		return 0, nil
	} else if o.Deleting() {
		return 0, s.API.RemoveFinalizer(o, finalizer)
	}
	if o, err = s.API.AddFinalizer(o, finalizer); err != nil {
		return 0, err
	}
	spec, status := kube.As[api.InstallSpec](o.Spec), *kube.As[api.InstallStatus](o.Status)
	agents := slices.DeleteFunc(s.API.Find(agentsByCluster, key.Namespace), func(a *kube.Object) bool { return !kube.As[api.AgentSpec](a.Spec).Approved })
	state, after := s.advance(key.Namespace, spec, &status, len(agents))
	if state == preparing && spec.ClusterMetadata == nil {
		metadata, secrets := api.NewClusterMetadata(kube.Key{Namespace: key.Namespace, Name: spec.ClusterDeploymentRef.Name}, s.Draws.For("id", key.Namespace).UUID())
		if err = s.API.Ensure(secrets...); err != nil {
			return 0, err
		}
		if o, err = s.API.Update(o.WithSpec(kube.Edit(o.Spec, func(s *api.InstallSpec) { s.ClusterMetadata = metadata }))); err != nil {
			return 0, err
		}
	}
	status.DebugInfo.State, status.Conditions = state, s.conditions(status.Conditions, state, spec.HoldInstallation)
	progress := status.Conditions.Get(api.Completed)
	for _, agent := range agents {
		conditions := api.ConditionsOf(agent).Set(s.Now(), "Connected", api.True, "AgentIsConnected", "The agent is connected").
			Set(s.Now(), "Installed", progress.Status, progress.Reason, progress.Message)
		if _, err = api.SetConditions(s.API, agent, conditions); err != nil {
			return 0, err
		}
	}
	return after, reconcile.Err(s.API.SetStatus(o, kube.Of(status)))
}

// advance returns the state to show now, and how soon the next is due. The drawn time runs from the
// install object's first status, unless the hosts were so late that less than all but five minutes of it is left.
func (s service) advance(cluster string, spec *api.InstallSpec, status *api.InstallStatus, agents int) (string, time.Duration) {
	const atOnce, booting = time.Millisecond, 5 * time.Minute
	takes := s.Takes(timing.Install, cluster)
	began := status.Conditions.Get(api.RequirementsMet).LastTransitionTime
	end := max(status.Conditions.Get("SpecSynced").LastTransitionTime.Add(takes), began.Add(takes-booting))
	at := func(share time.Duration, next string) (string, time.Duration) {
		if left := s.Left(began.Add(end.Sub(began) / 100 * share)); left > 0 {
			return status.DebugInfo.State, left
		}
		return next, atOnce
	}
	switch state := status.DebugInfo.State; state {
	case "", insufficient:
		if agents < cmp.Or(spec.Requirements.ControlPlaneAgents, 1)+spec.Requirements.WorkerAgents {
			return insufficient, 0
		}
		return ready, atOnce
	case ready:
		if spec.HoldInstallation {
			return ready, 0
		}
		return preparing, atOnce
	case preparing:
		return at(3, installing)
	case installing:
		return at(75, finalizing)
	case finalizing:
		switch left := s.Left(end); {
		case left > 0:
			return state, left
		case s.World.Has(plan.InstallFailed, cluster):
			return failed, 0
		case s.World.Has(plan.InstallHung, cluster):
			return state, time.Minute
		}
		return installed, atOnce
	case installed:
		return addingHosts, 0
	default:
		return state, 0
	}
}

func (s service) conditions(cs api.Conditions, state string, hold bool) api.Conditions {
	requirements, completed, message := "ClusterAlreadyInstalling", "InstallationInProgress", "The installation is in progress"
	failure, stop, validation := "InstallationNotFailed", "InstallationNotStopped", "ValidationsPassing"
	switch state {
	case insufficient:
		requirements, completed, message, validation = "ClusterNotReady", "InstallationNotStarted", "The installation has not yet started", "ValidationsFailing"
	case ready:
		requirements, completed, message = "ClusterIsReady", "InstallationNotStarted", "The installation has not yet started"
		if hold {
			completed, message = "InstallationOnHold", "The installation is on hold"
		}
	case installed, addingHosts:
		completed, stop, message = "InstallationCompleted", "InstallationCompleted", "The installation has completed"
	case failed:
		completed, failure, stop, message = "InstallationFailed", "InstallationFailed", "InstallationFailed", "The installation has failed"
	}
	if state == installed || state == failed {
		requirements = "ClusterInstallationStopped"
	}
	now, done := s.Now(), state == installed || state == addingHosts
	return cs.Set(now, "SpecSynced", api.True, "SyncOK", "SyncOK").
		Set(now, "Validated", api.StatusOf(state != insufficient), validation, validation).
		Set(now, api.RequirementsMet, api.StatusOf(state != insufficient), requirements, requirements).
		Set(now, api.Completed, api.StatusOf(done), completed, message).
		Set(now, api.Failed, api.StatusOf(state == failed), failure, message).
		Set(now, api.Stopped, api.StatusOf(done || state == failed), stop, message)
}
