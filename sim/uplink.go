package sim

import (
	"cmp"
	"net/http"
	"sync"
	"time"

	"k8s.io/client-go/util/flowcontrol"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/remote"
)

// connect gives the SNO its own connection, identity, rate limit and watches.
func (s *sno) connect() (kube.Cluster, error) {
	r := s.run
	connection, err := r.connectToHub()
	if err != nil {
		return nil, err
	}
	if r.hub.server != nil {
		own := tokenOf{connection.Requests, r.hub.server.Tokens[identityOf(s.Name)]}
		connection.Requests, connection.Watches = own, own
	}
	if delay := r.Load.NetworkDelay.D(); delay > 0 {
		connection.Requests = delayed{connection.Requests, delay}
	}
	view := remote.New(r.hub.requests, connection, r.hub.kinds)
	view.OnChange = func(c kube.Change) { s.loop.Notify(c, true) }
	scopes := snoScopes(s.fleet.hubKinds.without(rare), s.Name)
	qps := cmp.Or(r.Load.QPS, 5)
	s.hub.limit = flowcontrol.NewTokenBucketRateLimiter(float32(qps*r.paced.Speed), max(1, int(2*qps)))
	view.Sync(r.hub.boots, &r.running, identityOf(s.Name), scopes...)
	follow := sync.OnceFunc(func() {
		r.running.Go(func() { view.FollowWhenServed(identityOf(s.Name), snoScopes(kindSet{rare}, s.Name)[0]) })
	})
	s.followRare.Store(&follow)
	if len(r.hub.List(rare, s.Name)) > 0 {
		follow()
	}
	return view, nil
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

// tokenOf sends every request with one identity's token, whichever of an SNO's agents makes it.
type tokenOf struct {
	http.RoundTripper
	token string
}

func (t tokenOf) RoundTrip(request *http.Request) (*http.Response, error) {
	request.Header.Set("Authorization", "Bearer "+t.token)
	return t.RoundTripper.RoundTrip(request)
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
		for _, o := range append(v.List(kind, v.cluster), v.Get(kind, kube.Key{Name: v.cluster})) {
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
