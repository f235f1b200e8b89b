package sim

import (
	"strings"

	"github.com/snosim/snosim/internal/result"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
)

// foreign returns what hears of other processes' requests to an SNO or, with no name, the hub.
func (r *run) foreign(sno string, kinds kube.Kinds) func(hosted.Exchange) {
	byResource := map[[2]string]*kube.Kind{}
	for _, kind := range kinds {
		byResource[[2]string{kind.Group, kind.Plural}] = kind
	}
	return func(e hosted.Exchange) {
		request := kube.Request{Identity: e.Identity, Verb: e.Verb, Kind: byResource[[2]string{e.Group, e.Resource}]}
		if request.Kind != nil {
			if request.Object = request.Kind.New(e.Key.Namespace, e.Key.Name); request.Kind.Is(api.Namespace) {
				request.Object.Namespace = ""
			}
		}
		r.observer.Foreign(sno, request, e.Err)
	}
}

// hubIdentity returns the name under which the controller of an SNO or, with "", the hub is known to the hub.
// Each spoke's has its own, so that their requests can be told apart.
func hubIdentity(place, agent string) string { return strings.TrimSuffix(agent+"@"+place, "@") }

// addOnIdentities returns the hub's identities for the controllers of real spokes.
func (r *run) addOnIdentities() (identities []string) {
	for _, cluster := range r.Real {
		for _, agent := range kube.Keys(r.RealSpokes.Controllers) {
			identities = append(identities, hubIdentity(cluster, agent))
		}
	}
	return identities
}

// foreignIdentities returns the agents whose place other processes may take.
func (r *run) foreignIdentities() (identities []string) {
	collect := func(controllers map[string]plan.Controller) {
		for name, c := range controllers {
			if c.Off || c.Command != nil {
				identities = append(identities, name)
			}
		}
	}
	if collect(r.Controllers); r.RealSpokes != nil {
		collect(r.RealSpokes.Controllers)
	}
	return identities
}

// controllerUsage stops the user's controllers, unless the hub is held, and returns what they consumed.
func (r *run) controllerUsage() (used []result.Process) {
	for _, c := range r.children {
		if r.Hold == nil {
			c.Stop()
		}
		usage := c.Usage()
		usage.Requests = r.observer.RequestsOf(c.Identity)
		used = append(used, usage)
	}
	return append(used, r.guestUsage()...)
}
