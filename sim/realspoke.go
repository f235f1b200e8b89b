package sim

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/admission"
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
	// gate is nil until the server is stocked: what an SNO starts with is checked as the scenario loads.
	gate atomic.Pointer[admission.Gate]
}

func (s *realSpoke) admission() kube.Admission {
	if gate := s.gate.Load(); gate != nil {
		return gate
	}
	return nil
}

func (s *realSpoke) runsBuiltIn(agent string) bool {
	return s.controllers[agent].Modelled()
}

// makeReal starts the SNO's server, and stocks it.
func (s *sno) makeReal(ctx context.Context) error {
	r, kinds := s.run, slices.Collect(maps.Values(s.Shape.Kinds(s.fleet.kinds)))
	objects := withoutRepeats(s.firstObjects())
	served := kube.NewKinds(kinds, api.AllDefined(objects))
	crds := api.Definitions(kinds, objects)
	for i := range crds {
		crds[i] = manifest.Fresh(crds[i])
	}
	spoke := &realSpoke{controllers: r.RealSpokes.Controllers}
	server, err := r.Embedded(ctx, hosted.Options{
		CRDs: crds, Identities: append(slices.Clone(plan.SNOAgents), history.Timeline), Watched: true,
		Observed: r.foreignIdentities(), Foreign: r.foreign(s.Name, served), Failed: r.fail, Admission: spoke.admission,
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
	s.noteCapabilities()
	spoke.server, s.real, s.cluster = server, spoke, cluster

	// The add-ons that start before the klusterlet does need the cluster's namespace.
	admin := cluster.Client(hosted.Admin)
	for _, o := range append(objects, stock.Namespace(s.Name)) {
		if err = put(admin, o); err != nil {
			return fmt.Errorf("stocking the real spoke %s with %s %s: %s", s.Name, o.Kind, o.Key(), r.Scrub.Replace(err.Error()))
		}
	}
	spoke.gate.Store(s.gate(cluster))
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

// withoutRepeats keeps the last object of each name.
func withoutRepeats(objects []*kube.Object) (kept []*kube.Object) {
	places := map[api.Ref]int{}
	for _, o := range objects {
		ref := api.Ref{APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
		if i, repeated := places[ref]; repeated {
			kept[i] = o
			continue
		}
		places[ref] = len(kept)
		kept = append(kept, o)
	}
	return kept
}

// put gives a real server an object with its status. The server has its CRDs already, and keeps what it made itself.
func put(admin *kube.Client, o *kube.Object) error {
	if o.Kind == api.CRD.Name {
		return nil
	}
	kind, fresh := admin.Lookup(o.APIVersion, o.Kind), manifest.Fresh(o)
	if !kind.HasStatusSubresource {
		return admin.Ensure(fresh.WithStatus(o.Status))
	}
	err := admin.Ensure(fresh)
	created := admin.Get(kind, o.Key())
	if err != nil || created == nil || o.Status == nil || kind.Is(api.Namespace) {
		return err
	}
	_, err = admin.SetStatus(created, o.Status)
	return err
}
