package sim

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/snosim/snosim/internal/result"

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
	return r.hub.remote.Follow(&r.running, hosted.Admin, scopes...)
}

// countRefusals enters the hub's 409s and 429s.
func (r *run) countRefusals(load *result.Load) {
	_, refused := r.observer.API()
	load.Conflicts, load.Throttled = refused[http.StatusConflict], refused[http.StatusTooManyRequests]
}
