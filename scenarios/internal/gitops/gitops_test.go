package gitops

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// outcome is a build as text: an object, a note or a problem on each line.
func outcome(r Renderer, path string) string {
	objects, err := r.Render(Root{Path: path})
	if err != nil {
		return "error: " + strings.ReplaceAll(err.Error(), "\n", "\nerror: ")
	}
	var lines []string
	for _, m := range objects {
		lines = append(lines, fmt.Sprintf("%s %s", m.At, kube.OfTree(m.Tree()).JSON()))
	}
	for _, note := range objects[0].Notes {
		lines = append(lines, fmt.Sprintf("note: %s: %s %s", note.At, note.Message, note.Try))
	}
	return strings.Join(lines, "\n")
}

// TestBuilds runs the cases of testdata. Each is a folder of an archive, and also gets the files of its folder "all".
// The outcome must hold each line of the case's file "want", and none that begins with "!". A file "root" names what to build.
func TestBuilds(t *testing.T) {
	for _, path := range testkit.Glob(t, "testdata", "*.txtar") {
		archive, err := txtar.ParseFile(path)
		testkit.Check(t, err)
		cases := map[string][]string{}
		for _, file := range archive.Files {
			name, inner, _ := strings.Cut(file.Name, "/")
			cases[name] = append(cases[name], inner, string(file.Data))
		}
		for name, files := range kube.Without(cases, "all") {
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				t.Chdir(testkit.Folder(t, slices.Concat([]string{".git", ""}, cases["all"], files)...))
				checkCase(t)
			})
		}
	}
}

func checkCase(t *testing.T) {
	root, _ := os.ReadFile("root")
	r := Renderer{}
	if r.Files.IsDir("named") {
		r.SourceCRs = []Source{{Dir: "named"}}
	}
	got := outcome(r, filepath.Clean(strings.TrimSpace(string(root))))
	want := testkit.Read(t, "want")
	if strings.HasPrefix(got, "error: ") != strings.HasPrefix(want, "error: ") {
		t.Fatalf("got:\n%s", got)
	}
	for line := range strings.Lines(want) {
		part, unwanted := strings.CutPrefix(strings.TrimSpace(line), "!")
		if strings.Contains(got, part) == unwanted {
			t.Errorf("want %sin:\n%s", line, got)
		}
	}
}

const thing = "{apiVersion: example.com/v1, kind: Thing, metadata: {name: thing}}"

func TestALinkOutOfTheFolderIsOutside(t *testing.T) {
	dir := testkit.Folder(t, "shared/thing.yaml", thing, "p/kustomization.yaml", "generators: [g.yaml]", "p/g.yaml",
		"{apiVersion: policy.open-cluster-management.io/v1, kind: PolicyGenerator, metadata: {name: g}, policyDefaults: {namespace: ztp}, policies: [{name: a, manifests: [{path: link/thing.yaml}]}]}")
	testkit.Check(t, os.Symlink("../shared", filepath.Join(dir, "p/link")))
	testkit.Contains(t, outcome(Renderer{}, filepath.Join(dir, "p")), "error: ", "not in the same directory tree")
}

func TestPathsCountFromTheTargetOfALinkedBase(t *testing.T) {
	dir := testkit.Folder(t, "top/kustomization.yaml", "resources: [link]", "far/base/kustomization.yaml", "resources: [../next]",
		"far/next/kustomization.yaml", "resources: [thing.yaml]", "far/next/thing.yaml", thing)
	testkit.Check(t, os.Symlink("../far/base", filepath.Join(dir, "top/link")))
	testkit.Contains(t, outcome(Renderer{}, filepath.Join(dir, "top")), `far/next/thing.yaml:1 {"apiVersion"`)
}

func TestSourcesAreNotSoughtAboveTheRepository(t *testing.T) {
	dir := testkit.Folder(t, "source-crs/Thing.yaml", thing, "repo/.git", "", "repo/p/t.yaml",
		"{apiVersion: ran.openshift.io/v1, kind: PolicyGenTemplate, metadata: {name: t, namespace: ztp}, spec: {sourceFiles: [{fileName: Thing.yaml}]}}")
	testkit.Contains(t, outcome(Renderer{}, filepath.Join(dir, "repo/p")), "error: ", "Thing.yaml is not in the repository")
}

func TestFetchedSourcesAreShownByTheirAddress(t *testing.T) {
	cache := testkit.Folder(t, "source-crs/Good.yaml", thing, "source-crs/Bad.yaml", "a: [")
	r := Renderer{Files: manifest.Files{}, SourceCRs: []Source{{Dir: filepath.Join(cache, "source-crs"), Address: "oci://example.com/ztp:v4.20"}}}
	for name, want := range map[string]string{"Good": "read from oci://example.com/ztp:v4.20,", "Bad": "oci://example.com/ztp:v4.20/Bad.yaml:1: "} {
		got := outcome(r, testkit.Folder(t, "t.yaml",
			"{apiVersion: ran.openshift.io/v1, kind: PolicyGenTemplate, metadata: {name: t, namespace: ztp}, spec: {sourceFiles: [{fileName: "+name+".yaml}]}}"))
		if !strings.Contains(got, want) || strings.Contains(got, cache) {
			t.Errorf("want %q and no path of the cache in %s", want, got)
		}
	}
}

func TestTheReleaseThatWasGivenIsNotAdvisedAgain(t *testing.T) {
	flags := hint{minor: 10}.flags([]Source{{Address: "oci://example.com/ztp:v4.10"}})
	testkit.Contains(t, flags, "#release-4.11:", ":v4.11")
}
