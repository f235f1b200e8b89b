package sim

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/kube/remote"
)

// realSpoke is an embedded API server behind an SNO, on which real add-ons can run.
type realSpoke struct {
	server      *hosted.Server
	controllers map[string]plan.Controller
}

func (s *realSpoke) runsBuiltIn(agent string) bool {
	return !s.controllers[agent].Off && s.controllers[agent].Command == nil
}

// makeReal starts the SNO's server, and stocks it.
func (s *sno) makeReal(ctx context.Context) error {
	r, kinds := s.run, slices.Collect(maps.Values(s.fleet.kinds))
	served := kube.NewKinds(kinds, api.AllDefined(r.SNOSeed))
	server, err := r.Embedded(ctx, hosted.Options{
		CRDs: api.Definitions(kinds, r.SNOSeed), Identities: append(slices.Clone(plan.SNOAgents), history.Timeline), Watched: true,
		Observed: r.foreignIdentities(), Foreign: r.foreign(s.Name, served), Failed: r.fail,
	})
	if err != nil {
		return err
	}
	r.onClose(server.Stop)
	connection, err := r.connect(server.Config, server)
	if err != nil {
		return err
	}
	connection.Requests = server.Direct
	cluster := remote.New(r.life, connection, served)
	s.real, s.cluster = &realSpoke{server, r.RealSpokes.Controllers}, cluster

	// The server has its own default namespaces, and a namespace for the add-ons that start before the klusterlet does.
	admin := cluster.Client(hosted.Admin)
	for _, o := range slices.Concat(stock.Objects(s.Name, s.NodeImages), r.SNOSeed, []*kube.Object{stock.Namespace(s.Name)}) {
		if o.Kind == api.CRD.Name {
			continue
		}
		if err = admin.Ensure(manifest.Fresh(o)); err == nil && o.Status != nil && o.Kind != api.Namespace.Name {
			_, err = admin.SetStatus(admin.Get(admin.Lookup(o.APIVersion, o.Kind), o.Key()), o.Status)
		}
		if err != nil {
			return fmt.Errorf("stocking the real spoke %s: %w", s.Name, err)
		}
	}
	var scopes []remote.Scope
	for _, kind := range served {
		scopes = append(scopes, remote.Scope{Kind: kind})
	}
	known := maps.Clone(served)
	cluster.OnChange = func(c kube.Change) {
		// A kind that an operator or a policy brings needs a watch of its own, once the server has taken it up.
		if s.changed(c); c.Kind.Is(api.CRD) && api.ConditionsOf(c.New).IsTrue("Established") {
			if kind := api.Defined(c.New); kind != nil && known[kind.ID.Value()] == nil {
				known[kind.ID.Value()] = kind
				r.running.Go(func() { cluster.FollowWhenServed(hosted.Admin, remote.Scope{Kind: kind}) })
			}
		}
	}
	kubeconfig, err := r.kubeconfigFor(server, hosted.Admin)
	if r.Say(fmt.Sprintf("%s is a real spoke: KUBECONFIG=%s", s.Name, kubeconfig)); err != nil {
		return err
	}
	return cluster.Follow(&r.running, hosted.Admin, scopes...)
}
