package gitops

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// kustomization is one as kustomize decodes it, and as it was written.
type kustomization struct {
	types.Kustomization
	dir, path string
	written   *yamlfile.Node
	// places holds where each text was first written, whatever its field.
	places map[string]yamlfile.Position
}

func (j *job) readKustomization(dir string) (*kustomization, error) {
	k := &kustomization{dir: dir, path: j.Files.Kustomization(dir), places: map[string]yamlfile.Position{}}
	top := yamlfile.Position{File: k.path, Line: 1}
	for _, name := range manifest.KustomizationNames {
		if other := filepath.Join(dir, name); other != k.path && j.Files.Stat(other) != nil {
			return nil, yamlfile.Bad(top, "the folder has a second kustomization, %s", name)
		}
	}
	content, err := j.Files.Bytes(k.path)
	if err != nil {
		return nil, err
	}
	documents, repeats, err := yamlfile.ParseWithRepeats(k.path, content)
	if err != nil {
		return nil, err
	}
	for _, repeat := range repeats {
		j.warn(repeat.Position, fmt.Sprintf("In %s, %s, and kustomize takes only the last.", k.path, repeat.Cause), "Join the two.")
	}
	if len(documents) == 0 || !documents[0].IsMap() {
		return nil, yamlfile.Bad(top, "the kustomization is empty, or is not a map")
	}
	if len(documents) > 1 {
		j.warn(documents[1].Position, fmt.Sprintf("Kustomize reads only the first document of %s.", k.path), "Join the documents.")
	}
	k.written = documents[0]
	k.written.Each(func(_ string, n *yamlfile.Node) {
		if _, seen := k.places[n.Value]; !seen {
			k.places[n.Value] = n.Position
		}
	})
	if err := k.Unmarshal(kube.OfTree(k.written.Tree()).JSON()); err != nil {
		return nil, k.explain(err)
	}
	k.FixKustomization()
	if err := k.CheckEmpty(); err != nil {
		return nil, yamlfile.Bad(top, "the kustomization is empty")
	}
	if wrong := k.EnforceFields(); wrong != nil {
		return nil, yamlfile.Bad(k.written.Locate("kind"), "%s", strings.Join(wrong, "; "))
	}
	return k, nil
}

// modernise writes older fields as the newer ones that do the same. Kustomize would warn of them, and name no file.
//
//nolint:staticcheck // users still write the deprecated fields
func (k *kustomization) modernise() {
	if k.CommonLabels != nil {
		k.Labels = append(k.Labels, types.Label{Pairs: k.CommonLabels, IncludeSelectors: true})
	}
	var merges []types.Patch
	for _, patch := range k.PatchesStrategicMerge {
		if isInline(string(patch)) {
			merges = append(merges, types.Patch{Patch: string(patch)})
		} else {
			merges = append(merges, types.Patch{Path: string(patch)})
		}
	}
	k.Patches = append(merges, k.Patches...)
	k.CommonLabels, k.PatchesStrategicMerge = nil, nil
	if len(k.Images)+len(k.Replicas)+len(k.Replacements) > 0 {
		return // these run between the JSON patches and the transformers
	}
	var transformers []string
	for i, patch := range k.PatchesJson6902 {
		transformers = append(transformers, asDocument(plain(tree{
			"apiVersion": "builtin", "kind": "PatchJson6902Transformer", "metadata": tree{"name": fmt.Sprint("patchesJson6902-", i)},
			"target": patch.Target, "path": patch.Path, "jsonOp": patch.Patch,
		})))
	}
	k.Transformers = append(transformers, k.Transformers...)
	k.PatchesJson6902 = nil
}

// at returns where an entry of one of its lists was written.
func (k *kustomization) at(entry string) yamlfile.Position {
	if at, known := k.places[entry]; known {
		return at
	}
	return k.written.Position
}

var (
	unknownField = regexp.MustCompile(`unknown field "(.*)"`)
	wrongType    = regexp.MustCompile(`cannot unmarshal (\w+) into Go struct field \w*\.(\S+) of type (\S+)`)
)

// explain finds the line of an error of decoding.
func (k *kustomization) explain(err error) error {
	if match := unknownField.FindStringSubmatch(err.Error()); match != nil {
		return yamlfile.Problems{{Position: k.atKey(match[1]), Cause: "a kustomization has no field " + match[1], Hint: yamlfile.Suggest(match[1], kustomizationFields())}}
	}
	match := wrongType.FindStringSubmatch(err.Error())
	if match == nil {
		return yamlfile.Bad(k.written.Position, "%v", err)
	}
	field := match[2][strings.LastIndex(match[2], ".")+1:]
	hint := ""
	if match[1] == "bool" || match[1] == "number" {
		hint = "put quotes round the value"
	}
	return yamlfile.Problems{{Position: k.atKey(field), Cause: fmt.Sprintf("kustomize takes no %s under %s", match[1], field), Hint: hint}}
}

// atKey returns where a key was first written, at any depth.
func (k *kustomization) atKey(key string) yamlfile.Position {
	var found []yamlfile.Position
	k.written.Each(func(_ string, n *yamlfile.Node) {
		if n.Get(key) != nil {
			found = append(found, n.Locate(key))
		}
	})
	return append(found, k.written.Position)[0]
}

func kustomizationFields() (names []string) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[types.Kustomization]()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// yamlFiles returns the YAML files that kustomize loads by itself.
//
//nolint:staticcheck // users still write the deprecated fields
func (k *kustomization) yamlFiles() []string {
	names := append([]string{k.OpenAPI["path"]}, k.Configurations...)
	names = append(names, k.Crds...)
	for _, patch := range k.Patches {
		names = append(names, patch.Path)
	}
	for _, patch := range k.PatchesJson6902 {
		names = append(names, patch.Path)
	}
	for _, patch := range k.PatchesStrategicMerge {
		if !isInline(string(patch)) {
			names = append(names, string(patch))
		}
	}
	for _, replacement := range k.Replacements {
		names = append(names, replacement.Path)
	}
	return names
}

// dataSources returns what its ConfigMaps and Secrets are made of.
func (k *kustomization) dataSources() (sources []*types.KvPairSources) {
	for i := range k.ConfigMapGenerator {
		sources = append(sources, &k.ConfigMapGenerator[i].KvPairSources)
	}
	for i := range k.SecretGenerator {
		sources = append(sources, &k.SecretGenerator[i].KvPairSources)
	}
	return sources
}

// isInline reports whether an entry is an object itself, and no path.
func isInline(entry string) bool { return strings.ContainsAny(entry, "\n{") }
