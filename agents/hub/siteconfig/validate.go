package siteconfig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Prerequisites returns empty stand-ins for the ClusterImageSet, Secrets and manifest ConfigMaps
// that a ClusterInstance names.
func Prerequisites(instance *kube.Object) []*kube.Object {
	spec := kube.As[instanceSpec](instance.Spec)
	objects := []*kube.Object{ImageSet(spec.ClusterImageSetNameRef), api.Secret.New(instance.Namespace, spec.PullSecretRef.Name)}
	for _, ref := range spec.ExtraManifestsRefs {
		objects = append(objects, api.ConfigMap.New(instance.Namespace, ref.Name))
	}
	for _, node := range spec.Nodes {
		namespace := instance.Namespace
		if node.HostRef != nil {
			namespace = cmp.Or(node.HostRef.Namespace, namespace)
		}
		objects = append(objects, api.Secret.New(namespace, node.BmcCredentialsName.Name))
	}
	return objects
}

var imageSetSpec = kube.OfTree(map[string]any{"releaseImage": "registry.example.com/release:latest"})

// ImageSet returns a ClusterImageSet.
func ImageSet(name string) *kube.Object {
	return api.ClusterImageSet.New("", name).WithSpec(imageSetSpec)
}

func validate(hub kube.Reader, instance *kube.Object) error {
	spec := kube.As[instanceSpec](instance.Spec)
	if spec.ClusterName == "" {
		return errors.New("missing cluster name")
	}
	needed, documents, masters := Prerequisites(instance), []string{spec.InstallConfigOverrides, spec.IgnitionConfigOverride}, 0
	for i, node := range append([]nodeSpec{{TemplateRefs: spec.TemplateRefs}}, spec.Nodes...) {
		if len(node.TemplateRefs) == 0 {
			return errors.New("the cluster and each node need templateRefs")
		}
		for _, ref := range node.TemplateRefs {
			needed = append(needed, api.ConfigMap.New(ref.Namespace, ref.Name))
		}
		if documents = append(documents, node.InstallerArgs, node.IgnitionConfigOverride); i > 0 && cmp.Or(node.Role, "master") == "master" {
			masters++
		}
	}
	for _, o := range needed {
		if hub.Get(hub.Lookup(o.APIVersion, o.Kind), o.Key()) == nil {
			return fmt.Errorf("%s %s not found", o.Kind, o.Key())
		}
	}
	for _, document := range documents {
		if document != "" && !json.Valid([]byte(document)) {
			return errors.New("installConfigOverrides, ignitionConfigOverride and installerArgs must be valid JSON")
		}
	}
	if masters == 0 || masters > 1 && spec.ClusterType == "SNO" {
		return fmt.Errorf("%d control-plane nodes: at least one is required, and an SNO has exactly one", masters)
	}
	return nil
}

// TemplatesElsewhere returns copies of those of the operator's own templates that a ClusterInstance
// looks for in another namespace, as it does where the operator is installed in that one.
func TemplatesElsewhere(instance *kube.Object, own []*kube.Object) (objects []*kube.Object) {
	spec := kube.As[instanceSpec](instance.Spec)
	for _, node := range append([]nodeSpec{{TemplateRefs: spec.TemplateRefs}}, spec.Nodes...) {
		for _, ref := range node.TemplateRefs {
			for _, configMap := range own {
				if configMap.Name == ref.Name && configMap.Namespace != ref.Namespace && ref.Namespace != "" {
					moved := configMap.Copy()
					moved.Namespace = ref.Namespace
					objects = append(objects, api.Namespace.New("", ref.Namespace), moved)
				}
			}
		}
	}
	return objects
}
