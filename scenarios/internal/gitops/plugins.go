package gitops

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/scenarios/internal/sitegen"
)

// knownGenerator is a plug-in of which snosim has a model. Paths in its document count from dir.
type knownGenerator struct {
	kind        string
	apiVersions []string
	run         func(j *job, document *yamlfile.Node, dir string) ([]manifest.Manifest, error)
}

func generatorOf(document *yamlfile.Node) *knownGenerator {
	for _, g := range []*knownGenerator{
		{"PolicyGenTemplate", []string{"ran.openshift.io/v1"}, (*job).policyGenTemplate},
		{"PolicyGenerator", []string{"policy.open-cluster-management.io/v1"}, (*job).policyGenerator},
		{"SiteConfig", []string{"ran.openshift.io/v1", "ran.openshift.io/v2"}, (*job).siteConfig},
	} {
		if g.kind == document.Text("kind") {
			return g
		}
	}
	return nil
}

func (j *job) generate(document *yamlfile.Node, dir string) ([]manifest.Manifest, error) {
	g := generatorOf(document)
	if apiVersion := document.Text("apiVersion"); !slices.Contains(g.apiVersions, apiVersion) {
		cause := fmt.Sprintf("there is no generator %s of apiVersion %q", g.kind, apiVersion)
		return nil, yamlfile.Problems{{Position: document.Locate("apiVersion"), Cause: cause, Hint: "write " + g.apiVersions[0]}}
	}
	j.dropTrailingZeros(document)
	return g.run(j, document, dir)
}

func (j *job) siteConfig(document *yamlfile.Node, dir string) ([]manifest.Manifest, error) {
	inImage := func(name string) string { return j.inImage(document.Position, dir, name) }
	return sitegen.Convert(document, sitegen.Input{Files: j.Files, Dir: dir, SourceCRs: inImage})
}

var trailingZeros = regexp.MustCompile(`^\d+\.\d*0$`)

// dropTrailingZeros does what kustomize does to a number on its way to a generator, which may take it for text.
func (j *job) dropTrailingZeros(document *yamlfile.Node) {
	document.Each(func(key string, n *yamlfile.Node) {
		if !trailingZeros.MatchString(n.Value) || n.StrictTree() == n.Value {
			return
		}
		number := fmt.Sprint(n.StrictTree())
		if strings.Contains(number, ".") {
			j.warn(n.Position, fmt.Sprintf("The generator gets the bare %s of %s as the number %s.", n.Value, key, number), "Put quotes round it.")
		}
		n.Value = number
	})
}

// configurations returns the plug-ins' documents that entries give: inline, in a file, or as the output of a folder.
func (b *build) configurations(k *kustomization, entries []string) (all []*yamlfile.Node) {
	seen := map[string]yamlfile.Position{}
	for _, entry := range entries {
		documents, err := b.configurationsOf(k, entry)
		b.problems.Take(k.at(entry), err)
		for _, document := range documents {
			if b.checkConfiguration(document, seen) {
				all = append(all, document)
			}
		}
	}
	return all
}

func (b *build) checkConfiguration(document *yamlfile.Node, seen map[string]yamlfile.Position) bool {
	ref := manifest.RefOf(document.Tree())
	first, repeated := seen[ref.String()]
	seen[ref.String()] = document.Position
	switch {
	case ref.Kind == "" || document.Text("apiVersion") == "":
		b.problems.Add(document.Position, "this is not a generator or a transformer", "it needs apiVersion and kind")
	case ref.Name == "":
		b.problems.Take(document.Position, checkNamed(document))
	case repeated:
		b.problems.Add(document.Position, fmt.Sprintf("%s is also at %s, and kustomize takes each name once", ref, first), "rename one")
	default:
		return true
	}
	return false
}

func (b *build) configurationsOf(k *kustomization, entry string) ([]*yamlfile.Node, error) {
	if isInline(entry) {
		documents, err := yamlfile.Parse(k.path, []byte(entry))
		if err != nil {
			return nil, yamlfile.Bad(k.at(entry), "this entry is neither a path nor valid YAML")
		}
		for i, document := range documents {
			documents[i] = yamlfile.NodeOf(k.at(entry), kube.Map(document.StrictTree()))
		}
		return documents, nil
	}
	path, isFolder := b.locateFolder(k, entry)
	if path == "" {
		return nil, nil
	}
	if !isFolder {
		return b.listed(k, entry, path)
	}
	built, err := b.kustomize(path, b.plugins)
	documents := make([]*yamlfile.Node, len(built))
	for i, m := range built {
		documents[i] = m.Source
		if m.Source == nil || !kube.OfTree(m.Source.StrictTree()).Equal(kube.OfTree(m.Tree())) {
			documents[i] = yamlfile.NodeOf(m.At, m.Tree())
		}
	}
	return documents, err
}

// stageGenerators runs the generators that snosim knows, and lists their output among the resources.
func (b *build) stageGenerators(k *kustomization) {
	var others []*yamlfile.Node
	for _, document := range b.configurations(k, k.Generators) {
		if generatorOf(document) == nil {
			others = append(others, document)
			continue
		}
		if b.plugins == withoutPlugins {
			b.problems.Add(document.Position, "PolicyGenerator builds a manifest's folder without plug-ins, so this generator cannot run there", "")
			continue
		}
		rendered, err := b.generate(document, k.dir)
		b.problems.Take(document.Position, err)
		if err != nil {
			continue
		}
		var text strings.Builder
		for _, m := range rendered {
			text.WriteString(b.traced(m, m.Tree()))
		}
		k.Resources = append(k.Resources, b.put(k, filepath.Base(document.File), []byte(text.String())))
	}
	k.Generators = b.stageBuiltins(k, others)
}

// stageBuiltins returns entries for the plug-ins that are part of kustomize, and refuses the others.
func (b *build) stageBuiltins(k *kustomization, documents []*yamlfile.Node) (entries []string) {
	for _, document := range documents {
		kind := document.Text("kind")
		switch {
		case kind == "HelmChartInflationGenerator":
			b.problems.Take(document.Position, b.refuse(helm, document.Position, kind))
		case api.HubKinds.Lookup(document.Text("apiVersion"), kind) != nil:
			b.problems.Add(document.Position, "a "+kind+" is no generator or transformer", "list its file under resources")
		case document.Text("apiVersion") != "builtin":
			b.problems.Take(document.Position, b.refuse(plugin, document.Position, fmt.Sprintf("%s (%s)", kind, document.Text("apiVersion"))))
		default:
			b.refuseRemoteFiles(document)
			entries = append(entries, b.put(k, filepath.Base(document.File), []byte(asDocument(document.StrictTree()))))
		}
	}
	return entries
}

// fileFields are those of built-in plug-ins that may name a file. Kustomize takes a key in any letter case.
var fileFields = []string{"path", "paths", "files", "envs", "env", "targetFilePath"}

func (b *build) refuseRemoteFiles(document *yamlfile.Node) {
	document.Each(func(key string, n *yamlfile.Node) {
		_, keyed, _ := strings.Cut(n.Value, "=")
		isFile := slices.ContainsFunc(fileFields, func(field string) bool { return strings.EqualFold(field, key) })
		if isFile && (manifest.IsRemote(n.Value) || manifest.IsRemote(keyed)) {
			b.problems.Take(n.Position, b.refuse(remoteBase, n.Position, n.Value))
		}
	})
}
