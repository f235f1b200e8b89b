package gitops

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

const (
	maxNesting = 32
	// originAnnotation carries an object's origin through kustomize.
	originAnnotation = "snosim/origin"
)

func (r Renderer) kustomization(dir string) string {
	for _, name := range [...]string{"kustomization.yaml", "kustomization.yml", "Kustomization"} {
		if path := filepath.Join(dir, name); r.Files.Stat(path) != nil {
			return path
		}
	}
	return ""
}

// build is one kustomization with all its inputs in memory. Kustomize sees nothing else, so it
// can neither fetch nor run anything.
type build struct {
	Renderer
	memory   filesys.FileSystem
	origins  []manifest.Manifest
	problems yamlfile.Problems
	files    int
}

func (r Renderer) kustomize(dir string, depth int) ([]manifest.Manifest, error) {
	b := &build{Renderer: r, memory: filesys.MakeFsInMemory()}
	if b.stage(dir, "/root", depth); b.problems != nil {
		return nil, b.problems
	}
	at := yamlfile.Position{File: r.kustomization(dir), Line: 1}
	trees, err := runKustomize(b.memory, "/root")
	if err != nil {
		return nil, yamlfile.Bad(at, "kustomize: %v", err)
	}
	var rendered []manifest.Manifest
	for _, t := range trees {
		m := manifest.Manifest{At: at}
		if index, err := strconv.Atoi(kube.Text(t, "metadata", "annotations", originAnnotation)); err == nil && index < len(b.origins) {
			m = b.origins[index]
		}
		if m.Object, err = kube.FromTree(t); err != nil {
			return nil, yamlfile.Bad(m.At, "%v", err)
		}
		m.Annotations = kube.Without(m.Annotations, originAnnotation)
		rendered = append(rendered, m)
	}
	return rendered, nil
}

var remote = regexp.MustCompile(`^(\w+::|[\w+]+://|[\w.-]+@[\w.-]+:|github\.com[/:])`)

// stage copies a kustomization into memory, with its generators run and its files normalised.
func (b *build) stage(dir, into string, depth int) {
	path := b.kustomization(dir)
	documents, err := b.Files.Documents(path)
	if depth > maxNesting || b.files > manifest.MaxFiles {
		err, b.files = fmt.Errorf("kustomizations are nested more than %d deep: does one include itself?", maxNesting), manifest.MaxFiles+1
	}
	if b.problems.Take(yamlfile.Position{File: path, Line: 1}, err); err != nil {
		return
	}
	k := yamlfile.NewMap(yamlfile.Position{File: path, Line: 1})
	if len(documents) > 0 {
		k = documents[0]
	}
	manifest.KeepLabels(k)
	k.Get("commonLabels").KeepAsTyped()
	k.Get("commonAnnotations").KeepAsTyped()
	lists := map[string][]any{"resources": {b.write(into, "resources.yaml", nil)}}
	for _, field := range k.Fields {
		switch field.Key {
		case "resources", "bases", "generators", "components":
			target := map[bool]string{true: "components", false: "resources"}[field.Key == "components"]
			for _, entry := range field.Value.Items {
				lists[target] = append(lists[target], b.stageEntry(dir, into, entry, field.Key == "generators", depth))
			}
		case "transformers", "validators", "helmCharts", "helmGlobals", "helmChartInflationGenerator":
			b.problems.Add(field.At, field.Key+" would run a plug-in or a program, which snosim never does", "render the folder with kustomize, and give snosim the result")
		default:
			b.stageFiles(dir, into, field.Key, field.Value)
		}
	}
	staged := kube.Without(kube.Map(k.Tree()), "bases", "generators")
	for key, list := range lists {
		staged = kube.With[any](staged, key, list)
	}
	b.problems.Take(k.Position, b.memory.WriteFile(filepath.Join(into, "kustomization.yaml"), kube.OfTree(staged).JSON()))
}

