package siteconfig

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/kube"
)

// need is an object that a ClusterInstance names.
type need struct {
	kind *kube.Kind
	key  kube.Key
	// complaint is what the operator says if it is missing.
	complaint string
}

// needsOf returns all but the templates, in the order in which they are looked for.
func needsOf(instance *kube.Object) []need {
	spec := clusterinstance.Of(instance)
	beside := func(name string) kube.Key { return kube.Key{Namespace: instance.Namespace, Name: name} }
	pullSecret := beside(spec.PullSecretRef.Name)
	needs := []need{
		{api.ClusterImageSet, kube.Key{Name: spec.ClusterImageSetNameRef}, "encountered error validating ClusterImageSetNameRef: " + spec.ClusterImageSetNameRef},
		{api.Secret, pullSecret, "failed to validate Pull Secret: [" + named(pullSecret) + "]"},
	}
	for _, ref := range spec.ExtraManifestsRefs {
		needs = append(needs, need{api.ConfigMap, beside(ref.Name), "failed to retrieve ExtraManifest: " + named(beside(ref.Name))})
	}
	for _, node := range spec.Nodes {
		key := beside(node.BmcCredentialsName.Name)
		if node.HostRef != nil {
			key.Namespace = cmp.Or(node.HostRef.Namespace, key.Namespace)
		}
		needs = append(needs, need{api.Secret, key, "failed to validate BMC credentials: " + named(key) + clusterinstance.OfNode(node)})
	}
	return needs
}

func named(key kube.Key) string { return key.Name + " in namespace " + key.Namespace }

func notFound(kind *kube.Kind, name string) error {
	return fmt.Errorf("%s %q not found", kind.ID.Value(), name)
}

func (n need) check(hub kube.Reader) error {
	if hub.Get(n.kind, n.key) != nil {
		return nil
	}
	return fmt.Errorf("%s, err: %w", n.complaint, notFound(n.kind, n.key.Name))
}

func validate(hub kube.Reader, instance *kube.Object) error {
	spec := clusterinstance.Of(instance)
	if spec.ClusterName == "" {
		return errors.New("missing cluster name")
	}
	if err := validateResources(hub, instance); err != nil {
		return fmt.Errorf("resource validation failed: %w", err)
	}
	if err := validateTemplateRefs(hub, spec); err != nil {
		return fmt.Errorf("template reference(s) validation failed: %w", err)
	}
	if err := clusterinstance.Check(spec); err != nil {
		return fmt.Errorf("clusterInstance validation failed: %w", err)
	}
	return nil
}

func validateResources(hub kube.Reader, instance *kube.Object) error {
	if clusterinstance.Of(instance).ClusterImageSetNameRef == "" {
		return errors.New("clusterImageSetNameRef cannot be empty")
	}
	for _, n := range needsOf(instance) {
		if err := n.check(hub); err != nil {
			return err
		}
	}
	return nil
}

func validateTemplateRefs(hub kube.Reader, spec *clusterinstance.Spec) error {
	if len(spec.TemplateRefs) == 0 {
		return errors.New("missing cluster-level TemplateRefs")
	}
	for _, ref := range spec.TemplateRefs {
		key := kube.Key{Namespace: ref.Namespace, Name: ref.Name}
		n := need{api.ConfigMap, key, "failed to validate cluster-level TemplateRef: [" + named(key) + "]"}
		if err := n.check(hub); err != nil {
			return err
		}
	}
	for _, node := range spec.Nodes {
		if len(node.TemplateRefs) == 0 {
			return errors.New("missing node-level template refs" + clusterinstance.OfNode(node))
		}
		for _, ref := range node.TemplateRefs {
			key := kube.Key{Namespace: ref.Namespace, Name: ref.Name}
			n := need{api.ConfigMap, key, "failed to validate node-level TemplateRef: " + named(key) + clusterinstance.OfNode(node)}
			if err := n.check(hub); err != nil {
				return err
			}
		}
	}
	return nil
}
