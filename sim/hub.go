package sim

import (
	"context"
	"slices"
	"time"

	"github.com/snosim/snosim/internal/pki"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/remote"
	"github.com/snosim/snosim/sim/internal/contact"
	"github.com/snosim/snosim/sim/internal/external"
)

// hub is the hub as its own controllers reach it.
type hub struct {
	kube.Cluster
	kinds kube.Kinds
	// Of a real hub: its cache, the way to it, and what kind of server it is.
	remote   *remote.Cluster
	config   *rest.Config
	server   *hosted.Server
	external *external.Hub
	recorder errgroup.Group
	// contact is nil unless the hub is real and the clock paced.
	contact *contact.Monitor
	// requests bounds all that is sent to the hub. boots ends sooner, when the run halts: no SNO then waits for its first lists.
	requests, boots context.Context
	stopBoots       context.CancelFunc
	// authority is the built-in signer's, with the full footprint.
	authority *pki.Authority
	// local is nil unless the hub manages itself.
	local *localCluster
}

func identityOf(cluster string) string { return "system:open-cluster-management:" + cluster }

func (r *run) startHub(ctx context.Context) (err error) {
	if r.Speed == 0 {
		r.stepped, r.epoch = &clock.Stepped{}, clock.Epoch
		r.stepped.Set(r.epoch.Add(-lead))
		r.clock = r.stepped
	} else {
		r.paced = &clock.Paced{Zero: clock.Of(time.Now().Truncate(time.Second)), Speed: float64(r.Speed)}
		r.clock, r.epoch = r.paced, r.paced.Zero
	}
	r.hub = &hub{kinds: kube.NewKinds(api.Builtin, r.HubCustom(), api.AllDefined(r.HubCRDs))}
	r.hub.recorder.SetLimit(256)
	r.boundRequests(ctx)
	if r.fullFootprint() {
		r.hub.authority, err = pki.NewAuthority()
		if err != nil {
			return err
		}
	}
	switch r.Hub {
	case plan.Fake:
		fake := fakecluster.New(r.hub.kinds, r.clock)
		fake.Seed(stock.Namespace("default"))
		fake.PolicyWebhook, fake.OnChange, r.hub.Cluster = r.Behaviour.PolicyWebhook, r.hubChanged, fake
		return nil
	case plan.External:
		err = r.joinExternal(ctx)
	default:
		err = r.startEmbedded(ctx)
	}
	if err != nil {
		return err
	}
	if r.paced != nil {
		r.hub.contact = contact.New(r.paced.Speed)
	}
	connection, err := r.connectToHub()
	if r.hub.server != nil {
		connection.Requests = r.hub.server.Direct
	}
	r.hub.remote = remote.New(r.hub.requests, connection, r.hub.kinds)
	r.hub.remote.OnChange, r.hub.remote.OnWatchLag, r.hub.Cluster = r.hubChanged, r.gauges.watchLag.Add, r.hub.remote
	return err
}

func (r *run) startEmbedded(ctx context.Context) (err error) {
	options := hosted.Options{
		CRDs: api.Definitions(r.HubCustom(), r.HubCRDs), Identities: slices.Concat(plan.HubAgents, plan.SNOAgents, r.addOnIdentities(), []string{history.Timeline}),
		Watched: r.paced != nil, PolicyWebhook: r.Behaviour.PolicyWebhook,
		PriorityAndFairness: r.Load.PriorityAndFairness, Fsync: r.Load.Fsync, Quota: int64(r.Load.EtcdQuota),
		Observed: r.foreignIdentities(), Foreign: r.foreign("", r.hub.kinds), Failed: r.fail,
	}
	for _, m := range r.own {
		options.Identities = append(options.Identities, identityOf(m.Name))
	}
	r.admitClusters(&options)
	if r.hub.server, err = r.Embedded(ctx, options); err != nil {
		return err
	}
	r.hub.config = r.hub.server.Config
	r.onClose(r.hub.server.Stop)
	return nil
}

func (r *run) joinExternal(ctx context.Context) (err error) {
	r.hub.external, err = external.Join(ctx, external.Options{
		Kubeconfig: r.Kubeconfig, Plan: r.Plan, RunID: r.RunID, Shard: r.Shard, Shards: r.Shards, Only: r.Only, AllowForeign: r.AllowForeign, Say: r.Say,
	})
	if err != nil {
		return err
	}
	r.hub.config, r.hub.kinds, r.RunID = r.hub.external.Config, r.hub.external.Kinds, r.hub.external.RunID
	r.paced.Zero, r.epoch = r.hub.external.Zero, r.hub.external.Zero
	r.onClose(func() error { return r.leaveExternal(ctx) })
	return nil
}

// hubChanged hands a change to the observer and to every loop that it may concern.
func (r *run) hubChanged(c kube.Change) {
	r.observer.HubChange(c)
	for _, loop := range r.hubLoops {
		if loop.hears(c.Kind) {
			loop.Notify(c, false)
		}
	}
	if r.hub.local != nil {
		r.hub.local.changed(c)
	}
	if r.fleet.hubKinds.has(c.Kind) {
		if s := r.snos[snoOf(c)]; s != nil {
			s.hubChanged(c)
		}
	}
}

// hubClient returns one identity's access to the hub from a place, through one view of it.
func (r *run) hubClient(place, identity string, view kube.Cluster) *kube.Client {
	handler := r.observer.Requests("", r.faults.Errors(r.observer.ClusterOf, r.gauges.timed(r.hub.witnessRenewals(view.Handle))))
	if r.hub.external != nil {
		handler = r.hub.external.Guard(r.hub, handler)
	}
	// Events must come in order where faults count writes, or where an agent watches them.
	eventsMatter := r.Faults != nil || r.hubWatches.has(api.Event) || r.fleet.hubKinds.has(api.Event)
	if r.hub.remote != nil && !eventsMatter {
		handler = r.hub.recordInBackground(handler)
	}
	return &kube.Client{Reader: view, Identity: identity, Handler: r.faults.Gate(place, true, handler)}
}

// recordInBackground sends Events as client-go's recorder does, without making their writer wait.
// Nothing on the hub reads them, so this cannot change a run's course.
func (h *hub) recordInBackground(next kube.Handler) kube.Handler {
	return func(r kube.Request) (kube.Response, error) {
		if r.Verb != kube.Create || !r.Kind.Is(api.Event) {
			return next(r)
		}
		h.recorder.Go(func() error {
			_, _ = next(r) // the observer hears of a failure
			return nil
		})
		return kube.Response{Object: r.Object}, nil
	}
}
