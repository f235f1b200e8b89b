// Package hive models Hive: ClusterDeployments and their hibernation, pools and claims.
package hive

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Deployments follows each ClusterDeployment's install object, or installs a pool's cluster itself.
var Deployments = reconcile.Agent{Name: "hive", Start: func(env *reconcile.Env) []reconcile.Controller {
	owner := func(o *kube.Object) kube.Key {
		return kube.Key{Namespace: o.Namespace, Name: kube.As[api.InstallSpec](o.Spec).ClusterDeploymentRef.Name}
	}
	return []reconcile.Controller{{Workers: workers, Cost: cost, Reconcile: deployer{env}.reconcile, Watches: []reconcile.Watch{
		reconcile.Self(api.ClusterDeployment).Where(reconcile.NotStatus),
		reconcile.Mapped(api.AgentClusterInstall, owner), reconcile.Mapped(api.ImageClusterInstall, owner),
	}}}
}}

const (
	workers, cost = 5, 20 * time.Millisecond
	deprovision   = "hive.openshift.io/deprovision"
	provisioned   = "Provisioned"
	running       = "Running"
	hibernating   = "Hibernating"
)

type deployer struct{ *reconcile.Env }

func specOf(deployment *kube.Object) *api.DeploymentSpec {
	return kube.As[api.DeploymentSpec](deployment.Spec)
}

func statusOf(deployment *kube.Object) *api.DeploymentStatus {
	return kube.As[api.DeploymentStatus](deployment.Status)
}

func (d deployer) reconcile(key kube.Key) (after time.Duration, err error) {
	deployment := d.API.Get(api.ClusterDeployment, key)
	if deployment == nil {
		return 0, nil
	} else if deployment.Deleting() {
		return 0, d.API.RemoveFinalizer(deployment, deprovision)
	}
	if deployment, err = d.API.AddFinalizer(deployment, deprovision); err != nil {
		return 0, err
	}
	spec, status := *specOf(deployment), *statusOf(deployment)
	switch {
	case spec.Installed:
		after = d.power(key, &spec, &status)
	case spec.InstallRef.Name != "":
		d.follow(key, &spec, &status)
	default:
		after = d.provision(key, &spec, &status)
	}
	if deployment, err = d.API.SetStatus(deployment, kube.Of(status)); err != nil {
		return 0, err
	}
	return after, reconcile.Err(d.API.Save(deployment, deployment.WithSpec(kube.Edit(deployment.Spec, func(s *api.DeploymentSpec) { *s = spec }))))
}

func (d deployer) follow(key kube.Key, spec *api.DeploymentSpec, status *api.DeploymentStatus) {
	kind := api.AgentClusterInstall
	if spec.InstallRef.Kind == api.ImageClusterInstall.Name {
		kind = api.ImageClusterInstall
	}
	install := d.API.Get(kind, kube.Key{Namespace: key.Namespace, Name: spec.InstallRef.Name})
	if install == nil || install.Status == nil {
		return
	}
	theirs := kube.As[api.InstallStatus](install.Status).Conditions
	for _, conditionType := range api.InstallConditions {
		if c := theirs.Get(conditionType); c.Status != "" {
			status.Conditions = status.Conditions.Set(d.Now(), "ClusterInstall"+conditionType, c.Status, c.Reason, c.Message)
		}
	}
	if theirs.IsTrue(api.RequirementsMet) {
		status.StartedAt = theirs.Get(api.RequirementsMet).LastTransitionTime
	}
	switch stopped := theirs.IsTrue(api.Stopped); {
	case stopped && theirs.IsTrue(api.Completed):
		spec.ClusterMetadata = kube.As[api.InstallSpec](install.Spec).ClusterMetadata
		d.markInstalled(spec, status)
	case stopped && theirs.IsTrue(api.Failed):
		status.Conditions = status.Conditions.Set(d.Now(), "ProvisionStopped", api.True, "InstallationFailed", "The installation has stopped").
			Set(d.Now(), provisioned, api.False, "ProvisionStopped", "Provisioning failed terminally")
	default:
		status.Conditions = status.Conditions.Set(d.Now(), provisioned, api.False, "Provisioning", "Provisioning in progress")
	}
}

func (d deployer) provision(key kube.Key, spec *api.DeploymentSpec, status *api.DeploymentStatus) time.Duration {
	if status.StartedAt == 0 {
		status.StartedAt = d.Now()
		status.Conditions = status.Conditions.Set(d.Now(), provisioned, api.False, "Provisioning", "Provisioning in progress")
	}
	left := d.Left(status.StartedAt.Add(d.Takes(timing.PoolInstall, key.Name)))
	if left == 0 {
		spec.ClusterMetadata, _ = api.NewClusterMetadata(key, d.Draws.For("id", key.Name).UUID())
		d.markInstalled(spec, status)
	}
	return left
}

func (d deployer) markInstalled(spec *api.DeploymentSpec, status *api.DeploymentStatus) {
	spec.Installed, status.InstalledAt, status.PowerState = true, d.Now(), running
	status.Conditions = status.Conditions.Set(d.Now(), provisioned, api.True, provisioned, "Cluster is provisioned").
		Set(d.Now(), "Ready", api.True, running, "Cluster is running")
}

// power moves an installed cluster towards its spec.powerState.
func (d deployer) power(key kube.Key, spec *api.DeploymentSpec, status *api.DeploymentStatus) time.Duration {
	set := func(state, hibernation, ready string) {
		status.PowerState = state
		status.Conditions = status.Conditions.Set(d.Now(), hibernating, api.StatusOf(state == hibernating), hibernation, hibernation).
			Set(d.Now(), "Ready", api.StatusOf(state == running), ready, ready)
	}
	if platform := spec.Platform.Map(); platform["aws"] == nil && platform["azure"] == nil && platform["gcp"] == nil && platform["ibmcloud"] == nil {
		set(running, "Unsupported", running)
		return 0
	}
	left, stop := time.Duration(0), spec.PowerState == hibernating
	if stop && status.PowerState != hibernating || !stop && status.PowerState != running {
		left = d.Wait(key, "power "+spec.PowerState, d.Takes(timing.PowerChange, key.Name))
	}
	switch {
	case stop && left > 0:
		set("WaitingForMachinesToStop", "WaitingForMachinesToStop", "StoppingOrHibernating")
	case stop:
		set(hibernating, hibernating, "StoppingOrHibernating")
	case left > 0:
		set("WaitingForNodes", "ResumingOrRunning", "WaitingForNodes")
	default:
		set(running, "ResumingOrRunning", running)
		if idle, err := time.ParseDuration(spec.HibernateAfter); err == nil && (spec.PoolRef.PoolName == "" || spec.PoolRef.ClaimName != "") {
			if left = d.Left(max(status.InstalledAt, spec.PoolRef.ClaimedAt, status.Conditions.Get("Ready").LastTransitionTime).Add(idle)); left == 0 {
				spec.PowerState = hibernating
			}
		}
	}
	return left
}
