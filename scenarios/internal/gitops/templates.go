package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// assembly gathers the templates of one generated policy.
type assembly struct {
	*generator
	policy       *policyEntry
	templates    []any
	consolidated []any
	uses         map[string]int
}

func (g *generator) templates(p *policyEntry, policy manifest.Manifest) ([]any, error) {
	a := &assembly{generator: g, policy: p, uses: map[string]int{}}
	var problems yamlfile.Problems
	name := ""
	for i := range p.Manifests {
		m := &p.Manifests[i]
		inherit(&m.templateOptions, p.templateOptions)
		objects, err := g.load(m)
		problems.Take(m.At, cmp.Or(err, checkInterval(m.EvaluationInterval.Compliant), checkInterval(m.EvaluationInterval.NonCompliant)))
		for _, object := range objects {
			policy.Inner[manifest.RefOf(object)] = m.At
			before := len(a.consolidated)
			if problems.Take(m.At, a.add(m, object)); len(a.consolidated) > before {
				name = cmp.Or(name, m.Name)
			}
		}
	}
	if a.consolidated != nil {
		a.append(&p.templateOptions, a.configPolicy(name, &p.templateOptions, "object-templates", a.consolidated))
	}
	return a.templates, problems.Err()
}

func (a *assembly) add(m *manifestEntry, object tree) error {
	group, kind := kube.GroupOf(kube.Text(object, "apiVersion")), kube.Text(object, "kind")
	gatekeeper := group == "templates.gatekeeper.sh" || group == "constraints.gatekeeper.sh"
	switch {
	case object["object-templates-raw"] != nil:
		a.append(&m.templateOptions, a.configPolicy(m.Name, &m.templateOptions, "object-templates-raw", object["object-templates-raw"]))
	case kind == "":
		return errors.New("a manifest needs apiVersion and kind")
	case group == api.PolicyGroup && kind == api.Policy.Name:
		return errors.New("a root Policy cannot be a manifest of a generated policy")
	case gatekeeper && isOn(a.policy.InformGatekeeper, true), group == "kyverno.io" && strings.HasSuffix(kind, "Policy") && isOn(a.policy.InformKyverno, true):
		return fmt.Errorf("snosim cannot render the extra inform templates of a %s: set informGatekeeperPolicies or informKyvernoPolicies to false", kind)
	case gatekeeper, group == api.PolicyGroup && strings.HasSuffix(kind, "Policy"):
		a.append(&m.templateOptions, kube.With[any](object, "metadata", kube.Without(kube.Map(object["metadata"]), "namespace")))
	default:
		wanted := put(tree{"complianceType": cmp.Or(m.ComplianceType, "musthave"), "objectDefinition": object}, tree{
			"metadataComplianceType": m.MetadataComplianceType, "recordDiff": m.RecordDiff, "recreateOption": m.RecreateOption, "objectSelector": m.ObjectSelector,
		})
		if isOn(a.policy.Consolidate, true) {
			a.consolidated = append(a.consolidated, wanted)
		} else {
			a.append(&m.templateOptions, a.configPolicy(m.Name, &m.templateOptions, "object-templates", []any{wanted}))
		}
	}
	return nil
}

func (a *assembly) append(options *templateOptions, definition tree) {
	dependencies := options.ExtraDependencies
	if last := len(a.templates) - 1; last >= 0 && isOn(a.policy.OrderManifests, false) {
		previous := kube.At(a.templates[last], "objectDefinition")
		dependencies = []api.Dependency{{APIVersion: kube.Text(previous, "apiVersion"), Kind: kube.Text(previous, "kind"), Name: kube.Text(previous, "metadata", "name")}}
	}
	a.templates = append(a.templates, put(tree{"objectDefinition": definition}, tree{
		"extraDependencies": a.complete(dependencies), "ignorePending": isOn(options.IgnorePending, false),
	}))
}