func (b *build) write(into, name string, content []byte) string {
	b.files++
	name = fmt.Sprintf("%d/%s", b.files, name)
	b.problems.Take(yamlfile.Position{}, b.memory.WriteFile(filepath.Join(into, name), content))
	return name
}

func (b *build) locate(dir string, entry *yamlfile.Node, name string) (path string, ok bool) {
	switch path = filepath.Join(dir, name); {
	case remote.MatchString(name):
		b.problems.Add(entry.Position, name+" is remote, and snosim fetches nothing", "check it out, and give its path")
	case b.Files.Stat(path) == nil:
		b.problems.Add(entry.Position, fmt.Sprintf("%.200s does not exist", path), "")
	default:
		return path, true
	}
	return "", false
}

func (b *build) stageEntry(dir, into string, entry *yamlfile.Node, generators bool, depth int) string {
	path, ok := b.locate(dir, entry, entry.Text())
	switch {
	case !ok:
		return ""
	case b.Files.IsDir(path) && (generators || b.kustomization(path) == ""):
		b.problems.Add(entry.Position, path+" is a folder that snosim cannot use here", "list its files, or under resources give it a kustomization.yaml")
		return ""
	case b.Files.IsDir(path):
		b.files++
		name := "base" + strconv.Itoa(b.files)
		b.stage(path, filepath.Join(into, name), depth+1)
		return name
	}
	manifests, err := b.file(path, generators, depth+1)
	b.problems.Take(entry.Position, err)
	var text strings.Builder
	for _, m := range manifests {
		text.WriteString("---\n" + yamlfile.Marshal(m.WithAnnotations(map[string]string{originAnnotation: strconv.Itoa(len(b.origins))}).Tree()))
		b.origins = append(b.origins, m)
	}
	return b.write(into, filepath.Base(path), []byte(text.String()))
}

var fileFields = []string{"path", "files", "envs", "env", "patchesStrategicMerge", "configurations", "crds"}

// stageFiles copies in the files that patches and ConfigMap generators name, and points at the copies.
func (b *build) stageFiles(dir, into, key string, n *yamlfile.Node) {
	for _, item := range n.Items {
		b.stageFiles(dir, into, key, item)
	}
	for _, field := range n.Fields {
		if !slices.Contains([]string{"labels", "commonLabels", "commonAnnotations", "options", "generatorOptions"}, key) {
			b.stageFiles(dir, into, field.Key, field.Value)
		}
	}
	if !n.IsScalar() || !slices.Contains(fileFields, key) || strings.Contains(n.Value, "\n") && !remote.MatchString(n.Value) {
		return
	}
	prefix := n.Value[:strings.IndexByte(n.Value, '=')+1]
	if key != "files" {
		prefix = ""
	}
	if path, ok := b.locate(dir, n, n.Value[len(prefix):]); ok {
		content, err := b.Files.Bytes(path)
		if b.problems.Take(n.Position, err); key != "files" {
			content = yamlfile.Text(content)
			_, err = yamlfile.Parse(path, content)
			if !strings.HasPrefix(key, "env") {
				b.problems.Take(n.Position, err)
			}
		}
		n.Value = prefix + b.write(into, filepath.Base(path), content)
	}
}

// kustomizing is held while kustomize runs, because it keeps its schema in a global.
var kustomizing sync.Mutex

func runKustomize(memory filesys.FileSystem, dir string) (trees []tree, err error) {
	kustomizing.Lock()
	defer kustomizing.Unlock()
	defer func() {
		if openapi.GetSchemaVersion() == "using custom schema from file provided" {
			openapi.ResetOpenAPI()
		}
		if cause := recover(); cause != nil { // it panics on some malformed patches and schemas
			err = fmt.Errorf("%v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	resources, err := krusty.MakeKustomizer(options).Run(memory, dir)
	if err != nil {
		return nil, err
	}
	for _, resource := range resources.Resources() {
		text, err := resource.MarshalJSON()
		if err != nil {
			return nil, err
		}
		trees = append(trees, kube.OfText(text).Map())
	}
	return trees, nil
}
