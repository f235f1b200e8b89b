package sim

import (
	"sync/atomic"
	"time"

	"github.com/snosim/snosim/agents/sno/configpolicy"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/kube/mirror"
	"github.com/snosim/snosim/sim/internal/driver"
)

// fleet is what all SNOs share.
type fleet struct {
	agents     []reconcile.Agent
	kinds      kube.Kinds
	precedents *fakecluster.Precedents
	// hubKinds are what the agents watch on the hub.
	hubKinds kindSet
	// lastJoin is the clock.Time at which a cluster last joined.
	lastJoin atomic.Int64
}

// labelledBy returns when the labels detected for the last cluster to join must have brought their
// policies. They wait for an add-on, which may start long after the other policies are Compliant.
func (f *fleet) labelledBy(timings timing.Table) clock.Time {
	joined := clock.Time(f.lastJoin.Load())
	if joined == 0 {
		return 0
	}
	return joined.Add(timings[timing.AddOn].Max + timings[timing.Placement].Max + timings[timing.Propagate].Max + time.Second)
}

// sno is one simulated cluster. It comes to life when the hub imports it.
type sno struct {
	*plan.Member
	loop  driver.Loop
	run   *run
	fleet *fleet

	// installed: the hub has imported it. up: it has its API server and its agents.
	installed, up atomic.Bool
	cluster       kube.Cluster
	real          *realSpoke
	hub           *hubView
	// mirror is nil unless the caller may look at the fleet.
	mirror *mirror.Mirror
	// followRare is set once the SNO has a connection of its own.
	followRare atomic.Pointer[func()]
}

func newSNO(r *run, f *fleet, m *plan.Member) *sno {
	s := &sno{Member: m, run: r, fleet: f}
	s.loop.Loop = r.newLoop(m.Name)
	s.loop.Site.Admission = r.Rules.Admission
	if r.Setup != nil {
		s.mirror = mirror.New(m.Name, s.firstKinds)
	}
	s.loop.Boot = func() {
		if err := s.start(); err != nil {
			r.fail(err)
		}
	}
	return s
}

// sharesWatches reports whether the SNO hears of the hub through the hub's own cache.
func (s *sno) sharesWatches() bool {
	return s.run.paced == nil || s.run.hub.remote == nil || s.Install == history.SelfManaged
}

func (s *sno) hubChanged(c kube.Change) {
	s.run.traceHubTemplates(c)
	if c.Kind.Is(api.ManagedCluster) && api.ConditionsOf(c.New).IsTrue(api.Joined) && !api.ConditionsOf(c.Old).IsTrue(api.Joined) {
		s.fleet.lastJoin.Store(int64(s.run.clock.Now()))
	}
	if s.installed.Load() {
		if s.sharesWatches() {
			s.loop.Notify(c, true)
		} else if follow := s.followRare.Load(); follow != nil && c.Kind.Is(rare) {
			(*follow)()
		}
	} else if c.Kind.Is(api.ManagedCluster) && s.hasKlusterlet(c.New) {
		s.run.driver.AddSNO(&s.loop)
		s.installed.Store(true)
	}
}

// hasKlusterlet reports whether the SNO's ManagedCluster, which may be nil, shows that it has been given one.
func (s *sno) hasKlusterlet(cluster *kube.Object) bool {
	byHand := s.Install == history.Preinstalled && s.run.ImportedByHand()
	return byHand && cluster.Live() || api.Imported(cluster)
}

func (s *sno) changed(c kube.Change) {
	s.traceTemplates(c)
	s.mirror.Changed(c)
	s.run.observer.SNOChange(s.Name, s.cluster, c)
	s.run.rehearsalSees(s.Name, c)
	if s.installed.Load() {
		s.loop.Notify(c, false)
	}
}

// start runs on the SNO's own goroutine.
func (s *sno) start() (err error) {
	if s.real == nil {
		fake := s.newlyInstalled()
		fake.OnChange, s.cluster, s.loop.Tidy = s.changed, fake, s.tidying(fake)
	}
	s.mirror.Show(s.cluster)
	s.hub = &hubView{Cluster: s.run.hub, cluster: s.Name, kinds: s.fleet.hubKinds}
	if !s.sharesWatches() {
		if s.hub.Cluster, err = s.connect(); err != nil {
			return err
		}
	}
	health := s.loop.Health
	s.loop.Health = func(agent string) (reconcile.Health, clock.Time) {
		h, until := health(agent)
		s.hub.cut(h.DeafToHub)
		return h, until
	}
	toHub := s.run.hubClient(s.Name, "", s.hub).Handler
	if limit, unlimited := s.hub.limit, toHub; limit != nil { // outside the part that is timed
		toHub = func(r kube.Request) (kube.Response, error) {
			limit.Accept()
			return unlimited(r)
		}
	}
	s.up.Store(true)
	local := s.client("").Handler
	if s.real != nil && s.real.controllers[configpolicy.Agent.Name].Command != nil {
		local = withWallClockEvents(local)
	}
	if ids, full := s.hub.Cluster.(*identities); full {
		local = ids.noticing(local)
	}
	for _, agent := range s.fleet.agents {
		if s.real == nil || s.real.runsBuiltIn(agent.Name) {
			s.loop.Add(agent, reconcile.Tuning{},
				&kube.Client{Reader: s.cluster, Identity: agent.Name, Handler: local}, &kube.Client{Reader: s.hub, Identity: agent.Name, Handler: toHub})
		}
	}
	return nil
}

// client returns an identity's access to the SNO, or nil while there is none.
func (s *sno) client(identity string) *kube.Client {
	if s == nil || !s.up.Load() {
		return nil
	}
	faults := s.run.faults
	handler := s.run.observer.Requests(s.Name, faults.Errors(func(*kube.Object) string { return s.Name }, s.cluster.Handle))
	return &kube.Client{Reader: s.cluster, Identity: identity, Handler: faults.Gate(s.Name, false, handler)}
}

func (s *sno) probe() {
	if s.up.Load() {
		s.gate(s.cluster).Review()
		s.run.observer.Probe(s.Name, s.cluster, s.run.judge.Doubts(s.Name), s.explain)
	}
}

// explain has each policy controller compare the SNO with its templates.
func (s *sno) explain() map[string][]history.Mismatch {
	byPolicy := map[string][]history.Mismatch{}
	for _, agent := range s.fleet.agents {
		if agent.Explain == nil {
			continue
		}
		for policy, mismatches := range agent.Explain(&kube.Client{Reader: s.cluster}, s.loop.Site) {
			byPolicy[policy] = append(byPolicy[policy], mismatches...)
		}
	}
	return byPolicy
}
