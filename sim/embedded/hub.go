package embedded

import (
	"context"
	"errors"
	"path/filepath"

	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube/hosted"
)

// Hub is an empty hub: an API server with ACM's kinds, on which no controller runs.
type Hub struct {
	// Config is the admin's access, and Kubeconfig a file with the same, which goes with the hub.
	Config     *rest.Config
	Kubeconfig string

	server *hosted.Server
}

// StartHub starts a hub outside any run, as `snosim hub` does. Each path is a file or folder of CRDs, which
// add kinds or replace the built-in ones. Of two for one kind, the later wins. ctx bounds the start only.
func StartHub(ctx context.Context, crdPaths ...string) (*Hub, error) {
	crds, err := manifest.HubCRDs(crdPaths)
	if err != nil {
		return nil, err
	}
	server, err := Start(ctx, hosted.Options{CRDs: crds, Watched: true, PolicyWebhook: true})
	if err != nil {
		return nil, err
	}
	hub := &Hub{Config: server.ConfigFor(hosted.Admin), Kubeconfig: filepath.Join(server.Dir, "kubeconfig"), server: server}
	if err := server.WriteKubeconfig(hub.Kubeconfig, hosted.Admin); err != nil {
		return nil, errors.Join(err, server.Stop())
	}
	return hub, nil
}

// Stop stops the hub and removes its files. It may be called again.
func (h *Hub) Stop() error { return h.server.Stop() }
