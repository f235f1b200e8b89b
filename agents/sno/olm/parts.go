package olm

import (
	"strings"
	"sync"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/catalog"
	"github.com/snosim/snosim/internal/kube"
)

// parts holds what is alike on every SNO, so that it is built, and checked by a server, once for the fleet.
type parts struct{ built sync.Map }

// once builds the value of a key. Each type of key has one type of value.
func once[V any](p *parts, key any, build func() V) V {
	known, is := p.built.Load(key)
	if !is {
		known, _ = p.built.LoadOrStore(key, build())
	}
	return known.(V)
}

func (p *parts) componentLabels(pkg, namespace string) map[string]string {
	type key struct{ pkg, namespace string }
	return once(p, key{pkg, namespace}, func() map[string]string { return map[string]string{api.ComponentLabel(pkg, namespace): ""} })
}

// labelledCRD returns a bundle's CRD as it is installed from a namespace.
func (p *parts) labelledCRD(crd *kube.Object, pkg, namespace string) *kube.Object {
	type key struct {
		crd            *kube.Object
		pkg, namespace string
	}
	return once(p, key{crd, pkg, namespace}, func() *kube.Object { return crd.WithLabels(p.componentLabels(pkg, namespace)) })
}

func (p *parts) listedLabels(source kube.Key) map[string]string {
	return once(p, source, func() map[string]string {
		return map[string]string{listedLabel: "true", "catalog": source.Name, "catalog-namespace": source.Namespace}
	})
}

func (p *parts) csvSpec(b *catalog.Bundle, replaces string) *kube.Part {
	type key struct {
		bundle   *catalog.Bundle
		replaces string
	}
	return once(p, key{b, replaces}, func() *kube.Part {
		spec := api.CSVSpec{
			DisplayName: b.Package, Version: b.Version.String(), Replaces: replaces,
			InstallModes: b.InstallModes, CRDs: api.CRDDescriptions{Owned: b.Owned},
		}
		spec.Install.Strategy = "deployment"
		for _, name := range b.Deployments {
			spec.Install.Spec.Deployments = append(spec.Install.Spec.Deployments, api.NamedDeployment{Name: name, Spec: p.deploymentSpec(name)})
		}
		return kube.Of(spec)
	})
}

// deploymentSpec is made up: no operator runs.
func (p *parts) deploymentSpec(name string) *kube.Part {
	return once(p, name, func() *kube.Part {
		const longestLabel = 63
		labels := map[string]any{"name": strings.TrimRight(name[:min(len(name), longestLabel)], ".-")}
		container := map[string]any{"name": "manager", "image": "registry.example.com/" + name}
		return kube.OfTree(map[string]any{
			"replicas": int64(1), "selector": map[string]any{"matchLabels": labels},
			"template": map[string]any{"metadata": map[string]any{"labels": labels}, "spec": map[string]any{"containers": []any{container}}},
		})
	})
}

var deploymentAvailable = kube.OfTree(map[string]any{
	"replicas": int64(1), "updatedReplicas": int64(1), "readyReplicas": int64(1), "availableReplicas": int64(1),
	"conditions": []any{
		map[string]any{"type": "Available", "status": api.True, "reason": "MinimumReplicasAvailable"},
		map[string]any{"type": "Progressing", "status": api.True, "reason": "NewReplicaSetAvailable"},
	},
})
