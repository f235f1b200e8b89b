package gitops

import (
	"fmt"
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

// originAnnotation carries an object's origin through kustomize.
const originAnnotation = "snosim/origin"

// plugins says whether a build may run the generators that are not kustomize's own.
type plugins bool

const (
	withPlugins    plugins = true
	withoutPlugins plugins = false
)

// build is one run of kustomize. Each kustomization that it will reach is staged first: its generators
// are run, and whatever would fetch or run something is refused. Kustomize reads the other files itself.
type build struct {
	*job
	plugins        plugins
	view           *view
	kustomizations []*kustomization
	origins        []manifest.Manifest
	problems       yamlfile.Problems
}

func (j *job) kustomize(dir string, p plugins) ([]manifest.Manifest, error) {
	b := &build{job: j, plugins: p, view: newView(j.Files)}
	b.stage(dir, yamlfile.Position{File: j.Files.Kustomization(dir), Line: 1})
	if b.problems != nil {
		return nil, b.problems
	}
	trees, err := runKustomize(b.view, inView(dir))
	if err != nil {
		return nil, b.explain(err)
	}
	rendered := make([]manifest.Manifest, len(trees))
	for i, t := range trees {
		m := b.originOf(t)
		if m.Object, err = kube.FromTree(t); err != nil {
			return nil, yamlfile.Bad(m.At, "%v", err)
		}
		m.Annotations = kube.Without(m.Annotations, originAnnotation)
		rendered[i] = m
	}
	return rendered, nil
}

// originOf returns the manifest that an object was before kustomize changed it.
func (b *build) originOf(object tree) manifest.Manifest {
	index, err := strconv.Atoi(kube.Text(object, "metadata", "annotations", originAnnotation))
	if err == nil && index >= 0 && index < len(b.origins) {
		return b.origins[index]
	}
	name := manifest.RefOf(object).Name
	for _, k := range b.kustomizations {
		for _, made := range slices.Concat(k.written.List("configMapGenerator"), k.written.List("secretGenerator")) {
			if strings.Contains(name, made.Text("name")) { // it may have a prefix and a hash
				return manifest.Manifest{At: made.Position}
			}
		}
	}
	return manifest.Manifest{At: b.kustomizations[0].written.Position}
}

// traced returns the text of an object that is on its way into kustomize.
func (b *build) traced(m manifest.Manifest, object tree) string {
	metadata := kube.Map(object["metadata"])
	annotations := kube.With[any](kube.Map(metadata["annotations"]), originAnnotation, strconv.Itoa(len(b.origins)))
	b.origins = append(b.origins, m)
	return asDocument(kube.With[any](object, "metadata", kube.With[any](metadata, "annotations", annotations)))
}

func asDocument(object any) string { return fmt.Sprintf("---\n%s", yamlfile.Marshal(object)) }

// kustomizing is held while kustomize runs, because it keeps its schema in a global.
var kustomizing sync.Mutex

func runKustomize(files filesys.FileSystem, dir string) (trees []tree, err error) {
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
	resources, err := krusty.MakeKustomizer(options).Run(files, dir)
	if err != nil {
		return nil, err
	}
	for _, resource := range resources.Resources() {
		text, err := resource.MarshalJSON()
		if err != nil {
			return nil, err
		}
		trees = append(trees, kube.OfText(withoutStagedMarks(text)).Map())
	}
	return trees, nil
}