func (a *assembly) configPolicy(name string, options *templateOptions, field string, content any) tree {
	name = cmp.Or(name, a.policy.Name)
	a.uses[name]++
	return tree{
		"apiVersion": api.ConfigurationPolicy.APIVersion, "kind": api.ConfigurationPolicy.Name,
		"metadata": put(tree{"name": numbered(name, a.uses[name])}, tree{"annotations": a.policy.ConfigAnnotations}),
		"spec": put(tree{field: content, "remediationAction": cmp.Or(options.RemediationAction, "inform"), "severity": cmp.Or(options.Severity, "low")}, tree{
			"evaluationInterval": options.EvaluationInterval, "customMessage": options.CustomMessage,
			"namespaceSelector": options.NamespaceSelector, "pruneObjectBehavior": options.PruneObjectBehavior,
		}),
	}
}

func numbered(name string, use int) string {
	if use == 1 {
		return name
	}
	return name + strconv.Itoa(use)
}

// load returns a manifest entry's objects, patched.
func (g *generator) load(m *manifestEntry) (objects []tree, err error) {
	path, err := g.find(m.Path, filepath.Join(filepath.Dir(g.At.File), m.Path))
	if err != nil {
		return nil, err
	}
	files := []string{path}
	if g.kustomization(path) != "" {
		rendered, err := g.kustomize(path, g.depth+1)
		if files = nil; err != nil {
			return nil, err
		}
		for _, m := range rendered {
			objects = append(objects, m.Tree())
		}
	} else if g.Files.IsDir(path) {
		if files, _, err = g.Files.Entries(path); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		documents, err := g.Files.Documents(file)
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			objects = append(objects, kube.Map(document.StrictTree()))
		}
	}
	if len(m.Patches) == 0 {
		return objects, nil
	}
	return g.patch(m, objects)
}

// patch applies strategic-merge patches with kustomize itself, as the real generator does.
func (g *generator) patch(m *manifestEntry, objects []tree) ([]tree, error) {
	var patches []any
	for _, node := range m.Patches {
		patch := kube.Map(node.StrictTree())
		if len(objects) == 1 {
			if len(m.Patches) == 1 { // only then may it rename
				objects[0] = kube.Map(kube.MergePatch(objects[0], kube.Without(identity(patch), "apiVersion", "kind")))
			}
			patch = kube.Map(kube.MergePatch(identity(objects[0]), identity(patch)))
			patch = kube.Union(kube.Map(node.StrictTree()), patch, tree{"metadata": kube.Union(kube.Map(node.Get("metadata").StrictTree()), kube.Map(patch["metadata"]))})
		}
		if ref := manifest.RefOf(patch); ref.Kind == "" || ref.Name == "" || patch["apiVersion"] == nil {
			return nil, yamlfile.Bad(node.Position, "this patch needs apiVersion, kind and metadata.name, to tell which object it is for")
		}
		patches = append(patches, tree{"patch": yamlfile.Marshal(patch)})
	}
	var text strings.Builder
	for _, object := range objects {
		text.WriteString("---\n" + yamlfile.Marshal(object))
	}
	memory, kustomization := filesys.MakeFsInMemory(), tree{"resources": []any{"objects.yaml"}, "patches": patches}
	if m.OpenAPI.Path != "" {
		schema, err := g.Files.Bytes(filepath.Join(filepath.Dir(g.At.File), m.OpenAPI.Path))
		if kustomization["openapi"] = (tree{"path": "schema.json"}); cmp.Or(err, memory.WriteFile("/schema.json", yamlfile.Text(schema))) != nil {
			return nil, err
		}
	}
	if err := cmp.Or(memory.WriteFile("/objects.yaml", []byte(text.String())), memory.WriteFile("/kustomization.yaml", kube.OfTree(kustomization).JSON())); err != nil {
		return nil, err
	}
	patched, err := runKustomize(memory, "/")
	if err != nil {
		return nil, yamlfile.Bad(m.Patches[0].Position, "the patches cannot be applied to %s: %.400v", m.Path, err)
	}
	return patched, nil
}

// identity returns just the fields that say which object a tree is.
func identity(object tree) tree {
	ref := manifest.RefOf(object)
	return put(tree{"metadata": put(tree{}, tree{"name": ref.Name, "namespace": ref.Namespace})}, tree{"apiVersion": kube.Text(object, "apiVersion"), "kind": ref.Kind})
}
