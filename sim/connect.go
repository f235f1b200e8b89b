package sim

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"time"

	"github.com/snosim/snosim/internal/input/access"
	"github.com/snosim/snosim/internal/result"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/remote"
)

// connect returns a connection of its own to a real server, which is embedded if server is set.
func (r *run) connect(config *rest.Config, server *hosted.Server) (remote.Connection, error) {
	connection, config := remote.Connection{Host: config.Host}, rest.CopyConfig(config)
	if server != nil {
		connection.Tokens, connection.Verbatim, config.BearerToken = server.Tokens, true, ""
	}
	// A dialer of its own keeps client-go from sharing the transport, and lets the run's end close its sockets.
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: 30 * time.Second}).DialContext(ctx, network, address)
		if err == nil {
			context.AfterFunc(r.life, func() { _ = conn.Close() })
		}
		return conn, err
	}
	transport, err := rest.TransportFor(config)
	connection.Requests, connection.Watches = transport, transport
	return connection, err
}

// connectToHub returns a connection of its own to a real hub.
func (r *run) connectToHub() (remote.Connection, error) {
	connection, err := r.connect(r.hub.config, r.hub.server)
	if r.hub.contact != nil {
		connection.Witness = r.hub.contact
	}
	return connection, err
}

// followHub fills the hub's cache. Only where other processes write does it need watches.
func (r *run) followHub() error {
	switch {
	case r.hub.remote == nil:
		return nil
	case r.paced == nil:
		_, err := r.hub.remote.Load(hosted.Admin, remote.Scope{Kind: api.Namespace})
		return err
	}
	scopes := hubScopes(r.hub.kinds, r.hubWatches, r.hub.external != nil)
	if r.hub.external != nil {
		scopes = access.WithTemplates(scopes, r.Plan, r.hub.kinds)
	}
	if err := r.hub.remote.Follow(&r.running, hosted.Admin, scopes...); err != nil {
		return err
	}
	r.keepContact()
	if r.hub.server != nil {
		return r.awaitWatches()
	}
	return nil
}

// awaitWatches lets a new embedded hub fill its cache of each kind. Until then it answers watches with 429, which is no load.
func (r *run) awaitWatches() error {
	defer r.hub.contact.ForgetThrottled()
	err := wait.PollUntilContextCancel(r.hub.requests, 10*time.Millisecond, true, func(context.Context) (bool, error) {
		_, unwatched := r.hub.remote.Blind()
		return unwatched == nil, nil
	})
	return cmp.Or(context.Cause(r.life), err)
}

// hubAnswers returns the observer's counts, with the 429s that no agent saw: those of lists and watches, and those waited out.
func (r *run) hubAnswers() (result.API, map[int]int) {
	counts, refused := r.observer.API()
	if r.hub.contact != nil && r.hub.contact.ThrottledCount() > 0 {
		refused[http.StatusTooManyRequests] += r.hub.contact.ThrottledCount()
	}
	return counts, refused
}

// countRefusals enters the hub's 409s, 429s and outages.
func (r *run) countRefusals(load *result.Load) {
	_, refused := r.hubAnswers()
	load.Conflicts, load.Throttled = refused[http.StatusConflict], refused[http.StatusTooManyRequests]
	if r.hub.contact != nil {
		count, away := r.hub.contact.Outages()
		load.Outages, load.OutageSeconds = count, away.Seconds()
	}
}
