package sim

import (
	"context"
	"sync/atomic"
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
	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/agents/sno/framework"
	"github.com/snosim/snosim/agents/sno/klusterlet"
	"github.com/snosim/snosim/agents/sno/machineconfig"
	"github.com/snosim/snosim/agents/sno/olm"
	"github.com/snosim/snosim/agents/sno/operator"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/sim/internal/fault"
	"github.com/snosim/snosim/sim/internal/observe"
	"github.com/snosim/snosim/sim/internal/timeline"
)

// hubAgents are in the order in which they run within a round.
var hubAgents = []reconcile.Agent{
	siteconfig.Agent, baremetal.Agent, assisted.Agent, imagebased.Agent, hive.Deployments, hive.Pools, hive.Claims,
	registration.Agent, registration.Importer, registration.AddOns, placement.Agent, propagator.Agent, talm.Agent, garbage.Agent,
}

func snoAgents(rules *operators.Set) []reconcile.Agent {
	return []reconcile.Agent{
		klusterlet.Agent, framework.Agent, configpolicy.Agent, olm.New(rules), operator.New(rules),
		machineconfig.Controller, machineconfig.Daemon, garbage.Agent,
	}
}

// node is a loop that a driver steps: one hub controller, or one SNO.
type node struct {
	loop *reconcile.Loop
	// boot, if set, is called once, before the first step.
	boot func() error
	// tidy, if set, is called after each step.
	tidy        func()
	hearsLeases bool

	woken atomic.Bool
	// These are the driver's own.
	next, due clock.Time
	position  int
	turn      chan struct{}
}

// step returns when the node next has work. The first one boots it.
func (n *node) step(fail func(error)) clock.Time {
	if n.boot != nil {
		if err := n.boot(); err != nil {
			fail(err)
		}
		n.boot = nil
	}
	next := n.loop.Step()
	if n.tidy != nil {
		n.tidy()
	}
	return next
}

// driver moves the clock and steps the nodes.
type driver interface {
	// add takes a node, at any time and from any goroutine. Hub nodes come first, in order.
	add(n *node, onHub bool)
	// drive returns when the run is over, and nothing runs any more.
	drive(ctx context.Context)
}

// assemble makes the observer, the faults and every loop. Nothing runs yet.
func (r *run) assemble(ctx context.Context) error {
	r.observer = observe.New(r.Plan, r.own, r.clock, r.epoch, r.hub)
	r.faults = fault.New(r.Plan, r.own, r.clock, r.epoch)
	r.faults.Changed = r.recheck
	r.newExporter()
	if r.driver = newStepper(r); r.paced != nil {
		r.driver = &pacer{run: r}
	}
	r.snos = make(map[string]*sno, len(r.own))
	fleet := &fleet{agents: snoAgents(r.Rules), kinds: stock.Kinds(r.Rules)}
	for i := range r.own {
		if m := &r.own[i]; m.Install != history.Pool {
			r.snos[m.Name] = newSNO(r, fleet, m)
		}
	}
	r.timeline = &timeline.Timeline{Plan: r.Plan, Epoch: r.epoch, Own: r.own, Leads: r.Shard == 0, SNO: func(cluster string) *kube.Client {
		return r.snos[cluster].client(history.Timeline)
	}}
	r.addHubNode(r.timeline.Agent()).loop.Health = nil // people do not go down with the hub
	for _, agent := range hubAgents {
		if c := r.Controllers[agent.Name]; r.Shard == 0 && !c.Off && c.Command == nil {
			r.addHubNode(agent).hearsLeases = agent.Name == registration.Agent.Name
		}
	}
	for _, name := range r.Real {
		if s := r.snos[name]; s != nil {
			if err := s.makeReal(ctx); err != nil {
				return err
			}
		}
	}
	return r.followHub()
}

func (r *run) newLoop(cluster string) *reconcile.Loop {
	site := &reconcile.Site{
		Clock: r.clock, Release: r.Behaviour, Timings: r.Table, Draws: draw.Stream(*r.Seed).For(cluster), Cluster: cluster, World: world{r.faults, r.observer},
	}
	loop := &reconcile.Loop{Site: site, Grain: time.Second, Health: func(agent string) (reconcile.Health, clock.Time) { return r.faults.Health(cluster, agent) }}
	if r.paced != nil {
		loop.Grain = time.Nanosecond
	}
	return loop
}

func (r *run) addHubNode(agent reconcile.Agent) *node {
	n, c := &node{loop: r.newLoop(fault.Hub)}, r.Controllers[agent.Name]
	n.loop.RetryRefusals, n.loop.Report = true, r.gauges.queue(agent.Name)
	n.loop.Add(agent, reconcile.Tuning{Workers: c.Workers, Cost: c.Cost.D()}, r.hubClient(fault.Hub, agent.Name, r.hub), nil)
	r.hubNodes = append(r.hubNodes, n)
	r.driver.add(n, true)
	return n
}

func (r *run) recheck(place string) {
	if s := r.snos[place]; s != nil && s.installed.Load() {
		s.loop.Recheck()
	}
	for i := 0; place == fault.Hub && i < len(r.hubNodes); i++ {
		r.hubNodes[i].loop.Recheck()
	}
}
