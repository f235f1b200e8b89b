package main

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/agents/hub/registration"
	"github.com/snosim/snosim/agents/hub/signer"
	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/remote"
	"github.com/snosim/snosim/internal/pki"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/sim/embedded"
)

// liveHub is a hub with RBAC and a ClusterManager, on which the models run by the wall clock, apart from any run.
type liveHub struct {
	*hosted.Server
	kubeconfig string
	mu         sync.Mutex
	// seen holds the latest version of every object that there ever was, by kind and key.
	seen map[string]*kube.Object
}

type wallClock struct{}

func (wallClock) Now() clock.Time { return clock.Of(time.Now()) }

type unheeding struct{ reconcile.World }

func (unheeding) Log(reconcile.Note) {}

func startLiveHub(t *testing.T, cluster string) *liveHub {
	t.Helper()
	authority, err := pki.NewAuthority()
	testkit.Check(t, err)
	manager := kube.NewKind(api.OperatorGroupOfOCM+"/v1", "ClusterManager", "", false)
	custom := append([]*kube.Kind{manager}, api.FullHubCustom...)
	server, err := embedded.Start(t.Context(), hosted.Options{
		CRDs: api.Definitions(custom, nil), Watched: true, ClientCA: authority.Certificate, Restricted: []string{api.BootstrapUser(cluster)},
	})
	testkit.Check(t, err)
	h := &liveHub{Server: server, kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), seen: map[string]*kube.Object{}}
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	var running sync.WaitGroup
	t.Cleanup(func() {
		stop()
		running.Wait()
		testkit.Check(t, server.Stop())
	})
	testkit.Check(t, server.WriteKubeconfig(h.kubeconfig, hosted.Admin))
	transport, err := rest.TransportFor(server.Config)
	testkit.Check(t, err)
	kinds := kube.NewKinds(api.Builtin, custom)
	view := remote.New(ctx, remote.Connection{Host: server.Config.Host, Requests: transport, Watches: transport}, kinds)

	loop := &reconcile.Loop{Grain: time.Nanosecond, RetryRefusals: true}
	loop.Site = &reconcile.Site{Clock: wallClock{}, Release: release.Table(release.Default), World: unheeding{}, FullFootprint: true}
	for _, agent := range []reconcile.Agent{registration.Agent, registration.Importer, registration.AddOns, registration.Detector, signer.New(authority)} {
		loop.Add(agent, reconcile.Tuning{}, &kube.Client{Reader: view, Identity: agent.Name, Handler: h.withTokens(view.Handle)}, nil)
	}
	view.OnChange = func(c kube.Change) {
		loop.Notify(c, false)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.seen[c.Kind.Name+" "+c.Latest().Key().String()] = c.Latest()
	}
	for _, kind := range kinds {
		testkit.Check(t, view.Follow(&running, hosted.Admin, remote.Scope{Kind: kind}))
	}
	testkit.Check(t, view.Client(hosted.Admin).Ensure(manager.New("", "cluster-manager")))
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			loop.Step()
		}
	})
	return h
}

// withTokens puts a bootstrap token into each import Secret, as the real import controller does, beside an address that leads nowhere.
func (h *liveHub) withTokens(next kube.Handler) kube.Handler {
	return func(r kube.Request) (kube.Response, error) {
		if cluster := r.Object.Namespace; r.Kind.Is(api.Secret) && r.Object.Name == api.ImportSecret(cluster) {
			config := fmt.Appendf(nil, `{clusters: [{name: c, cluster: {server: "https://hub.invalid"}}], users: [{name: u, user: {token: %s}}]}`, h.Tokens[api.BootstrapUser(cluster)])
			manifests := fmt.Appendf(nil, "{apiVersion: v1, kind: Secret, metadata: {name: bootstrap-hub-kubeconfig}, data: {kubeconfig: %s}}", api.BytesOf(config))
			r.Object = r.Object.Copy()
			r.Object.Rest = kube.Of(api.SecretFields{Data: map[string]api.Bytes{api.ImportManifests: api.BytesOf(manifests)}})
		}
		return next(r)
	}
}

func TestAgainstAHubWhoseOwnControllersRun(t *testing.T) {
	t.Parallel()
	const cluster = "sno00001"
	hub := startLiveHub(t, cluster)
	lines := []string{"hub: external", "deadline: 20m", "fleet: [{name: sno, count: 1, install: assisted}]"}
	testkit.Contains(t, start(t, "run", fullScenario(t, lines...), "--kubeconfig", hub.kubeconfig, "--out", t.TempDir()).ends(2),
		"the hub has a ClusterManager", "registration: {off: true} and csr-signer: {off: true}")

	// Eight minutes at this speed put the simulated clock further ahead than the hub allows a lease to be.
	lines = append(lines, "load: {runFor: 8m}",
		"controllers: {registration: {off: true}, cluster-import: {off: true}, addon-manager: {off: true}, cluster-info: {off: true}, csr-signer: {off: true}}")
	runPaced(t, 0, fullScenario(t, lines...), "--kubeconfig", hub.kubeconfig)

	hub.mu.Lock()
	defer hub.mu.Unlock()
	requesters := map[string]int{}
	for name, o := range hub.seen {
		switch {
		case o.Kind == api.CSR.Name:
			requesters[kube.As[api.CSRSpec](o.Spec).Username]++
		case o.Kind == api.ClusterInstance.Name, o.Kind == api.ClusterDeployment.Name, o.Kind == api.BareMetalHost.Name, o.Name == api.AutoImportSecret:
			t.Errorf("the run made %s", name)
		}
	}
	if len(requesters) != 2 || requesters[api.BootstrapUser(cluster)] == 0 || requesters[api.KlusterletSubject(cluster).User] < 3 {
		t.Errorf("the CSRs came from %v", requesters)
	}
	last := hub.seen["ManagedCluster "+cluster]
	_, byHand := last.Annotations[api.NoAutoImport]
	if conditions := api.ConditionsOf(last); !byHand || !conditions.IsTrue(api.ImportSucceeded) || !conditions.IsTrue(api.ClockSynced) {
		t.Errorf("the cluster ended as %s", last.JSON())
	}
}
