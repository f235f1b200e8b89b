// Package imagebased models image-based-install-operator: it attaches a configuration image to a
// host that already holds OpenShift, boots it, and waits for the cluster.
package imagebased

import (
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on the hub.
var Agent = reconcile.Agent{Name: "image-based-install", Start: func(env *reconcile.Env) []reconcile.Controller {
	neighbours := func(c kube.Change, add func(kube.Key)) {
		for _, o := range env.API.List(api.ImageClusterInstall, c.Latest().Namespace) {
			add(o.Key())
		}
	}
	users := func(c kube.Change, add func(kube.Key)) {
		for _, o := range env.API.Find(installsByHost, c.Latest().Key().String()) {
			add(o.Key())
		}
	}
	return []reconcile.Controller{{Workers: 1, Cost: 10 * time.Millisecond, Reconcile: operator{env}.reconcile, Watches: []reconcile.Watch{
		reconcile.Self(api.ImageClusterInstall).Where(reconcile.NotStatus), {Kind: api.BareMetalHost, Keys: users},
		reconcile.Watch{Kind: api.ClusterDeployment, Keys: neighbours}.Where(reconcile.NotStatus),
	}}}
}}

// installsByHost finds a host's install, which may lie in another namespace.
var installsByHost = &kube.Index{Kind: api.ImageClusterInstall, Values: func(install *kube.Object) []string { return []string{hostOf(install).String()} }}

func hostOf(install *kube.Object) kube.Key {
	host := kube.As[api.InstallSpec](install.Spec).BareMetalHostRef
	return kube.Key{Namespace: host.Namespace, Name: host.Name}
}

const prefix = "imageclusterinstall.extensions.hive.openshift.io/"

type operator struct{ *reconcile.Env }

type pass struct {
	operator
	install, host *kube.Object
	hostKey       kube.Key
	status        api.InstallStatus
}

func (o operator) reconcile(key kube.Key) (after time.Duration, err error) {
	install := o.API.Get(api.ImageClusterInstall, key)
	if install == nil {
		return 0, nil
	}
	hostKey := hostOf(install)
	if install.Deleting() {
		if err = o.API.Delete(o.API.Get(api.DataImage, hostKey)); err != nil {
			return 0, err
		}
		return 0, o.API.RemoveFinalizer(install, prefix+"deprovision")
	}
	p := &pass{operator: o, hostKey: hostKey, host: o.API.Get(api.BareMetalHost, hostKey), status: *kube.As[api.InstallStatus](install.Status)}
	if p.install, err = o.API.AddFinalizer(install, prefix+"deprovision"); err != nil {
		return 0, err
	}
	switch conditions := p.status.Conditions; {
	case conditions.IsTrue(api.Completed):
		return 0, nil
	case len(conditions) == 0:
		for _, conditionType := range api.InstallConditions {
			p.set(conditionType, api.Unknown, api.Unknown, "")
		}
		after = time.Millisecond
	case p.status.BootTime == 0:
		after, err = p.configure()
	default:
		after, err = p.monitor()
	}
	if err != nil {
		return 0, err
	}
	return after, reconcile.Err(o.API.SetStatus(p.install, kube.Of(p.status)))
}

func (p *pass) set(conditionType, status, reason, message string) {
	p.status.Conditions = p.status.Conditions.Set(p.Now(), conditionType, status, reason, message)
}

func (p *pass) configure() (after time.Duration, err error) {
	deployment := kube.Key{Namespace: p.install.Namespace, Name: kube.As[api.InstallSpec](p.install.Spec).ClusterDeploymentRef.Name}
	if !p.host.Live() || p.API.Get(api.ClusterDeployment, deployment) == nil {
		p.set(api.RequirementsMet, api.False, "ConfigurationPending", "Waiting for the ClusterDeployment and the BareMetalHost")
		return 0, nil
	}
	state := kube.As[api.HostStatus](p.host.Status).Provisioning.State
	usable := state == api.HostAvailable || state == api.HostExternal
	if !usable && !kube.As[api.HostSpec](p.host.Spec).ExternallyProvisioned && !api.InspectionDisabled(p.host) {
		p.set(api.RequirementsMet, api.False, "HostValidationPending", "Waiting for the BareMetalHost to be available")
		return 0, nil
	}
	if err = p.makeImage(deployment); err != nil {
		return 0, err
	}
	if !usable {
		p.set(api.RequirementsMet, api.False, "HostConfigurationPending", "Waiting for the BareMetalHost to be provisioned")
		return 0, nil
	}
	// The flag may be switched on only once the host is available, so a host that lacked it has been through preparing.
	booted := p.host.WithAnnotations(map[string]string{api.RebootAnnotation: "", "image-based-install-managed": ""}).
		WithSpec(kube.Edit(p.host.Spec, func(s *api.HostSpec) {
			s.Online, s.ExternallyProvisioned, s.AutomatedCleaningMode = true, true, "disabled"
		}))
	if _, err = p.API.Save(p.host, booted); err != nil {
		return 0, err
	}
	p.status.BootTime = p.Now()
	p.set(api.RequirementsMet, api.True, "HostConfigurationSucceeded", "Configuration image is attached to the referenced host")
	return time.Millisecond, nil
}

func (p *pass) makeImage(deployment kube.Key) (err error) {
	metadata, objects := api.NewClusterMetadata(deployment, p.Draws.For("id", deployment.Namespace).UUID())
	image := api.DataImage.New(p.host.Namespace, p.host.Name).OwnedBy(p.host).
		WithSpec(kube.Of(api.URL{URL: "https://images.example.com/" + deployment.Namespace + "/config.iso"}))
	if err = p.API.Ensure(append(objects, api.Secret.New(deployment.Namespace, deployment.Name+"-seed-reconfiguration"), image)...); err != nil {
		return err
	}
	p.install, err = p.API.Save(p.install, p.install.WithSpec(kube.Edit(p.install.Spec, func(s *api.InstallSpec) { s.ClusterMetadata = metadata })))
	return err
}

func (p *pass) monitor() (time.Duration, error) {
	// The drawn time is that of the whole install, of which registering the host has taken a part.
	cluster := p.install.Namespace
	registering := p.Takes(timing.HostStep, p.hostKey.Namespace, p.hostKey.Name, string(api.HostRegistering))
	left := p.Left(p.status.BootTime.Add(p.Takes(timing.ImageInstall, cluster) - registering))
	timeout, err := time.ParseDuration(p.install.Annotations[prefix+"install-timeout"])
	if err != nil {
		timeout = time.Hour
	}
	if left == 0 && p.host.Live() && kube.As[api.HostStatus](p.host.Status).PoweredOn &&
		!p.World.Has(plan.InstallFailed, cluster) && !p.World.Has(plan.InstallHung, cluster) {
		p.setProgress(true, false, "ClusterInstallationSucceeded", "Cluster installation has succeeded")
		return 0, reconcile.Err(p.API.Save(p.host, p.host.WithAnnotations(map[string]string{api.DetachedAnnotation: "imageclusterinstall-controller"})))
	}
	patience := p.Left(p.status.BootTime.Add(timeout))
	if patience == 0 {
		p.setProgress(false, true, "ClusterInstallationTimedOut", "Cluster failed to install within the timeout ("+timeout.String()+")")
		return time.Hour, nil
	}
	p.setProgress(false, false, "ClusterInstallationInProgress", "Cluster installation is in progress")
	if left == 0 {
		left = time.Minute
	}
	return min(left, patience), nil
}

func (p *pass) setProgress(completed, failed bool, reason, message string) {
	p.set(api.Completed, api.StatusOf(completed), reason, message)
	p.set(api.Failed, api.StatusOf(failed), reason, message)
	p.set(api.Stopped, api.StatusOf(completed), reason, message)
}
