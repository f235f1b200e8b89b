package tmpl

import (
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// clusterFuncs are the functions that need a Resolver.
var clusterFuncs = strings.Fields(`lookup fromConfigMap fromSecret copyConfigMapData copySecretData fromClusterClaim
	lookupClusterClaim getNodesWithExactRoles hasNodesWithExactRoles protect skipObject`)

// Functions names all that a policy's templates may call in some release.
func Functions() []string {
	return slices.Concat(kube.Keys(General), kube.Keys(policyFuncs), clusterFuncs)
}

// function returns the implementation of a template function, or nil if there is none here.
func (r *Resolver) function(name string) any {
	switch name {
	case "lookup":
		return r.lookup
	case "fromConfigMap":
		return func(namespace, object, key string) (string, error) {
			return r.value(name, api.ConfigMap, namespace, object, key)
		}
	case "fromSecret":
		return func(namespace, object, key string) (string, error) {
			return r.value(name, api.Secret, namespace, object, key)
		}
	case "copyConfigMapData":
		return func(namespace, object string) (string, error) {
			return r.copyData(name, api.ConfigMap, namespace, object)
		}
	case "copySecretData":
		return func(namespace, object string) (string, error) { return r.copyData(name, api.Secret, namespace, object) }
	case "fromClusterClaim", "lookupClusterClaim":
		return func(claim string) (string, error) { return r.clusterClaim(claim, name == "fromClusterClaim") }
	case "getNodesWithExactRoles":
		return r.nodesWithRoles
	case "hasNodesWithExactRoles":
		return func(roles ...string) (bool, error) {
			nodes, err := r.nodesWithRoles(roles...)
			return len(kube.List(nodes["items"])) > 0, err
		}
	case "indent":
		return r.indent
	case "protect":
		return r.protect
	case "skipObject":
		if r.Hub {
			return nil
		}
		return r.skipObject
	}
	if fn := policyFuncs[name]; fn != nil {
		return fn
	}
	fn := r.general(name)
	if name == lenFunc {
		fn = length
	}
	if unordered[name] || orderBlind[name] || keepsOrder[name] {
		return wrap(name, fn, r.order.watch)
	}
	return fn
}

// general returns a function of General, on the simulated clock and the seed.
func (r *Resolver) general(name string) any {
	if fn := clockFunc(name, r.Now.UTC()); fn != nil {
		return fn
	}
	if fn := randomFunc(name, func() draw.Stream { return r.drawFor(name) }); fn != nil {
		return fn
	}
	return General[name]
}
