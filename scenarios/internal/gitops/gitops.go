// Package gitops renders a folder as Argo CD would hand it to the hub: plain YAML, kustomizations,
// PolicyGenTemplates, PolicyGenerators and SiteConfigs. It fetches nothing and runs nothing.
package gitops

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// Renderer renders folders. SourceCRs stand for the generators' image.
type Renderer struct {
	Files     manifest.Files
	SourceCRs []Source
}

// job is one call of Render.
type job struct {
	Renderer
	notes   []manifest.Note
	missing []missingSource
	refused []*refusal
	// building are the kustomizations that are being built, outermost first. built counts all.
	building []string
	built    int
	// layouts holds the folders of source-crs that have been listed.
	layouts map[string]*layout
}

// Root is a file or folder to render, and where it was named.
type Root struct {
	Path string
	At   yamlfile.Position
}

// Render returns the objects of files and folders, each once. A root that has none is an error.
func (r Renderer) Render(roots ...Root) ([]manifest.Manifest, error) {
	j := &job{Renderer: r, layouts: map[string]*layout{}}
	var all []manifest.Manifest
	var problems yamlfile.Problems
	for _, root := range roots {
		rendered, err := j.render(root.Path)
		if err == nil && len(rendered) == 0 {
			err = fmt.Errorf("%s holds no object", root.Path)
		}
		problems.Take(root.At, err)
		all = append(all, rendered...)
	}
	all, err := Distinct(all)
	problems.Take(yamlfile.Position{}, err)
	problems = slices.DeleteFunc(problems, func(p yamlfile.Problem) bool { return p.Cause == errToldOnce.Error() })
	problems = slices.Concat(problems, j.tellRefused(), j.tellMissing())
	for i := range all {
		all[i].Notes = slices.Concat(all[i].Notes, j.notes)
	}
	r.showAddresses(all, problems)
	return all, problems.Err()
}

func (j *job) render(root string) (all []manifest.Manifest, err error) {
	paths, err := j.Files.Walk(root, func(dir string) bool {
		return j.Files.Kustomization(dir) != "" || j.Files.IsChart(dir) || dir != root && filepath.Base(dir) == sourceFolder
	})
	if err != nil {
		return nil, err
	}
	if j.Files.Stat(root) == nil {
		return nil, fmt.Errorf("%s does not exist", root)
	}
	var problems yamlfile.Problems
	for _, path := range paths {
		rendered, err := j.renderEntry(path)
		problems.Take(yamlfile.Position{}, err)
		all = append(all, rendered...)
	}
	return all, problems.Err()
}

func (j *job) renderEntry(path string) ([]manifest.Manifest, error) {
	switch {
	case j.Files.Kustomization(path) != "":
		return j.kustomize(path, withPlugins)
	case j.Files.Kustomization(filepath.Dir(path)) == path:
		return j.kustomize(filepath.Dir(path), withPlugins)
	case j.Files.IsChart(path):
		return nil, j.refuse(helm, yamlfile.Position{File: filepath.Join(path, "Chart.yaml"), Line: 1}, path)
	case j.Files.IsDir(path):
		return nil, nil
	}
	return j.loneFile(path)
}

// loneFile returns the objects of a file outside any build. Its generators run as if a kustomization beside it listed them.
func (j *job) loneFile(path string) (all []manifest.Manifest, err error) {
	documents, err := j.Files.Documents(path)
	var problems yamlfile.Problems
	problems.Take(yamlfile.Position{}, err)
	dir := filepath.Dir(path)
	if kustomization := j.Files.Kustomization(dir); kustomization != "" {
		j.assume(yamlfile.Position{File: kustomization, Line: 1}, "Files of %s were read by themselves, without what its kustomization adds or changes.", dir)
	}
	for _, document := range documents {
		rendered, err := j.generateOrTake(document, dir)
		problems.Take(document.Position, err)
		if err == nil {
			all = append(all, rendered...)
		}
	}
	return all, problems.Err()
}

func (j *job) generateOrTake(document *yamlfile.Node, dir string) ([]manifest.Manifest, error) {
	if generatorOf(document) != nil {
		return j.generate(document, dir)
	}
	m, err := manifest.Of(document)
	return []manifest.Manifest{m}, err
}

// Distinct drops repeats of an object. Two that differ are an error, unless they are namespaces.
func Distinct(all []manifest.Manifest) (distinct []manifest.Manifest, err error) {
	var problems yamlfile.Problems
	seen := map[string]manifest.Manifest{}
	for _, m := range all {
		key := kube.GroupOf(m.APIVersion) + " " + m.Ref().String()
		first, repeated := seen[key]
		if !repeated {
			seen[key] = m
			distinct = append(distinct, m)
		} else if m.Kind != "Namespace" && !manifest.Fresh(first.Object).SameContent(manifest.Fresh(m.Object)) {
			problems.Add(m.At, fmt.Sprintf("%s is also defined, differently, at %s", m.Ref(), first.At), "keep one, or rename one")
		}
	}
	return distinct, problems.Err()
}

func (j *job) note(note manifest.Note) {
	if !slices.ContainsFunc(j.notes, func(other manifest.Note) bool { return other.Message == note.Message }) {
		j.notes = append(j.notes, note)
	}
}

func (j *job) assume(at yamlfile.Position, format string, args ...any) {
	j.note(manifest.Note{At: at, Message: fmt.Sprintf(format, args...)})
}

func (j *job) warn(at yamlfile.Position, message, try string) {
	j.note(manifest.Note{Class: result.ClassScenario, At: at, Message: message, Try: try})
}

type tree = map[string]any

// generated makes a manifest of a generator's output.
func generated(at yamlfile.Position, kind *kube.Kind, namespace, name string, body tree) manifest.Manifest {
	o, _ := kube.FromTree(kube.Union(body, tree{"apiVersion": kind.APIVersion, "kind": kind.Name})) // it has no metadata to be wrong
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
