// Package assisted models assisted-service: it boots hosts into a discovery image, approves
// their Agents, and runs the install of an AgentClusterInstall.
package assisted

import (
	"cmp"
	"time"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on the hub.
var Agent = reconcile.Agent{Name: "assisted-service", Start: start}

// imageSettles is how old a discovery image must be before a host boots from it.
const imageSettles = time.Minute

type service struct{ *reconcile.Env }

func start(env *reconcile.Env) []reconcile.Controller {
	s := service{env}
	neighbours := func(kind *kube.Kind) func(kube.Change, func(kube.Key)) {
		return func(c kube.Change, add func(kube.Key)) {
			for _, o := range env.API.List(kind, c.Latest().Namespace) {
				add(o.Key())
			}
		}
	}
	return []reconcile.Controller{
		{Reconcile: reconcile.Once(s.makeImage), Watches: []reconcile.Watch{reconcile.Self(api.InfraEnv).Where(reconcile.NotStatus)}},
		{Reconcile: s.boot, Watches: []reconcile.Watch{reconcile.Self(api.BareMetalHost), {Kind: api.InfraEnv, Keys: neighbours(api.BareMetalHost)}}},
		{Reconcile: s.install, Watches: []reconcile.Watch{
			reconcile.Self(api.AgentClusterInstall).Where(reconcile.NotStatus), {Kind: api.Agent, Keys: neighbours(api.AgentClusterInstall)},
		}},
	}
}

func (s service) makeImage(key kube.Key) error {
	env := s.API.Get(api.InfraEnv, key)
	if !env.Live() || kube.As[api.InfraEnvStatus](env.Status).CreatedTime != 0 {
		return nil
	}
	return reconcile.Err(s.API.SetStatus(env, kube.Of(api.InfraEnvStatus{
		ISODownloadURL: "https://images.example.com/" + key.Namespace + "/minimal.iso", CreatedTime: s.Now(),
		Conditions: api.Conditions{}.Set(s.Now(), "ImageCreated", api.True, "ImageCreated", "Image has been created"),
	})))
}

// boot takes a host from the discovery image to an approved Agent.
func (s service) boot(key kube.Key) (time.Duration, error) {
	host := s.API.Get(api.BareMetalHost, key)
	if !host.Live() {
		return 0, nil
	}
	env := s.API.Get(api.InfraEnv, kube.Key{Namespace: key.Namespace, Name: host.Labels[api.InfraEnvLabel]})
	if !env.Live() || env.Status == nil {
		return 0, nil
	}
	if left := s.Left(kube.As[api.InfraEnvStatus](env.Status).CreatedTime.Add(imageSettles)); left > 0 {
		return left, nil
	}
	next := host.WithSpec(kube.Edit(host.Spec, func(s *api.HostSpec) { s.CustomDeploy.Method = "start_assisted_install" }))
	if kube.As[api.HostStatus](host.Status).Provisioning.State == api.HostProvisioned {
		if err := s.register(host, env); err != nil {
			return 0, err
		}
		next = next.WithAnnotations(map[string]string{api.DetachedAnnotation: "assisted-service-controller"})
	}
	return 0, reconcile.Err(s.API.Save(host, next))
}

func (s service) register(host, env *kube.Object) error {
	agent := api.Agent.New(host.Namespace, s.Draws.For("agent", host.Namespace, host.Name).UUID()).OwnedBy(env).WithSpec(kube.Of(api.AgentSpec{}))
	if err := s.API.Ensure(agent); err != nil {
		return err
	}
	agent = cmp.Or(s.API.Get(api.Agent, agent.Key()), agent)
	const prefix = "bmac.agent-install.openshift.io/"
	approved := agent.WithLabels(map[string]string{"agent-install.openshift.io/bmh": host.Name}).
		WithSpec(kube.Of(api.AgentSpec{Approved: true, Role: host.Annotations[prefix+"role"], Hostname: host.Annotations[prefix+"hostname"]}))
	return reconcile.Err(s.API.Save(agent, approved))
}
