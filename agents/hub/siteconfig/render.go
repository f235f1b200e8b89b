package siteconfig

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Namespace holds the operator's own template ConfigMaps.
const Namespace = "open-cluster-management"

//go:embed templates
var templateFiles embed.FS

// Templates returns the operator's template ConfigMaps. A file's name lists the ConfigMaps that hold it.
func Templates(behaviour *release.Behaviour) (configMaps []*kube.Object) {
	files, _ := fs.Glob(templateFiles, "templates/*") // the pattern is valid
	for _, name := range [...]string{"ai-cluster", "ai-node", "ibi-cluster", "ibi-node"} {
		data := map[string]any{}
		for _, file := range files {
			if parts := strings.Split(path.Base(file), "."); parts[0] == name || strings.HasSuffix(name, "-"+parts[0]) {
				text, _ := templateFiles.ReadFile(file) // it is embedded
				data[parts[1]] = asReleased(string(text), behaviour)
			}
		}
		configMap := api.ConfigMap.New(Namespace, name+"-templates-v1")
		configMap.Rest = kube.OfTree(map[string]any{"data": data})
		configMaps = append(configMaps, configMap)
	}
	return configMaps
}

// asReleased makes the two slips that the image-based templates once had.
func asReleased(text string, behaviour *release.Behaviour) string {
	if behaviour.HostNotMarked {
		text = strings.Replace(text, "  online: false\n  externallyProvisioned: true\n", "  online: true\n", 1)
	}
	if behaviour.MachineNetworkAtRoot {
		text = strings.Replace(text, "\n  machineNetworks:", "\nmachineNetwork:", 1)
	}
	return text
}

var functions = template.FuncMap(kube.With[any](tmpl.General, "toYaml", func(value any) string {
	return strings.TrimSuffix(yamlfile.Marshal(kube.Of(value).Tree()), "\n")
}))

// programs holds a ConfigMap's templates, compiled once for the fleet.
type programs struct {
	list []*tmpl.Program
	err  error
}

func compile(configMap *kube.Object) programs {
	return kube.Memo(configMap.Rest, func() (p programs) {
		data := kube.Map(configMap.Field("data"))
		for _, key := range kube.Keys(data) {
			program, err := tmpl.Compile(kube.Text(data, key), "{{", "}}", functions)
			if err != nil {
				return programs{err: fmt.Errorf("template %s of ConfigMap %s: %w", key, configMap.Key(), err)}
			}
			p.list = append(p.list, program)
		}
		return p
	})
}

// Render returns a ClusterInstance's objects in the order in which they go out. templates finds a
// template ConfigMap, or returns nil.
func Render(site *reconcile.Site, instance *kube.Object, templates func(kube.Key) *kube.Object) (objects []*kube.Object, err error) {
	spec := kube.As[instanceSpec](instance.Spec)
	vars := specialVars{InstallConfigOverrides: spec.InstallConfigOverrides}
	for _, node := range spec.Nodes {
		if cmp.Or(node.Role, "master") == "master" {
			vars.ControlPlaneAgents++
		} else {
			vars.WorkerAgents++
		}
	}
	for _, node := range append([]nodeSpec{{TemplateRefs: spec.TemplateRefs}}, spec.Nodes...) {
		vars.CurrentNode = node
		for _, ref := range node.TemplateRefs {
			configMap := templates(kube.Key{Namespace: ref.Namespace, Name: ref.Name})
			if configMap == nil {
				return nil, fmt.Errorf("configmaps %q not found", ref.Name)
			}
			rendered, err := run(site, configMap, spec, vars)
			if err != nil {
				return nil, err
			}
			objects = append(objects, rendered...)
		}
	}
	for _, o := range objects {
		o.Labels[ownedBy] = instance.Namespace + "_" + instance.Name
	}
	slices.SortStableFunc(objects, func(a, b *kube.Object) int {
		return cmp.Or(cmp.Compare(wave(a), wave(b)), strings.Compare(a.Kind, b.Kind))
	})
	return objects, nil
}

func run(site *reconcile.Site, configMap *kube.Object, spec *instanceSpec, vars specialVars) (objects []*kube.Object, err error) {
	compiled, node := compile(configMap), vars.CurrentNode
	lookup := func(name string) any {
		if fn := tmpl.Repeatable(name, site.Now().UTC(), site.Draws.For("siteconfig", spec.ClusterName)); fn != nil {
			return fn
		}
		return functions[name]
	}
	extra := func(ofNode, ofCluster byKind, kind string) map[string]string {
		if entries, given := ofNode[kind]; given {
			return entries
		}
		return ofCluster[kind]
	}
	for _, program := range compiled.list {
		text, err := site.Templates.Run(program, tmpl.Job{Owner: configMap.Key().String(), Hub: true}, site.Now(), struct {
			Spec        *instanceSpec
			SpecialVars specialVars
		}{spec, vars}, lookup)
		var tree any
		if err == nil {
			tree, err = tmpl.ParseYAML(text)
		}
		if err != nil {
			return nil, fmt.Errorf("a template of ConfigMap %s: %w", configMap.Key(), err)
		}
		if kind := kube.Text(tree, "kind"); tree == nil || slices.Contains(spec.SuppressedManifests, kind) || slices.Contains(node.SuppressedManifests, kind) {
			continue
		}
		o, err := kube.FromTree(kube.Map(tree))
		if err != nil {
			return nil, fmt.Errorf("a template of ConfigMap %s: %w", configMap.Key(), err)
		}
		o.Labels = kube.Union(extra(node.ExtraLabels, spec.ExtraLabels, o.Kind), o.Labels)
		o.Annotations = kube.Union(extra(node.ExtraAnnotations, spec.ExtraAnnotations, o.Kind), o.Annotations)
		objects = append(objects, o)
	}
	return objects, compiled.err
}

func wave(o *kube.Object) int {
	number, _ := strconv.Atoi(o.Annotations["siteconfig.open-cluster-management.io/sync-wave"])
	return number
}
