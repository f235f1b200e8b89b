package external

import (
	"cmp"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Guard returns a handler that labels what the run creates, and refuses to change anything that
// is neither so labelled nor in the namespace of one of the run's clusters.
func (h *Hub) Guard(hub kube.Reader, next kube.Handler) kube.Handler {
	ours := func(o *kube.Object) bool { return o != nil && o.Labels[api.RunLabel] == h.RunID }
	return func(r kube.Request) (kube.Response, error) {
		if !r.IsWrite() {
			return next(r)
		}
		if r.Verb == kube.Delete && r.Object.Name == "" {
			r.Object = r.Object.WithLabels(map[string]string{api.RunLabel: h.RunID})
		}
		existing, home := cmp.Or(hub.Get(r.Kind, r.Object.Key()), r.Object), hub.Get(api.ManagedCluster, kube.Key{Name: r.Object.Namespace})
		allowed := ours(existing) || ours(home) || ours(hub.Get(api.Namespace, kube.Key{Name: r.Object.Namespace}))
		if r.Verb == kube.Create {
			allowed = (home == nil || ours(home)) && !h.servesForeign(hub, r.Object)
		}
		if !allowed {
			return kube.Response{}, apierrors.NewForbidden(r.Kind.Resource(), r.Object.Name, fmt.Errorf("it is not of the snosim run %s", h.RunID))
		}
		if (r.Verb == kube.Create || r.Verb == kube.Update && ours(existing)) && !ours(r.Object) {
			r.Object = r.Object.WithLabels(map[string]string{api.RunLabel: h.RunID})
		}
		return next(r)
	}
}

// servesForeign reports whether a new object would belong to one that is not the run's, as a CGU of a foreign cluster would.
func (h *Hub) servesForeign(hub kube.Reader, o *kube.Object) bool {
	if api.IsReplica(o) {
		root := hub.Get(api.Policy, api.RootOf(o.Name))
		return root != nil && root.Labels[api.RunLabel] != h.RunID
	}
	owner, owned := api.OwnerRef(o)
	kind := hub.Lookup(owner.APIVersion, owner.Kind)
	if !owned || kind == nil {
		return false
	}
	found := cmp.Or(hub.Get(kind, kube.Key{Namespace: o.Namespace, Name: owner.Name}), hub.Get(kind, kube.Key{Name: owner.Name}))
	return found != nil && found.Labels[api.RunLabel] != h.RunID
}
