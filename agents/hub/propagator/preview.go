package propagator

import (
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Preview returns the spec that a root's replica on a cluster would get now, and what that rests on. It writes nothing.
func Preview(hub kube.Reader, site *reconcile.Site, root *kube.Object, cluster string) (spec *kube.Part, reads []tmpl.Read) {
	key := replicaKey(root.Key(), cluster)
	if replica := hub.Get(api.Policy, key); replica != nil {
		spec = replica.Spec // it stays so unless there is a write
	}
	pretend := func(r kube.Request) (kube.Response, error) {
		if r.Verb == kube.Get {
			return answerGet(hub, r)
		}
		if r.IsWrite() && r.Kind.Is(api.Policy) {
			spec = r.Object.Spec
		}
		return kube.Response{Object: r.Object}, nil
	}
	p := &propagator{Env: &reconcile.Env{Site: site, API: &kube.Client{Reader: hub, Handler: pretend}}}
	_ = p.writeReplica(root, cluster, binding.Select(hub, root.Key(), cluster)) // after a failure the spec stays, as the replica would
	return spec, p.inputs.byReplica[key]
}

func answerGet(hub kube.Reader, r kube.Request) (kube.Response, error) {
	found := hub.Get(r.Kind, r.Object.Key())
	if found == nil {
		return kube.Response{}, apierrors.NewNotFound(r.Kind.Resource(), r.Object.Name)
	}
	return kube.Response{Object: found}, nil
}
