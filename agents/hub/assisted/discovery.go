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

// Hosts may lie in an inventory namespace that a whole fleet shares, away from their clusters.
var (
	hostsByInfraEnv = &kube.Index{Kind: api.BareMetalHost, Values: func(host *kube.Object) []string { return []string{infraEnvOf(host).String()} }}
	agentsByCluster = &kube.Index{Kind: api.Agent, Values: func(agent *kube.Object) []string { return []string{clusterNamespace(agent)} }}
)

func infraEnvOf(host *kube.Object) kube.Key {
	return kube.Key{Namespace: host.Namespace, Name: host.Labels[api.InfraEnvLabel]}
}

// clusterNamespace is that of the cluster to which an Agent is bound, or else its own.
func clusterNamespace(agent *kube.Object) string {
	return cmp.Or(kube.As[api.AgentSpec](agent.Spec).Cluster.Namespace, agent.Namespace)
}

func start(env *reconcile.Env) []reconcile.Controller {
	s := service{env}
	hostsOfInfraEnv := func(c kube.Change, add func(kube.Key)) {
		for _, host := range env.API.Find(hostsByInfraEnv, c.Latest().Key().String()) {
			add(host.Key())
		}
	}
	installsOfAgent := func(c kube.Change, add func(kube.Key)) {
		for _, install := range env.API.List(api.AgentClusterInstall, clusterNamespace(c.Latest())) {
			add(install.Key())
		}
	}
	return []reconcile.Controller{
		{Reconcile: reconcile.Once(s.makeImage), Watches: []reconcile.Watch{reconcile.Self(api.InfraEnv).Where(reconcile.NotStatus)}},
		{Reconcile: s.boot, Watches: []reconcile.Watch{reconcile.Self(api.BareMetalHost), {Kind: api.InfraEnv, Keys: hostsOfInfraEnv}}},
		{Reconcile: s.install, Watches: []reconcile.Watch{
			reconcile.Self(api.AgentClusterInstall).Where(reconcile.NotStatus), {Kind: api.Agent, Keys: installsOfAgent},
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
	env := s.API.Get(api.InfraEnv, infraEnvOf(host))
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
	cluster := kube.As[api.InfraEnvSpec](env.Spec).ClusterRef
	agent := api.Agent.New(host.Namespace, s.Draws.For("agent", host.Namespace, host.Name).UUID()).OwnedBy(env).WithSpec(kube.Of(api.AgentSpec{Cluster: cluster}))
	if err := s.API.Ensure(agent); err != nil {
		return err
	}
	agent = cmp.Or(s.API.Get(api.Agent, agent.Key()), agent)
	const prefix = "bmac.agent-install.openshift.io/"
	approved := agent.WithLabels(map[string]string{"agent-install.openshift.io/bmh": host.Name}).
		WithSpec(kube.Of(api.AgentSpec{Approved: true, Role: host.Annotations[prefix+"role"], Hostname: host.Annotations[prefix+"hostname"], Cluster: cluster}))
	return reconcile.Err(s.API.Save(agent, approved))
}
