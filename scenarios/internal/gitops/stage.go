package gitops

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// stage gives the view a kustomization, which was named at a place, and all that it includes.
func (b *build) stage(dir string, at yamlfile.Position) {
	b.built++
	if slices.Contains(b.building, resolved(dir)) || b.built > manifest.MaxFiles {
		b.problems.Add(at, fmt.Sprintf("the kustomization in %s includes itself, or more than %d others", dir, manifest.MaxFiles), "")
		return
	}
	b.building = append(b.building, resolved(dir))
	defer func() { b.building = b.building[:len(b.building)-1] }()
	k, err := b.readKustomization(dir)
	if err != nil {
		b.problems.Take(at, err)
		return
	}
	b.kustomizations = append(b.kustomizations, k)
	b.refuseCharts(k)
	for i, entry := range k.Resources {
		k.Resources[i] = b.stageResource(k, entry)
	}
	for i, entry := range k.Components {
		k.Components[i] = b.stageResource(k, entry)
	}
	b.stageGenerators(k)
	k.Transformers = b.stageBuiltins(k, b.configurations(k, k.Transformers))
	k.Validators = b.stageBuiltins(k, b.configurations(k, k.Validators))
	for _, name := range k.yamlFiles() {
		b.checkYAML(k, name)
	}
	for _, sources := range k.dataSources() {
		b.stageData(k, sources)
	}
	k.Resources = append(k.Resources, b.put(k, "empty", nil)) // else one that lists nothing would lose its list, and be refused
	k.modernise()
	b.publish(k)
}

func (b *build) publish(k *kustomization) {
	b.view.staged[inView(k.path)] = kube.Of(k.Kustomization).JSON()
}

func (b *build) refuseCharts(k *kustomization) {
	for _, chart := range k.HelmCharts {
		at := k.at(chart.Name)
		b.problems.Take(at, b.refuse(helm, at, fmt.Sprintf("the chart %q under helmCharts", chart.Name)))
	}
}

var stagedMark = regexp.MustCompile(`~staged\d+`)

func withoutStagedMarks(text []byte) []byte { return stagedMark.ReplaceAll(text, nil) }

// put stages a file, and returns the entry for it. It has a name of its own, as the user's file may be read in other ways too.
func (b *build) put(k *kustomization, name string, content []byte) string {
	entry := fmt.Sprintf("./%s~staged%d", name, len(b.view.staged))
	b.view.staged[inView(filepath.Join(k.dir, entry))] = content
	return entry
}

// locate returns the path of an entry, or "" if there is a problem.
func (b *build) locate(k *kustomization, entry string) string {
	at, path := k.at(entry), manifest.PathFrom(k.dir, entry)
	switch {
	case manifest.IsRemote(entry):
		b.problems.Take(at, b.refuse(remoteBase, at, entry))
	case entry == "":
		b.problems.Add(k.written.Position, "a list of the kustomization has an empty entry", "")
	case b.Files.Stat(path) == nil:
		b.problems.Take(at, b.absent(at, path))
	case b.Files.IsDir(path):
		return followed(k.dir, path)
	default:
		b.warnIfOutside(k, at, path)
		return path
	}
	return ""
}

func (b *build) warnIfOutside(k *kustomization, at yamlfile.Position, path string) {
	if !within(k.dir, path) {
		b.warn(at, fmt.Sprintf("%s names a file outside its own folder, which kustomize refuses by default.", k.path),
			"Check that Argo CD builds with --load-restrictor LoadRestrictionsNone, or give that file's folder a kustomization.")
	}
}

// locateFolder is locate for an entry that is built if it is a folder.
func (b *build) locateFolder(k *kustomization, entry string) (path string, isFolder bool) {
	path = b.locate(k, entry)
	if path == "" || !b.Files.IsDir(path) {
		return path, false
	}
	if b.Files.Kustomization(path) == "" {
		b.problems.Add(k.at(entry), path+" is a folder with no kustomization", "list its files, or give it a kustomization.yaml")
		return "", false
	}
	return path, true
}

func (b *build) stageResource(k *kustomization, entry string) string {
	path, isFolder := b.locateFolder(k, entry)
	if path == "" {
		return ""
	}
	if isFolder {
		b.stage(path, k.at(entry))
		relative, _ := filepath.Rel(inView(k.dir), inView(path)) // both are absolute
		return "./" + relative
	}
	documents, err := b.listed(k, entry, path)
	b.problems.Take(k.at(entry), err)
	var text strings.Builder
	for _, document := range documents {
		m, err := manifest.Of(document)
		err = cmp.Or(err, checkNamed(document))
		b.problems.Take(document.Position, err)
		if err == nil {
			text.WriteString(b.traced(m, kube.Map(document.StrictTree())))
		}
	}
	return b.put(k, entry, []byte(text.String()))
}

// listed reads a file that a kustomization lists. Kustomize takes an empty one in silence.
func (b *build) listed(k *kustomization, entry, path string) ([]*yamlfile.Node, error) {
	documents, err := b.Files.Documents(path)
	if err == nil && documents == nil {
		b.warn(k.at(entry), fmt.Sprintf("%s is listed, and holds no object.", path), "")
	}
	return documents, err
}

func checkNamed(document *yamlfile.Node) error {
	if document.Text("metadata", "name") == "" {
		return yamlfile.Bad(document.Position, "kustomize needs a metadata.name on this %s", document.Text("kind"))
	}
	return nil
}

// checkYAML finds what kustomize would refuse in a file without naming the line.
func (b *build) checkYAML(k *kustomization, name string) {
	if name == "" {
		return
	}
	if path := b.locate(k, name); path != "" {
		_, err := b.Files.Documents(path)
		b.problems.Take(k.at(name), err)
	}
}

// stageData finds the files of a ConfigMap or Secret, which may be source-crs. Their bytes go in as they are.
func (b *build) stageData(k *kustomization, sources *types.KvPairSources) {
	for _, name := range sources.EnvSources {
		b.locate(k, name)
	}
	for i, entry := range sources.FileSources {
		key, name, hasKey := strings.Cut(entry, "=")
		if !hasKey {
			key, name = filepath.Base(entry), entry
		}
		content, err := b.dataFile(k, k.at(entry), name)
		b.problems.Take(k.at(entry), err)
		sources.FileSources[i] = key + "=" + b.put(k, "data", content)
	}
}

func (b *build) dataFile(k *kustomization, at yamlfile.Position, name string) ([]byte, error) {
	if manifest.IsRemote(name) {
		return nil, b.refuse(remoteBase, at, name)
	}
	path, err := b.findFile(at, k.dir, name)
	if err != nil {
		return nil, err
	}
	if path == manifest.PathFrom(k.dir, name) {
		b.warnIfOutside(k, at, path)
	}
	return b.Files.Bytes(path)
}
