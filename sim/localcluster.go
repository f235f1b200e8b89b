package sim

import (
	"maps"
	"slices"

	"github.com/snosim/snosim/agents/garbage"
	"github.com/snosim/snosim/agents/sno/framework"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stockhub"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/sim/internal/annex"
	"github.com/snosim/snosim/sim/internal/fault"
)

// localCluster is the hub as a cluster that it manages: an SNO whose API is the hub's.
type localCluster struct {
	*sno
	// whole is the hub's server with its annex, which starts out as a newly installed SNO.
	whole *annex.Cluster
	annex *fakecluster.Cluster
}

// newLocalCluster gives the hub its annex. Call it after the hub's controllers have their loops, and before any runs.
func newLocalCluster(s *sno) *localCluster {
	r := s.run
	local := &localCluster{sno: s, annex: s.newlyInstalled()}
	server, kinds := r.hub.Cluster, local.serverKinds()
	local.whole = annex.New(server, kinds, local.annex)
	local.define()
	r.hub.Cluster = local.whole
	// Compliance Events lie in the annex: a real server's are not cached.
	s.cluster = annex.New(server, slices.DeleteFunc(kinds, api.Event.Is), local.annex)

	s.loop.Site.Timings = maps.Clone(r.Table)
	s.loop.Site.Timings[timing.Join] = timing.Distribution{}
	s.loop.Site.Timings[timing.AddOn] = timing.Distribution{}
	s.loop.Boot, s.loop.Tidy, s.loop.Health = nil, s.tidying(local.annex), local.health
	// As one of the hub's loops it never runs beside the SNOs at speed max, so their order cannot show in what it reads.
	r.driver.AddHub(&s.loop)
	s.installed.Store(true)
	return local
}

// serverKinds leaves to the annex the CRDs, so that a kind is served the moment it is defined, and what an SNO
// or ACM has and the server was only given for the sake of an object.
func (l *localCluster) serverKinds() (kinds []*kube.Kind) {
	ofACM := kube.NewKinds(stockhub.Kinds())
	for id, kind := range l.run.hub.kinds {
		needed := kind.Builtin || slices.ContainsFunc(l.run.HubCustom(), kind.Is)
		if !kind.Is(api.CRD) && (needed || l.fleet.kinds[id] == nil && ofACM[id] == nil) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// health stops the agents with the hub.
func (l *localCluster) health(agent string) (reconcile.Health, clock.Time) {
	health, until := l.run.faults.Health(l.Name, agent)
	ofHub, _ := l.run.faults.Health(fault.Hub, "")
	health.Down = health.Down || ofHub.Down
	return health, until
}

// start adds the agents, once the hub is stocked. The hub's own garbage collector sees the annex too.
func (l *localCluster) start() {
	l.annex.OnChange = l.annexChanged
	l.mirror.Show(l.cluster)
	l.up.Store(true)
	own := l.client("").Handler
	for _, agent := range l.fleet.agents {
		toHub := l.run.hubClient(l.Name, agent.Name, l.run.hub)
		switch agent.Name {
		case garbage.Agent.Name:
			continue
		case framework.Agent.Name:
			toHub.Handler = skipWrites(toHub.Handler)
		}
		l.loop.Add(agent, reconcile.Tuning{}, &kube.Client{Reader: l.cluster, Identity: agent.Name, Handler: own}, toHub)
	}
}

// skipWrites is for the framework add-on. A replica is the cluster's own Policy too, so what it would pass on to the hub is already there.
func skipWrites(next kube.Handler) kube.Handler {
	return func(r kube.Request) (kube.Response, error) {
		if r.IsWrite() {
			return kube.Response{Object: r.Object}, nil
		}
		return next(r)
	}
}

func (l *localCluster) annexChanged(c kube.Change) {
	if c.Kind.Is(api.Event) {
		l.mirror.Changed(c)
		l.loop.Notify(c, false)
	} else {
		l.run.hubChanged(c)
	}
}

// changed takes a change on the hub, which the observer has seen as such, as one of the cluster's own.
func (l *localCluster) changed(c kube.Change) {
	l.whole.Follow(c)
	l.mirror.Changed(c)
	if l.up.Load() && !chatty(c.Kind) {
		l.run.observer.LocalChange(l.cluster, c)
		l.run.rehearsalSees(l.Name, c)
		l.loop.Notify(c, false)
	}
}
