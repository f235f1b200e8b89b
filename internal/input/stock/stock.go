// Package stock is a freshly installed SNO: the kinds that it serves and the objects that it holds.
// A Shape says how one differs from the stock one, by its version, its site and the user's own objects.
package stock

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

//go:embed data
var files embed.FS

// data is all the files together.
type data struct {
	// Namespaced and ClusterScoped list kinds by apiVersion.
	Namespaced    map[string][]string `json:"namespaced"`
	ClusterScoped map[string][]string `json:"clusterScoped"`
	Plurals       map[string]string   `json:"plurals"`
	Namespaces    []string            `json:"namespaces"`
	Operators     []string            `json:"clusterOperators"`
	Operator      map[string]any      `json:"clusterOperator"`
	Claims        map[string]string   `json:"claims"`
	Config        []map[string]any    `json:"config"`
	Credentials   []map[string]any    `json:"credentials"`
	Objects       []map[string]any    `json:"objects"`
	Partitioning  []map[string]any    `json:"partitioning"`
	Capabilities  []capability        `json:"capabilities"`
	BaselineSets  []string            `json:"baselineSets"`
}

var load = sync.OnceValue(func() (d data) {
	names, _ := fs.Glob(files, "data/*.yaml") // the pattern is valid
	for _, name := range names {
		text, _ := files.ReadFile(name) // it is embedded
		yamlfile.MustDecode(name, text, &d)
	}
	return d
})

// Kinds returns what an SNO with every capability serves before anything is installed on it.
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
	return fromTree(map[string]any{
		"apiVersion": "v1", "kind": "Namespace",
		"metadata": map[string]any{"name": name, "labels": map[string]any{"kubernetes.io/metadata.name": name}},
		"spec":     map[string]any{"finalizers": []any{"kubernetes"}}, "status": map[string]any{"phase": "Active"},
	})
}

// templates holds the objects of an SNO with every capability, with their placeholders.
var templates = sync.OnceValue(func() (objects []*kube.Object) {
	d := load()
	for _, name := range d.Namespaces {
		objects = append(objects, Namespace(name))
	}
	for _, name := range kube.Keys(d.Claims) {
		objects = append(objects, fromTree(map[string]any{
			"apiVersion": api.SpokeClusterClaim.APIVersion, "kind": api.SpokeClusterClaim.Name,
			"metadata": map[string]any{"name": name, "labels": map[string]any{api.HubManagedLabel: ""}},
			"spec":     map[string]any{"value": d.Claims[name]},
		}))
	}
	for _, trees := range [...][]map[string]any{d.Config, d.Credentials, d.Objects} {
		for _, tree := range trees {
			objects = append(objects, fromTree(tree))
		}
	}
	return objects
})

func fromTree(tree map[string]any) *kube.Object {
	o, err := kube.FromTree(tree)
	if err != nil {
		panic(err) // the data is the project's own, and a test loads it
	}
	return stored(o)
}

// stored returns a copy with what a server stamps.
func stored(o *kube.Object) *kube.Object {
	o = o.Copy()
	group := kube.GroupOf(o.APIVersion)
	o.UID = types.UID("stock-" + strings.TrimSuffix(o.Kind+"."+group, ".") + "-" + o.Key().String())
	o.ResourceVersion = "1"
	if strings.Contains(group, ".") {
		o.Generation = max(o.Generation, 1)
	}
	return o
}

// id is equal for two descriptions of one object.
type id struct {
	group, kind string
	kube.Key
}

func idOf(o *kube.Object) id { return id{kube.GroupOf(o.APIVersion), o.Kind, o.Key()} }
