package tmpl

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
)

// read checks that a lookup is allowed, notes it, and returns where to look.
func (r *Resolver) read(function string, kind *kube.Kind, namespace, name string) (kube.Key, error) {
	if r.Namespace != "" {
		switch {
		case namespace != "" && namespace != r.Namespace && r.Full:
			return kube.Key{}, fmt.Errorf("the namespace argument is restricted to %s", r.Namespace)
		case namespace != "" && namespace != r.Namespace:
			return kube.Key{}, fmt.Errorf("the namespace argument passed to %s is restricted to %s", function, r.Namespace)
		case !kind.Namespaced && !r.MayRead(kind, name):
			return kube.Key{}, fmt.Errorf("lookup of cluster-scoped resource '%s/%s' is not allowed", kind.Name, name)
		}
	}
	// The note keeps the namespace even for a cluster-scoped kind, as the real library's did.
	key := kube.Key{Namespace: cmp.Or(namespace, r.Namespace), Name: name}
	if read := (Read{kind, key}); !slices.Contains(r.Reads, read) {
		r.Reads = append(r.Reads, read)
	}
	if !kind.Namespaced {
		key.Namespace = ""
	}
	return key, nil
}

func (r *Resolver) lookup(apiVersion, kindName, namespace, name string, selectors ...string) (map[string]any, error) {
	kind := r.Cluster.Lookup(apiVersion, kindName)
	if kind == nil {
		if r.Reads = append(r.Reads, Read{Kind: api.CRD}); r.Full {
			return nil, errors.New("one or more API resources are not installed on the API server")
		}
		return nil, nil
	}
	key, err := r.read("lookup", kind, namespace, name)
	if err != nil {
		return nil, err
	}
	if name != "" {
		if o := r.Cluster.Get(kind, key); o != nil {
			return r.treeOf(o), nil
		}
		return nil, nil
	}
	selector, err := labels.Parse(strings.Join(slices.DeleteFunc(selectors, func(s string) bool { return s == "" }), ","))
	if origin, found := r.secrets.originOf(reflect.ValueOf(selectors)); err != nil && found {
		return nil, errors.New(secret.Label(origin) + " is no label selector")
	}
	if err != nil {
		return nil, err
	}
	items := []any{}
	for _, o := range r.Cluster.List(kind, key.Namespace) {
		if selector.Matches(labels.Set(o.Labels)) {
			items = append(items, r.treeOf(o))
		}
	}
	return map[string]any{"items": items}, nil
}

func (r *Resolver) treeOf(o *kube.Object) map[string]any {
	tree := TreeFor(o)
	r.secrets.admit(secret.Place{}, tree)
	return tree
}

// TreeFor returns an object for a template, which may change it: Sprig's set and merge do.
func TreeFor(o *kube.Object) map[string]any { return runtime.DeepCopyJSON(o.Tree()) }

func (r *Resolver) clusterClaim(name string, required bool) (string, error) {
	claim, err := r.lookup(api.SpokeClusterClaim.APIVersion, api.SpokeClusterClaim.Name, "", name)
	if err == nil && len(claim) == 0 && required {
		err = apierrors.NewNotFound(api.SpokeClusterClaim.Resource(), name)
	}
	return kube.Text(claim, "spec", "value"), err
}

// nodesWithRoles lists the nodes that have these roles and no other but worker.
func (r *Resolver) nodesWithRoles(roles ...string) (map[string]any, error) {
	const prefix = "node-role.kubernetes.io/"
	selectors := make([]string, len(roles))
	for i, role := range roles {
		selectors[i] = prefix + role
	}
	nodes, err := r.lookup(api.Node.APIVersion, api.Node.Name, "", "", selectors...)
	return map[string]any{"items": slices.DeleteFunc(kube.List(nodes["items"]), func(node any) bool {
		return slices.ContainsFunc(kube.Keys(kube.Map(kube.At(node, "metadata", "labels"))), func(label string) bool {
			role, isRole := strings.CutPrefix(label, prefix)
			return isRole && role != "worker" && !slices.Contains(roles, role)
		})
	})}, err
}

func (r *Resolver) skipObject(args ...any) (string, error) {
	if len(args) > 1 {
		return "", fmt.Errorf("expected one optional boolean argument but received %d arguments", len(args))
	}
	skip, isBool := append(args, true)[0].(bool)
	if !isBool {
		return "", fmt.Errorf("expected boolean but received '%v'", args[0])
	}
	r.skipped = r.skipped || skip
	return "", nil
}
