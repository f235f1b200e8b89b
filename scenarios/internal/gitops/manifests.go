package gitops

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// load returns the objects of a PolicyGenerator's manifest entry, patched.
func (g *generator) load(m *manifestEntry) ([]tree, error) {
	if m.Path == "" {
		return nil, errors.New("a manifest needs a path")
	}
	path, err := g.find(m.At, m.Path)
	if err != nil {
		return nil, err
	}
	isFolder := g.Files.IsDir(path)
	read := g.readFile
	if isFolder {
		read = g.readFolder
	}
	objects, err := read(path)
	switch {
	case err != nil:
		return nil, err
	case len(objects) == 0 && (!isFolder || len(m.Patches) > 0):
		return nil, fmt.Errorf("the manifest %s is empty", m.Path)
	case len(m.Patches) == 0:
		return objects, nil
	case !isFolder && len(objects) == 1 && len(m.Patches) == 1: // only then may a patch rename
		renamed := kube.Without(identity(kube.Map(m.Patches[0].StrictTree())), "apiVersion", "kind")
		objects[0] = kube.Map(kube.MergePatch(objects[0], renamed))
	}
	return g.patch(m, objects)
}

// find returns the path of a manifest or a schema, which must lie below the kustomization's folder.
func (g *generator) find(at yamlfile.Position, name string) (string, error) {
	own := manifest.PathFrom(g.dir, name)
	beside := manifest.PathFrom(filepath.Dir(g.At.File), name)
	exists := g.Files.Stat(own) != nil
	switch {
	case exists && resolved(own) == resolved(g.dir):
		return "", fmt.Errorf("the path %s is the kustomization's own folder, which PolicyGenerator refuses", name)
	case exists && !within(g.dir, own):
		cause := fmt.Sprintf("the path %s is not in the same directory tree as the kustomization, which PolicyGenerator refuses", name)
		return "", yamlfile.Problems{{Position: at, Cause: cause, Hint: "copy it in: a link will not do"}}
	case !exists && g.Files.Stat(beside) != nil:
		return "", yamlfile.Problems{{Position: at, Cause: own + " does not exist", Hint: "paths count from the kustomization's folder, not from the generator's"}}
	}
	return g.findFile(at, g.dir, name)
}

func (g *generator) readFile(path string) (objects []tree, err error) {
	content, err := g.Files.Bytes(path)
	if err != nil {
		return nil, err
	}
	documents, err := yamlfile.Parse(path, content)
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		if !document.IsMap() {
			return nil, yamlfile.Bad(document.Position, "this is not a Kubernetes object")
		}
		objects = append(objects, kube.Map(document.StrictTree()))
	}
	return objects, nil
}

func (g *generator) readFolder(dir string) (objects []tree, err error) {
	if filepath.Ext(g.Files.Kustomization(dir)) != "" {
		built, err := g.kustomize(dir, withoutPlugins)
		for _, m := range built {
			objects = append(objects, m.Tree())
		}
		return objects, err
	}
	files, _, err := g.Files.Entries(dir)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if !slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(file)) {
			continue
		}
		more, err := g.readFile(file)
		if err != nil {
			return nil, err
		}
		objects = append(objects, more...)
	}
	return objects, nil
}

// patch applies strategic-merge patches with kustomize itself, as the real generator does.
func (g *generator) patch(m *manifestEntry, objects []tree) ([]tree, error) {
	var text strings.Builder
	for _, object := range objects {
		if !isIdentified(object) {
			return nil, fmt.Errorf("to be patched, each document of %s needs apiVersion, kind and metadata.name", m.Path)
		}
		text.WriteString(asDocument(object))
	}
	var patches []any
	for _, node := range m.Patches {
		patch := kube.Map(node.StrictTree())
		if len(objects) == 1 {
			own := kube.Map(kube.MergePatch(identity(objects[0]), identity(patch)))
			patch = kube.Union(patch, own, tree{"metadata": kube.Union(kube.Map(patch["metadata"]), kube.Map(own["metadata"]))})
		}
		if !isIdentified(patch) {
			return nil, yamlfile.Bad(node.Position, "this patch needs apiVersion, kind and metadata.name, to tell which object it is for")
		}
		patches = append(patches, tree{"patch": yamlfile.Marshal(patch)})
	}
	files := newView(g.Files)
	kustomization := tree{"resources": []any{"objects.yaml"}, "patches": patches}
	if m.OpenAPI.Path != "" {
		schema, err := g.find(m.At, m.OpenAPI.Path)
		if err != nil {
			return nil, err
		}
		kustomization["openapi"] = tree{"path": inView(schema)}
	}
	files.staged["/objects.yaml"] = []byte(text.String())
	files.staged["/kustomization.yaml"] = kube.OfTree(kustomization).JSON()
	patched, err := runKustomize(files, "/")
	if err != nil {
		return nil, yamlfile.Bad(m.Patches[0].Position, "the patches cannot be applied to %s: %.400s", m.Path, quotedInput.ReplaceAllString(err.Error(), ""))
	}
	return patched, nil
}

func isIdentified(object tree) bool {
	ref := manifest.RefOf(object)
	return ref.Kind != "" && ref.Name != "" && kube.Text(object, "apiVersion") != ""
}

// identity returns just the fields that say which object a tree is.
func identity(object tree) tree {
	ref := manifest.RefOf(object)
	return put(tree{"metadata": put(tree{}, tree{"name": ref.Name, "namespace": ref.Namespace})}, tree{"apiVersion": kube.Text(object, "apiVersion"), "kind": ref.Kind})
}
