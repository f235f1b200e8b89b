// Package stock is a freshly installed SNO: the kinds that it serves and the objects that it holds.
package stock

import (
	_ "embed"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

//go:embed stock.yaml
var text []byte

type data struct {
	// Namespaced and ClusterScoped list kinds by apiVersion.
	Namespaced    map[string][]string `json:"namespaced"`
	ClusterScoped map[string][]string `json:"clusterScoped"`
	Plurals       map[string]string   `json:"plurals"`
	Namespaces    []string            `json:"namespaces"`
	Operators     []string            `json:"clusterOperators"`
	Operator      map[string]any      `json:"clusterOperator"`
	Objects       []map[string]any    `json:"objects"`
	Claims        map[string]string   `json:"claims"`
	PerCluster    []map[string]any    `json:"perCluster"`
}

var load = sync.OnceValue(func() (d data) {
	documents, err := yamlfile.Parse("stock.yaml", text)
	if err != nil {
		panic(err)
	}
	var problems yamlfile.Problems
	if yamlfile.Decode(documents[0], &d, &problems); problems != nil {
		panic(problems)
	}
	return d
})

// Kinds returns what an SNO serves before anything is installed on it.
func Kinds(set *operators.Set) kube.Kinds {
	var kinds []*kube.Kind
	for namespaced, byVersion := range map[bool]map[string][]string{true: load().Namespaced, false: load().ClusterScoped} {
		for apiVersion, names := range byVersion {
			for _, name := range names {
				kinds = append(kinds, kube.NewKind(apiVersion, name, load().Plurals[name], namespaced))
			}
		}
	}
	return kube.NewKinds(kinds, set.Stock, api.SpokeCustom, api.Builtin)
}

// Namespace returns a namespace as an API server stores it.
func Namespace(name string) *kube.Object {
	return stored(map[string]any{
		"apiVersion": "v1", "kind": "Namespace",
		"metadata": map[string]any{"name": name, "labels": map[string]any{"kubernetes.io/metadata.name": name}},
		"spec":     map[string]any{"finalizers": []any{"kubernetes"}}, "status": map[string]any{"phase": "Active"},
	})
}

// shared holds the objects that are the same on every SNO, so that a fleet stores them once.
var shared = sync.OnceValue(func() (objects []*kube.Object) {
	for _, name := range load().Namespaces {
		objects = append(objects, Namespace(name))
	}
	for _, name := range load().Operators {
		objects = append(objects, stored(kube.With[any](load().Operator, "metadata", map[string]any{"name": name})))
	}
	for _, tree := range load().Objects {
		objects = append(objects, stored(tree))
	}
	return objects
})

func stored(tree map[string]any) *kube.Object {
	o, err := kube.FromTree(tree)
	if err != nil {
		panic(err) // the data is the project's own, and a test loads it
	}
	o.UID, o.ResourceVersion = types.UID("stock-"+o.Kind+"-"+o.Name), "1"
	if strings.Contains(kube.GroupOf(o.APIVersion), ".") {
		o.Generation = 1
	}
	return o
}
