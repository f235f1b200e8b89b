package catalog

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/snosim/snosim/internal/api"
)

func every(string) bool { return true }

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, text string) (*Index, error) {
	t.Helper()
	return Read(write(t, filepath.Join(t.TempDir(), "index.json"), text), every)
}

func mustRead(t *testing.T, text string) *Index {
	t.Helper()
	index, err := read(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return index
}

const declared = `{"schema": "olm.package", "name": "radio", "defaultChannel": "stable"}` + "\n"

func channel(entries string) string {
	return `{"schema": "olm.channel", "package": "radio", "name": "stable", "entries": [` + entries + "]}\n"
}

func bundle(version, properties string) string {
	const format = `{"schema": "olm.bundle", "package": "radio", "name": "r%s", "properties": [{"type": "olm.package", "value": {"packageName": "radio", "version": "%s.0.0"}}%s]}` + "\n"
	return fmt.Sprintf(format, version, version, properties)
}

var sound = declared + channel(`{"name": "r1"}, {"name": "r2", "replaces": "r1"}`) + bundle("1", "") + bundle("2", "")

func TestNextIsTheCandidateNearestTheHead(t *testing.T) {
	stable := mustRead(t, declared+channel(`
		{"name": "r9", "replaces": "r0"},
		{"name": "r2", "replaces": "r9"},
		{"name": "r3", "replaces": "r2"},
		{"name": "r4", "replaces": "r2", "skips": ["r3"], "skipRange": ">=7.0.0-0 <9.0.0"},
		{"name": "r5", "replaces": "r4"}`)+
		bundle("9", "")+bundle("2", "")+bundle("3", "")+bundle("4", "")+bundle("5", "")).Package("", "radio").Channel("")
	if head := stable.Head().Name; head != "r5" {
		t.Errorf("the head is %s: the order of versions must not count", head)
	}
	for installed, want := range map[string]string{"0": "r9", "9": "r2", "2": "r4", "3": "r4", "4": "r5", "5": "", "7": "r4", "6": ""} {
		got := ""
		if next := stable.Next("r"+installed, semver.MustParse(installed+".0.0")); next != nil {
			got = next.Name
		}
		if got != want {
			t.Errorf("r%s upgrades to %q, want %q", installed, got, want)
		}
	}
}

func TestEveryFormOfAFileReadsAlike(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sound)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"on one line":     strings.ReplaceAll(sound, "\n", ""),
		"from Windows":    "\ufeff" + strings.ReplaceAll(sound, "\n", "\r\n"),
		"from PowerShell": utf16,
		"as YAML":         "# an index\n---\n---\n" + strings.ReplaceAll(sound, "\n", "\n---\n"),
		"with more":       `{"schema": "example.com/other", "name": "x"}` + sound,
	} {
		index, err := read(t, text)
		if err != nil || index.Package("", "radio").Channel("stable").Head().Name != "r2" {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestABrokenCatalogGivesFilePlaceAndCause(t *testing.T) {
	one := declared + channel(`{"name": "r1"}`)
	for _, c := range []struct{ text, want string }{
		{sound[:len(sound)-9], ":4: the JSON ends in the middle of an object"},
		{declared + "\n{\"schema\": olm}", ":3: this is not JSON: invalid character 'o'"},
		{"[" + declared + "]", ":1: this is not an object"},
		{"schema: olm.package\nname: [\n", ":2: did not find expected node content"},
		{"schema: olm.channel\npackage: radio\nname: 4.20\n", ":1: name is a number (a name or a version needs quotes)"},
		{"a: 1\n---\n\nkind: ConfigMap\n", ":4: this object has no schema, and is no PackageManifest"},
		{"WARN[0000] a notice\n" + sound, ":1: this is a line of opm's log"},
		{"", "holds no package"},
		{sound + `{"schema": "olm.bundle", "name": "r3"}`, ":5: this olm.bundle names no package"},
		{sound + `{"schema": "olm.channel", "package": "radio"}`, ":5: this olm.channel has no name"},
		{sound + declared, ":5: the package radio is declared twice"},
		{sound + channel(""), ":5: the package radio has the channel stable twice"},
		{sound + bundle("2", ""), ":5: the package radio has the bundle r2 twice"},
		{sound + bundle("3", ""), ":1: the bundle r3 is in no channel"},
		{strings.TrimPrefix(sound, declared), ":1: no olm.package declares the package radio"},
		{strings.Replace(sound, `"stable"`, `"stabel"`, 1), `:1: the package radio has no channel "stabel", which is its defaultChannel (did you mean "stable"?)`},
		{one, `:2: the channel stable of radio lists "r1", for which there is no olm.bundle`},
		{declared + channel(""), ":2: the channel stable of radio has no entries"},
		{strings.Replace(sound, `"replaces"`, `"skipRange": "<2.0.0", "x"`, 1), ":2: the channel stable of radio has 2 heads, which nothing replaces or skips: r1, r2"},
		{strings.Replace(sound, `{"name": "r1"}`, `{"name": "r1", "skips": ["r2"]}`, 1), ":2: the channel stable of radio has no head"},
		{strings.Replace(sound, `{"name": "r1"}`, `{"name": "r1"}, {"name": "r1"}`, 1), ":2: the channel stable of radio lists r1 twice"},
		{strings.Replace(sound, `{"name": "r1"}`, `{"name": "r1", "skipRange": "old"}`, 1), `:2: the channel stable of radio gives r1 the skipRange "old"`},
		{strings.Replace(sound, `{"name": "r1"}`, `{"name": "r1", "skips": "r0"}`, 1), ":2: entries.skips must not be of the type string"},
		{strings.Replace(sound, "2.0.0", "2.0", 1), `:4: the version "2.0" of the bundle r2 is not a semantic version`},
		{one + strings.Replace(bundle("1", ""), `"olm.package"`, `"other"`, 1), ":3: the bundle r1 has 0 properties of the type olm.package"},
		{one + strings.Replace(bundle("1", ""), `"packageName": "radio"`, `"packageName": "tv"`, 1), `:3: the bundle r1 is of the package radio, and its property olm.package says "tv"`},
		{one + bundle("1", object("kind: x")), ":3: an olm.bundle.object of the bundle r1 is not JSON"},
		{`{"kind": "List", "items": [{"kind": "Pod"}]}`, ":1: the list holds a Pod, which is no PackageManifest"},
		{`{"kind": "PackageManifest", "metadata": {"name": "radio"}}`, `:1: the PackageManifest radio has no channel ""`},
	} {
		if _, err := read(t, c.text); err == nil || !strings.Contains(err.Error(), "index.json") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func object(text string) string {
	return `, {"type": "olm.bundle.object", "value": {"data": "` + base64.StdEncoding.EncodeToString([]byte(text)) + `"}}`
}

func TestAnOlderCatalogHoldsWholeManifests(t *testing.T) {
	csv := object(`{"kind": "ClusterServiceVersion", "metadata": {"annotations": {"operatorframework.io/suggested-namespace": "air"}},
		"spec": {"installModes": [{"type": "OwnNamespace", "supported": true}], "install": {"spec": {"deployments": [{"name": "tuner"}]}}}}`)
	crd := object(`{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "radii.example.com"},
		"spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Radio", "plural": "radii"}, "conversion": {"strategy": "Webhook"},
		"versions": [{"name": "v1", "served": true}]}}`)
	b := mustRead(t, declared+channel(`{"name": "r1"}`)+bundle("1", csv+crd)).Package("", "radio").Channel("").Head()
	if b.Namespace != "air" || !slices.Equal(b.Deployments, []string{"tuner"}) || len(b.InstallModes) != 1 || len(b.CRDs) != 1 {
		t.Fatalf("got %+v", b)
	}
	if kind := api.Defined(b.CRDs[0]); kind.Plural != "radii" || kind.Namespaced || b.CRDs[0].Spec.Map()["conversion"] != nil {
		t.Errorf("got the CRD %s", b.CRDs[0].JSON())
	}
}

func TestOnlyPackagesInUseAreKept(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "index.json"), sound+strings.ReplaceAll(sound, "radio", "tv"))
	index, err := Read(path, func(pkg string) bool { return pkg == "tv" })
	if err != nil {
		t.Fatal(err)
	}
	if len(index.Packages) != 1 || index.Package("any", "tv") == nil || !slices.Equal(index.Names("any"), []string{"radio", "tv"}) {
		t.Errorf("kept %v of %v", index.Packages, index.Names("any"))
	}
}

func TestAFolderIsReadLessWhatItIgnores(t *testing.T) {
	root := t.TempDir()
	for i, document := range strings.SplitAfter(sound, "\n") {
		write(t, filepath.Join(root, "radio", fmt.Sprint(i, ".json")), document)
	}
	write(t, filepath.Join(root, "radio", "objects", "csv.yaml"), "kind: ClusterServiceVersion")
	write(t, filepath.Join(root, "ci.yaml"), "reviewers: []")
	if _, err := Read(root, every); err == nil || strings.Count(err.Error(), "has no schema") != 2 {
		t.Errorf("with nothing ignored: %v", err)
	}
	write(t, filepath.Join(root, ".indexignore"), "ci.yaml\n")
	write(t, filepath.Join(root, "radio", ".indexignore"), "objects/\n")
	if index, err := Read(root+"/", every); err != nil || index.Package("", "radio") == nil {
		t.Errorf("with both ignored: %v", err)
	}
}

func TestPackageManifestsBelongToTheirCatalogs(t *testing.T) {
	index := mustRead(t, `
kind: List
items:
  - status:
      {packageName: radio, catalogSource: first, defaultChannel: stable, channels: [{name: stable, currentCSV: r2, currentCSVDesc: {version: 2.0.0},
        entries: [{name: r2, version: 2.0.0}, {name: r1, version: 1.0.0}]}]}
  - status: {packageName: radio, catalogSource: second, defaultChannel: fast, channels: [{name: fast, currentCSV: r3, currentCSVDesc: {version: 3.0.0}}]}
  - status: {packageName: tv, catalogSource: second, defaultChannel: fast, channels: [{name: fast, currentCSV: t1, currentCSVDesc: {version: 1.0.0}}]}
`)
	if index.Package("second", "radio").DefaultChannel != "fast" || index.Package("first", "tv") != nil || index.Package("mirror", "tv") == nil {
		t.Error("a CatalogSource of a listed name must offer its own, and any other all")
	}
	stable := index.Package("first", "radio").Channel("")
	if stable.Bundle("r1") == nil || stable.Next("r0", semver.MustParse("0.1.0")) != stable.Head() || stable.Next("r3", semver.MustParse("3.0.0")) != nil {
		t.Error("the head must upgrade every lower version, and no higher")
	}
}

// BenchmarkReadAReleasedIndex reads 500 MB of JSON, of which one package in 150 is in use.
func BenchmarkReadAReleasedIndex(b *testing.B) {
	crd := object(`{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "radios.example.com"}, "spec": {"x": "` + strings.Repeat("schema ", 10_600) + `"}}`)
	var entries []string
	var bundles strings.Builder
	for v := 1; v <= 34; v++ {
		entries = append(entries, fmt.Sprintf(`{"name": "r%d", "replaces": "r%d"}`, v, v-1))
		bundles.WriteString(bundle(fmt.Sprint(v), crd))
	}
	one := declared + channel(strings.Join(entries, ",")) + bundles.String()
	file, err := os.Create(filepath.Join(b.TempDir(), "index.json"))
	for i := 0; i < 150 && err == nil; i++ {
		_, err = file.WriteString(strings.ReplaceAll(one, `"radio"`, fmt.Sprintf(`"radio-%d"`, i)))
	}
	if err != nil || file.Close() != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(150 * len(one)))
	b.ReportAllocs()
	for b.Loop() {
		if index, err := Read(file.Name(), func(pkg string) bool { return pkg == "radio-7" }); err != nil || len(index.Packages) != 1 {
			b.Fatal(err)
		}
	}
}
