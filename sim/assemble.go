package sim

import (
	"context"
	"time"

	"github.com/snosim/snosim/agents/garbage"
	"github.com/snosim/snosim/agents/hub/assisted"
	"github.com/snosim/snosim/agents/hub/baremetal"
	"github.com/snosim/snosim/agents/hub/hive"
	"github.com/snosim/snosim/agents/hub/imagebased"
	"github.com/snosim/snosim/agents/hub/placement"
	"github.com/snosim/snosim/agents/hub/propagator"
	"github.com/snosim/snosim/agents/hub/registration"
	"github.com/snosim/snosim/agents/hub/siteconfig"
	"github.com/snosim/snosim/agents/hub/talm"
	"github.com/snosim/snosim/agents/sno/clusterversion"
	"github.com/snosim/snosim/agents/sno/framework"
	"github.com/snosim/snosim/agents/sno/jobs"
	"github.com/snosim/snosim/agents/sno/klusterlet"
	"github.com/snosim/snosim/agents/sno/lifecycle"
	"github.com/snosim/snosim/agents/sno/machineconfig"
	"github.com/snosim/snosim/agents/sno/marketplace"
	"github.com/snosim/snosim/agents/sno/olm"
	"github.com/snosim/snosim/agents/sno/operator"
	"github.com/snosim/snosim/agents/sno/tuning"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/tmpl"
	"github.com/snosim/snosim/sim/internal/driver"
	"github.com/snosim/snosim/sim/internal/fault"
	"github.com/snosim/snosim/sim/internal/observe"
	"github.com/snosim/snosim/sim/internal/timeline"
)

// hubAgents are in the order in which they run within a round.
var hubAgents = []reconcile.Agent{
	siteconfig.Agent, baremetal.Agent, assisted.Agent, imagebased.Agent, hive.Deployments, hive.Pools, hive.Claims,
	registration.Agent, registration.Importer, registration.AddOns, registration.Detector,
	placement.Agent, propagator.Agent, talm.Agent, garbage.Agent,
}

func snoAgents(rules *operators.Set) []reconcile.Agent {
	return []reconcile.Agent{
		klusterlet.Agent, framework.Agent, configPolicy(rules), marketplace.Agent, olm.New(rules), operator.New(rules),
		tuning.Agent, machineconfig.Controller, machineconfig.Daemon, jobs.Agent, clusterversion.Agent, lifecycle.Agent, garbage.Agent,
	}
}

// hubLoop runs one hub controller.
type hubLoop struct {
	*reconcile.Loop
	watches kindSet
}

func (l hubLoop) hears(kind *kube.Kind) bool { return !chatty(kind) || l.watches.has(kind) }

// assemble makes the observer, the faults and every loop. Nothing runs yet.
func (r *run) assemble(ctx context.Context) error {
	r.observer = observe.New(r.Plan, r.own, r.clock, r.epoch, r.hub)
	if r.registrationIsForeign() {
		r.observer.LeaseOffset = r.leaseOffset
	}
	r.templates = &tmpl.Shared{Secrets: r.observer.Secrets, Interrupted: ctx.Done()}
	r.faults = fault.New(r.Plan, r.own, r.clock, r.epoch)
	r.faults.Changed = r.recheck
	r.newExporter()
	r.driver = r.newDriver()
	r.hubWatches = watchedBy(r.newSite(fault.Hub), r.hubAgents()...).own
	r.assembleFleet()
	r.assembleHub()
	if s := r.snos[api.LocalCluster]; s != nil && s.Install == history.SelfManaged {
		r.hub.local = newLocalCluster(s)
	}
	for _, name := range r.Real {
		if s := r.snos[name]; s != nil {
			if err := s.makeReal(ctx); err != nil {
				return err
			}
		}
	}
	if err := r.followHub(); err != nil {
		return err
	}
	return r.stockHub()
}

func (r *run) assembleFleet() {
	agents := snoAgents(r.Rules)
	r.fleet = &fleet{
		agents: agents, kinds: stock.Kinds(r.Rules), precedents: fakecluster.NewPrecedents(), hubKinds: watchedBy(r.newSite(""), agents...).onHub,
	}
	if !r.Behaviour.OperatorPolicies {
		delete(r.fleet.kinds, api.OperatorPolicy.ID.Value())
	}
	r.snos = make(map[string]*sno, len(r.own))
	for i := range r.own {
		if m := &r.own[i]; m.Install != history.Pool {
			r.snos[m.Name] = newSNO(r, r.fleet, m)
		}
	}
}

func (r *run) assembleHub() {
	r.timeline = &timeline.Timeline{Plan: r.Plan, Epoch: r.epoch, Own: r.own, Leads: r.Shard == 0, SNO: func(cluster string) *kube.Client {
		return r.snos[cluster].client(history.Timeline)
	}}
	r.addHubLoop(r.timeline.Agent()).Health = nil // people do not go down with the hub
	for _, agent := range r.hubAgents() {
		if r.Shard == 0 && r.Controllers[agent.Name].Modelled() {
			r.addHubLoop(agent)
		}
	}
}

func (r *run) newSite(cluster string) *reconcile.Site {
	return &reconcile.Site{
		Clock: r.clock, Release: r.Behaviour, Timings: r.Table, Draws: draw.Stream(*r.Seed).For(cluster), Cluster: cluster, World: world{r.faults, r.observer},
		Templates: r.templates, FullFootprint: r.fullFootprint(), BootstrapUser: r.BootstrapUser(cluster),
	}
}

func (r *run) newLoop(cluster string) *reconcile.Loop {
	loop := &reconcile.Loop{Site: r.newSite(cluster), Grain: time.Second}
	loop.Health = func(agent string) (reconcile.Health, clock.Time) { return r.faults.Health(cluster, agent) }
	if r.paced != nil {
		loop.Grain = time.Nanosecond
	}
	return loop
}

func (r *run) addHubLoop(agent reconcile.Agent) *reconcile.Loop {
	loop, c := r.newLoop(fault.Hub), r.Controllers[agent.Name]
	loop.RetryRefusals, loop.Report = true, r.gauges.queue(agent.Name)
	loop.Add(agent, reconcile.Tuning{Workers: c.Workers, Cost: c.Cost.D()}, r.hubClient(fault.Hub, agent.Name, r.hub), nil)
	r.hubLoops = append(r.hubLoops, hubLoop{loop, watchedBy(loop.Site, agent).own})
	r.driver.AddHub(&driver.Loop{Loop: loop})
	return loop
}

func (r *run) recheck(place string) {
	if place == fault.Hub {
		for _, loop := range r.hubLoops {
			loop.Recheck()
		}
		if r.hub.local != nil {
			r.hub.local.loop.Recheck()
		}
	} else if s := r.snos[place]; s != nil && s.installed.Load() {
		s.loop.Recheck()
	}
}
