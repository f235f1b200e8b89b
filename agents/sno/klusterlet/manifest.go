package klusterlet

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// The strategies by which a manifest is applied, beside the default, which replaces all but the metadata.
const createOnly, readOnly, serverSideApply = "CreateOnly", "ReadOnly", "ServerSideApply"

// manifest is what became of one of a work's manifests.
type manifest struct {
	api.ManifestMeta
	left *kube.Object // the object as it was left
	err  error
}

func (m manifest) failed() bool { return m.err != nil }

func (k *klusterlet) apply(ordinal int, given *kube.Part, spec *api.WorkSpec) manifest {
	m := manifest{ManifestMeta: api.ManifestMeta{Ordinal: ordinal}}
	wanted, err := kube.ObjectOf(given)
	if err != nil {
		m.err = err
		return m
	}
	gvk := schema.FromAPIVersionAndKind(wanted.APIVersion, wanted.Kind)
	m.Group, m.Version, m.Kind, m.Namespace, m.Name = gvk.Group, gvk.Version, gvk.Kind, wanted.Namespace, wanted.Name
	kind := k.API.Lookup(wanted.APIVersion, wanted.Kind)
	if kind == nil {
		m.err = fmt.Errorf("the server doesn't have a resource type %q", wanted.Kind)
		return m
	}
	m.Resource = kind.Plural
	if !kind.Namespaced {
		m.Namespace = ""
	}
	k.assumeRights(kind)
	m.left, m.err = k.write(wanted, k.objectOf(m.ManifestMeta), configOf(spec, m.ManifestMeta).Update.Type)
	if m.left != nil && kind.Is(api.Deployment) && strings.HasPrefix(m.Namespace, api.AgentNamespace) {
		m.left, m.err = k.runAgent(m.left)
	}
	return m
}

// runAgent has a Deployment of the klusterlet or an add-on be ready, which a hub waits to be fed back. Nothing else runs one on an SNO.
func (k *klusterlet) runAgent(deployment *kube.Object) (*kube.Object, error) {
	replicas := kube.At(deployment.Spec.Tree(), "replicas")
	ready := map[string]any{"replicas": replicas, "updatedReplicas": replicas, "readyReplicas": replicas, "availableReplicas": replicas}
	return k.API.SetStatus(deployment, kube.OfTree(kube.Union(deployment.Status.Map(), ready)))
}

// write brings an object, which may be nil, to what a manifest wants.
func (k *klusterlet) write(wanted, current *kube.Object, strategy string) (*kube.Object, error) {
	switch {
	case strategy == readOnly, current != nil && strategy == createOnly:
		return current, nil
	case wanted.Name == "":
		return nil, errors.New("name must be set in manifest")
	case current == nil:
		fresh := wanted.WithStatus(nil)
		fresh.UID, fresh.ResourceVersion, fresh.OwnerReferences = "", "", nil
		return k.API.Create(fresh)
	case strategy == serverSideApply:
		patch := kube.Without(wanted.Tree(), "status")
		patch["metadata"] = kube.Without(kube.Map(patch["metadata"]), "uid", "resourceVersion", "creationTimestamp")
		return k.API.Patch(current, patch)
	}
	next := current.WithLabels(wanted.Labels).WithAnnotations(wanted.Annotations)
	if !api.Namespace.Describes(wanted.APIVersion, wanted.Kind) { // its spec is the server's own
		next.APIVersion, next.Spec, next.Rest = wanted.APIVersion, wanted.Spec, wanted.Rest
	}
	return k.API.Save(current, next)
}

// assumeRights says so where a real work agent would need a ClusterRole that the SNO lacks. No request is authorized here.
func (k *klusterlet) assumeRights(kind *kube.Kind) {
	grants := func(role *kube.Object) bool {
		return role.Labels[api.AggregateToWork] == "true" && slices.ContainsFunc(kube.List(role.Field("rules")), func(rule any) bool {
			return slices.ContainsFunc(kube.List(kube.At(rule, "apiGroups")), func(group any) bool { return group == kind.Group || group == "*" })
		})
	}
	if !kind.Builtin && kind.Group != api.OperatorGroupOfOCM && !slices.ContainsFunc(k.API.List(api.ClusterRole, ""), grants) {
		k.Assume("The work agent is assumed to have the right to write the kind %s. A real one may need a ClusterRole with the label %s.", kind.Name, api.AggregateToWork)
	}
}

// objectOf returns a manifest's object, or nil.
func (k *klusterlet) objectOf(meta api.ManifestMeta) *kube.Object {
	kind := k.API.Lookup(schema.GroupVersion{Group: meta.Group, Version: meta.Version}.String(), meta.Kind)
	if kind == nil {
		return nil
	}
	return k.API.Get(kind, kube.Key{Namespace: meta.Namespace, Name: meta.Name})
}

// configOf returns the first of a work's configurations that names an object.
func configOf(spec *api.WorkSpec, meta api.ManifestMeta) api.ManifestConfig {
	for _, config := range spec.Configs {
		if identifies(config.ID, meta) {
			return config
		}
	}
	return api.ManifestConfig{}
}

// identifies allows a * in the namespace and the name.
func identifies(id api.ResourceID, meta api.ManifestMeta) bool {
	inNamespace, _ := path.Match(id.Namespace, meta.Namespace) // a broken pattern matches nothing
	named, _ := path.Match(id.Name, meta.Name)
	return id.Group == meta.Group && id.Resource == meta.Resource && inNamespace && named
}
