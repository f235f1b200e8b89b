package sim

import (
	"slices"
	"time"

	"github.com/snosim/snosim/internal/history"

	"github.com/snosim/snosim/agents/hub/namespaces"
	"github.com/snosim/snosim/agents/hub/signer"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/pki"
)

func (r *run) fullFootprint() bool { return r.Footprint == plan.FullFootprint }

// fullHubAgents run after the others, with the full footprint.
func fullHubAgents(authority *pki.Authority) []reconcile.Agent {
	return []reconcile.Agent{signer.New(authority), namespaces.Agent}
}

func (r *run) hubAgents() []reconcile.Agent {
	if !r.fullFootprint() {
		return hubAgents
	}
	return slices.Concat(hubAgents, fullHubAgents(r.hub.authority))
}

// admitClusters has an embedded hub know the users that clusters come to be. Where each has its own connections, it holds them to their roles.
func (r *run) admitClusters(options *hosted.Options) {
	options.ClusterWebhook = r.registrationIsForeign()
	if !r.fullFootprint() {
		return
	}
	options.ClientCA = r.hub.authority.Certificate
	for _, m := range r.own {
		users := []string{r.BootstrapUser(m.Name), api.KlusterletSubject(m.Name).User}
		if r.paced != nil && m.Install != history.SelfManaged {
			options.Restricted = append(options.Restricted, users[0])
		} else {
			options.Identities = append(options.Identities, users...)
		}
	}
}

// sharedBootstrap returns what an administrator gives a hub that has no import controller.
func (r *run) sharedBootstrap() []*kube.Object {
	if !r.ImportedByHand() {
		return nil
	}
	const name = "open-cluster-management:bootstrap"
	return []*kube.Object{api.NewClusterRole(name, api.BootstrapRules...), api.NewRoleBinding("", name, name, api.User(api.SharedBootstrapUser))}
}

// registrationIsForeign reports whether another program judges the leases.
func (r *run) registrationIsForeign() bool {
	return r.paced != nil && r.Hub != plan.Fake && slices.Contains(r.foreignIdentities(), plan.Registration)
}

// leaseOffset returns how far the wall clock, by which such a program judges them, is off the simulated one.
func (r *run) leaseOffset() time.Duration { return clock.Of(time.Now()).Sub(r.clock.Now()) }

// Skew is what a klusterlet adds to the simulated time, to stamp its lease.
func (w world) Skew(cluster string) time.Duration {
	return w.Injector.Skew(cluster) + w.LeaseOffset()
}
