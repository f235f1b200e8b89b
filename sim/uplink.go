package sim

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/snosim/snosim/agents/sno/framework"
	"github.com/snosim/snosim/agents/sno/klusterlet"

	"k8s.io/client-go/rest"

	"k8s.io/client-go/util/flowcontrol"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

// connect gives the SNO its own connections, identities, rate limit and watches.
func (s *sno) connect() (kube.Cluster, error) {
	r := s.run
	qps := cmp.Or(r.Load.QPS, 5)
	s.hub.limit = flowcontrol.NewTokenBucketRateLimiter(float32(qps*r.paced.Speed), max(1, int(2*qps)))
	if r.fullFootprint() {
		return s.bootstrap()
	}
	config := r.hub.config
	if r.hub.server != nil {
		config = withToken(config, r.hub.server.Tokens[identityOf(s.Name)])
	}
	view, err := s.newView(r.hub.requests, config)
	if err != nil {
		return nil, err
	}
	view.Sync(r.hub.boots, &r.running, identityOf(s.Name), snoScopes(s.fleet.hubKinds.without(rare), s.Name)...)
	follow := sync.OnceFunc(func() {
		r.running.Go(func() { view.FollowWhenServed(identityOf(s.Name), snoScopes(kindSet{rare}, s.Name)[0]) })
	})
	s.followRare.Store(&follow)
	if len(r.hub.List(rare, s.Name)) > 0 {
		follow()
	}
	return view, nil
}

// newView returns an empty cache of the hub, over a new connection on which every request has the config's credential.
func (s *sno) newView(ctx context.Context, config *rest.Config) (*remote.Cluster, error) {
	r := s.run
	connection, err := r.connect(config, nil)
	if err != nil {
		return nil, err
	}
	connection.Verbatim, connection.Witness = r.hub.server != nil, r.hub.contact
	if delay := r.Load.NetworkDelay.D(); delay > 0 {
		connection.Requests = delayed{connection.Requests, delay}
	}
	view := remote.New(ctx, connection, r.hub.kinds)
	view.OnChange = func(c kube.Change) { s.loop.Notify(c, true) }
	view.OnAccess = s.tellAccess
	return view, nil
}

// tellAccess records that the hub denies the SNO a watch, or no longer does. One that has left the hub has no rights there.
func (s *sno) tellAccess(scope remote.Scope, denial error) {
	if !s.run.hub.Get(api.ManagedCluster, kube.Key{Name: s.Name}).Live() {
		return
	}
	watch := kube.Request{Identity: klusterlet.Agent.Name, Verb: kube.Watch, Kind: scope.Kind, Object: scope.Kind.New(scope.Namespace, "")}
	if watcherOf(scope.Kind) == api.FrameworkAddOn {
		watch.Identity = framework.Agent.Name
	}
	if !scope.Kind.Namespaced {
		watch.Object.Name = s.Name
	}
	answer := func(kube.Request) (kube.Response, error) { return kube.Response{}, denial }
	_, _ = s.run.observer.Requests("", answer)(watch) // the feed has dealt with the error
}

func withToken(hub *rest.Config, token string) *rest.Config {
	config := rest.AnonymousClientConfig(hub)
	config.BearerToken = token
	return config
}

// rare is the kind that most SNOs never get. Each opens its watch when the hub first has one for it.
var rare = api.ManifestWork

type delayed struct {
	http.RoundTripper
	by time.Duration
}

func (d delayed) RoundTrip(request *http.Request) (*http.Response, error) {
	select {
	case <-time.After(d.by):
	case <-request.Context().Done():
	}
	return d.RoundTripper.RoundTrip(request)
}

// hubView is the hub as one SNO sees it. While the SNO is cut off, it stands as it last was.
type hubView struct {
	kube.Cluster
	cluster string
	kinds   kindSet
	limit   flowcontrol.RateLimiter
	frozen  *kube.Store
}

func (v *hubView) cut(off bool) {
	if !off {
		v.frozen = nil
	}
	if !off || v.frozen != nil {
		return
	}
	frozen := kube.NewStore(nil)
	for _, kind := range v.kinds {
		own := append(v.List(kind, v.cluster), v.Get(kind, kube.Key{Name: v.cluster}))
		if kind.Is(api.CSR) {
			own = v.Find(api.CSRsOfCluster, v.cluster)
		}
		for _, o := range own {
			if o != nil {
				frozen.Apply(kube.Change{Kind: kind, New: o})
			}
		}
	}
	v.frozen = frozen
}

func (v *hubView) Get(kind *kube.Kind, key kube.Key) *kube.Object {
	if v.frozen != nil {
		return v.frozen.Get(kind, key)
	}
	return v.Cluster.Get(kind, key)
}

func (v *hubView) List(kind *kube.Kind, namespace string) []*kube.Object {
	if v.frozen != nil {
		return v.frozen.List(kind, namespace)
	}
	return v.Cluster.List(kind, namespace)
}
