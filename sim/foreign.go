package sim

import (
	"cmp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/hosted"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/sim/internal/observe"
)

// foreign returns what hears of other processes' requests to an SNO or, with no name, the hub. kinds are those that it starts with.
func (r *run) foreign(sno string, kinds kube.Kinds) func(hosted.Exchange) {
	byResource := map[schema.GroupResource]*kube.Kind{{Group: eventsGroup, Resource: api.Event.Plural}: api.Event}
	for _, kind := range kinds {
		byResource[kind.Resource()] = kind
	}
	return func(e hosted.Exchange) {
		agent, from, _ := strings.Cut(e.Identity, "@")
		request := observe.Request{
			Request: kube.Request{Identity: agent, Verb: e.Verb, DryRun: e.DryRun}, From: cmp.Or(sno, from), Action: e.Action, Part: e.Part,
		}
		if e.Resource != "" {
			cache := r.cacheOf(sno)
			request.Kind = byResource[schema.GroupResource{Group: e.Group, Resource: e.Resource}]
			if request.Kind == nil {
				request.Kind = laterKind(cache, e)
			}
			request.Object = objectOf(cache, request.Kind, e)
		}
		if e.Answer == nil {
			r.observer.ForeignSent(sno, request)
		} else {
			r.observer.ForeignAnswered(sno, request, *e.Answer)
		}
	}
}

// eventsGroup serves the core group's Events under other field names.
const eventsGroup = "events.k8s.io"

func (r *run) cacheOf(sno string) kube.Reader {
	if sno == "" {
		return r.hub.remote
	}
	return r.snos[sno].cluster
}

// laterKind returns a kind that the server did not start with. One that no CRD or body names goes by its resource.
func laterKind(cache kube.Reader, e hosted.Exchange) *kube.Kind {
	name := schema.GroupResource{Group: e.Group, Resource: e.Resource}.String()
	if crd := cache.Get(api.CRD, kube.Key{Name: name}); crd != nil && api.Defined(crd) != nil {
		return api.Defined(crd)
	}
	if e.Sent != nil {
		name = cmp.Or(e.Sent.Kind, name)
	}
	return kube.NewKind(schema.GroupVersion{Group: e.Group, Version: e.Version}.String(), name, e.Resource, e.Key.Namespace != "")
}

// objectOf returns a request's object as an agent would have given it. Where the body has no labels, those of the stored one tell whose it is.
func objectOf(cache kube.Reader, kind *kube.Kind, e hosted.Exchange) *kube.Object {
	object := &kube.Object{}
	if e.Sent != nil {
		object = e.Sent.Copy()
	}
	object.APIVersion, object.Kind, object.Namespace, object.Name = kind.APIVersion, kind.Name, e.Key.Namespace, e.Key.Name
	if kind.Is(api.Namespace) {
		object.Namespace = ""
	}
	if stored := cache.Get(kind, object.Key()); stored != nil && object.Labels == nil {
		object.Labels = stored.Labels
	}
	if regarding := object.Field("regarding"); e.Group == eventsGroup && regarding != nil {
		object.Rest = kube.OfTree(kube.With(object.Rest.Map(), "involvedObject", regarding))
	}
	return object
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
			if !c.Modelled() {
				identities = append(identities, name)
			}
		}
	}
	collect(r.Controllers)
	if r.RealSpokes != nil {
		collect(r.RealSpokes.Controllers)
	}
	return append(identities, r.addOnIdentities()...)
}

// recordComplaints adds the telling lines of the controllers' logs to the history.
func (r *run) recordComplaints() {
	for _, c := range r.children {
		for _, line := range c.Complaints() {
			ago := time.Duration(float64(time.Since(line.Last)) * float64(r.Speed))
			last := history.TimeOf(r.observer.Now().Duration() - ago)
			r.observer.Logged(c.Place, history.Logged{Message: line.Text, Writer: c.Identity, Count: line.Count, Last: last})
		}
	}
}

// controllerUsage stops the user's controllers, unless the hub is held, and returns what they consumed.
func (r *run) controllerUsage() (used []result.Process) {
	for _, c := range r.children {
		if r.Hold == nil {
			c.Stop()
		}
		usage := c.Usage()
		usage.Requests = r.observer.RequestsFrom(c.Place, c.Identity)
		used = append(used, usage)
	}
	return append(used, r.guestUsage()...)
}
