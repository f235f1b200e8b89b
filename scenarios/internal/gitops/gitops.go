// Package gitops renders a policy folder as Argo CD would hand it to the hub: plain YAML,
// kustomizations, PolicyGenTemplates and PolicyGenerators. It fetches nothing and runs nothing.
package gitops

import (
	"fmt"
	"path/filepath"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Renderer renders folders. SourceCRs are the folders in which source-crs are also looked for.
type Renderer struct {
	Files     manifest.Files
	SourceCRs []string
}

const sourceFolder = "source-crs"

// Render returns the objects of a file or folder, each once.
func (r Renderer) Render(path string) ([]manifest.Manifest, error) {
	paths, err := r.Files.Walk(path, func(dir string) bool {
		return r.kustomization(dir) != "" || dir != path && filepath.Base(dir) == sourceFolder
	})
	if err != nil {
		return nil, err
	}
	var all []manifest.Manifest
	var problems yamlfile.Problems
	for _, path := range paths {
		var rendered []manifest.Manifest
		switch {
		case r.kustomization(path) != "":
			rendered, err = r.kustomize(path, 0)
		case r.kustomization(filepath.Dir(path)) == path:
			rendered, err = r.kustomize(filepath.Dir(path), 0)
		case r.Files.IsDir(path):
			continue
		default:
			rendered, err = r.file(path, false, 0)
		}
		problems.Take(yamlfile.Position{}, err)
		all = append(all, rendered...)
	}
	all, err = Distinct(all)
	problems.Take(yamlfile.Position{}, err)
	return all, problems.Err()
}

// Distinct drops repeats of an object. Two that differ are an error, unless they are namespaces.
func Distinct(all []manifest.Manifest) (distinct []manifest.Manifest, err error) {
	var problems yamlfile.Problems
	seen := map[string]manifest.Manifest{}
	for _, m := range all {
		key := kube.GroupOf(m.APIVersion) + " " + m.Ref().String()
		if first, repeated := seen[key]; !repeated {
			seen[key], distinct = m, append(distinct, m)
		} else if m.Kind != "Namespace" && !manifest.Fresh(first.Object).SameContent(manifest.Fresh(m.Object)) {
			problems.Add(m.At, fmt.Sprintf("%s is also defined, differently, at %s", m.Ref(), first.At), "keep one, or rename one")
		}
	}
	return distinct, problems.Err()
}

// file returns a file's objects, with generators run. With generators, it may hold nothing else.
func (r Renderer) file(path string, generators bool, depth int) (all []manifest.Manifest, err error) {
	documents, err := r.Files.Documents(path)
	var problems yamlfile.Problems
	problems.Take(yamlfile.Position{}, err)
	for _, document := range documents {
		var rendered []manifest.Manifest
		switch kind := document.Text("kind"); {
		case kind == "PolicyGenTemplate":
			rendered, err = r.policyGenTemplate(document)
		case kind == "PolicyGenerator":
			rendered, err = r.policyGenerator(document, depth)
		case generators || kind == "SiteConfig":
			err = fmt.Errorf("snosim cannot run the generator %s (%s): it knows PolicyGenTemplate and PolicyGenerator", kind, document.Text("apiVersion"))
		default:
			rendered = make([]manifest.Manifest, 1)
			rendered[0], err = manifest.Of(document)
		}
		if problems.Take(document.Position, err); err == nil {
			all = append(all, rendered...)
		}
	}
	return all, problems.Err()
}

// find returns the first of the places that exists, or of the name in the source-crs folders.
func (r Renderer) find(name string, places ...string) (string, error) {
	for _, folder := range r.SourceCRs {
		places = append(places, filepath.Join(folder, name), filepath.Join(filepath.Dir(folder), name), filepath.Join(folder, sourceFolder, name))
	}
	for _, place := range places {
		if r.Files.Stat(place) != nil {
			return place, nil
		}
	}
	return "", fmt.Errorf("%s does not exist (if source-crs are kept elsewhere, name that folder with sourceCRs or --source-crs)", places[0])
}

type tree = map[string]any

// generated makes a manifest of a generator's output.
func generated(at yamlfile.Position, apiVersion, kind, namespace, name string, body tree) manifest.Manifest {
	o, _ := kube.FromTree(kube.Union(body, tree{"apiVersion": apiVersion, "kind": kind})) // it has no metadata to be wrong
	o.Namespace, o.Name = namespace, name
	return manifest.Manifest{Object: o, At: at, Inner: map[history.Ref]yamlfile.Position{}}
}

// plain turns a Go value into a JSON tree.
func plain(value any) any { return kube.Of(value).Tree() }

func checkLength(at yamlfile.Position, namespace, name string) error {
	if len(namespace)+1+len(name) > 63 {
		return yamlfile.Bad(at, "%s.%s is longer than the 63 characters that a namespace and a name may have together", namespace, name)
	}
	return nil
}
