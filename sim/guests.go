package sim

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/sim/internal/child"
	"github.com/snosim/snosim/sim/internal/fault"
	"github.com/snosim/snosim/sim/internal/guest"
)

// Controller is a hub controller that runs in the caller's process. config has an identity of its own.
//
// It is called before the rollout, which waits for its first request, and again after each fault that stops it.
// It must run until ctx is done, and then return. If it returns sooner, or panics, the run is invalid.
type Controller func(ctx context.Context, config *rest.Config) error

// SpokeController is a Controller on a real spoke, which reaches both that and the hub. It is called for each, side by side.
type SpokeController func(ctx context.Context, cluster string, spoke, hub *rest.Config) error

// guestCommand stands in the plan for a controller of the options, so that all the run does about a command it does about that too.
// No scenario can have it, for a program's name is never empty.
var guestCommand = []string{""}

func isGuest(c plan.Controller) bool { return slices.Equal(c.Command, guestCommand) }

func (r *run) placeGuests() {
	r.Controllers = withGuests(r.Controllers, r.HubControllers)
	if r.RealSpokes != nil {
		r.RealSpokes = new(*r.RealSpokes)
		r.RealSpokes.Controllers = withGuests(r.RealSpokes.Controllers, r.SpokeControllers)
	}
}

func withGuests[F any](controllers map[string]plan.Controller, guests map[string]F) map[string]plan.Controller {
	for name := range guests {
		controllers = kube.With(controllers, name, plan.Controller{Command: guestCommand})
	}
	return controllers
}

func (r *run) checkGuests(problems *yamlfile.Problems) {
	if len(r.HubControllers)+len(r.SpokeControllers) == 0 {
		return
	}
	refuse := func(cause, hint string) { problems.Add(yamlfile.Position{}, cause, hint) }
	checkGuestNames("Options.HubControllers", r.HubControllers, plan.HubAgents, refuse)
	checkGuestNames("Options.SpokeControllers", r.SpokeControllers, plan.SNOAgents, refuse)
	if r.Hub == plan.Fake {
		refuse("a controller in this process needs a real API server, and the fake hub has none", "set the scenario's hub to embedded, and Options.Embedded to embedded.Start")
	}
	if r.Speed == 0 {
		refuse("a controller in this process needs a paced clock, and the speed is max", "set the scenario's speed to a number, such as 10")
	}
	runs := func(cluster string) bool { return r.Only == nil || slices.Contains(r.Only, cluster) }
	if len(r.SpokeControllers) > 0 && !slices.ContainsFunc(r.Real, runs) {
		refuse("Options.SpokeControllers: none of the clusters that run is a real spoke", "give the scenario realSpokes: {clusters: {count: 1}}")
	}
}

func checkGuestNames[F Controller | SpokeController](option string, guests map[string]F, known []string, refuse func(cause, hint string)) {
	for _, name := range kube.Keys(guests) {
		if !slices.Contains(known, name) {
			refuse(fmt.Sprintf("%s: unknown controller %q", option, name), yamlfile.Suggest(name, known))
		} else if guests[name] == nil {
			refuse(fmt.Sprintf("%s: %s is nil", option, name), "")
		}
	}
}

// hubConfig returns an identity's access to a real hub. On an external one, all have that of the kubeconfig.
func (r *run) hubConfig(identity string) *rest.Config {
	if r.hub.server == nil {
		return rest.CopyConfig(r.hub.config)
	}
	return r.hub.server.ConfigFor(identity)
}

func (r *run) startGuests(ctx context.Context) error {
	for _, g := range slices.Concat(r.hubGuests(), r.spokeGuests()) {
		g.Patience, g.OnExit = child.ReadyWithin, r.fail
		r.guests = append(r.guests, g)
		r.onClose(g.Stop)
		if err := g.Start(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) hubGuests() (guests []*guest.Controller) {
	if r.Shard != 0 {
		return nil
	}
	for _, name := range kube.Keys(r.HubControllers) {
		controller := r.HubControllers[name]
		guests = append(guests, &guest.Controller{
			Identity: name, Place: fault.Hub, Configs: []*rest.Config{r.hubConfig(name)},
			Run: func(ctx context.Context, configs []*rest.Config) error { return controller(ctx, configs[0]) },
		})
	}
	return guests
}

func (r *run) spokeGuests() (guests []*guest.Controller) {
	for _, cluster := range r.Real {
		s := r.snos[cluster]
		if s == nil {
			continue
		}
		for _, name := range kube.Keys(r.SpokeControllers) {
			controller := r.SpokeControllers[name]
			guests = append(guests, &guest.Controller{
				Identity: name, Place: cluster, Configs: []*rest.Config{s.real.server.ConfigFor(name), r.hubConfig(hubIdentity(cluster, name))},
				Run: func(ctx context.Context, configs []*rest.Config) error {
					return controller(ctx, cluster, configs[0], configs[1])
				},
			})
		}
	}
	return guests
}

// endGuests stops them before the run is judged, so that one that panics or hangs on its way out counts.
func (r *run) endGuests() {
	if r.Hold != nil {
		return
	}
	for _, g := range r.guests {
		if err := g.Stop(); err != nil {
			r.fail(err)
		}
	}
}

func (r *run) guestUsage() (used []result.Process) {
	for _, g := range r.guests {
		used = append(used, g.Usage())
	}
	return used
}
