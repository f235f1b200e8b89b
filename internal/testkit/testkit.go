// Package testkit holds what the tests of several packages need.
package testkit

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// Corpus returns a path in the outside test data, and skips the test where there is none.
func Corpus(t testing.TB, path ...string) string {
	t.Helper()
	root := os.Getenv("SNOSIM_CORPUS")
	if root == "" {
		t.Skip("SNOSIM_CORPUS is not set")
	}
	return filepath.Join(append([]string{root}, path...)...)
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read returns a file's text.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	Check(t, err)
	return string(text)
}

// Glob returns the paths that match a pattern, and ends the test if none does: a loop over them would check nothing.
func Glob(t testing.TB, pattern ...string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(pattern...))
	Check(t, err)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", filepath.Join(pattern...))
	}
	return paths
}

// Folder writes files, given as names and contents in turn, into a new folder.
func Folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Check(t, os.WriteFile(path, []byte(files[i+1]), 0o644))
	}
	return dir
}

// Objects parses YAML.
func Objects(t testing.TB, text string) (objects []*kube.Object) {
	t.Helper()
	documents, err := yamlfile.Parse("test", []byte(text))
	Check(t, err)
	for _, document := range documents {
		m, err := manifest.Of(document)
		Check(t, err)
		objects = append(objects, m.Object)
	}
	return objects
}

// Contains fails the test for each part that the text lacks.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// Scenario returns a scenario of three preinstalled SNOs on the fake hub. Each of the lines
// replaces the top-level field that it sets.
func Scenario(lines ...string) string {
	text := strings.Join(lines, "\n")
	for _, line := range [...]string{"apiVersion: snosim/v1", "kind: Scenario", "name: test", "hub: fake", `fleet: [{name: sno, count: 3, install: preinstalled, labels: {common: "true", group-du-sno: ""}}]`} {
		if field, _, _ := strings.Cut(line, " "); !strings.Contains("\n"+text, "\n"+field) {
			text = line + "\n" + text
		}
	}
	return text + "\n"
}

// Policy describes a root policy in namespace "ztp". All its fields are YAML in flow style.
type Policy struct {
	Name, Wave string
	Enforce    bool
	// Objects are musthave definitions. Spec and Config are further fields of the Policy's spec
	// and of its ConfigurationPolicy's. Template replaces that ConfigurationPolicy.
	Objects                []string
	Spec, Config, Template string
	// Unplaced leaves out the PlacementRule for all clusters, and its binding.
	Unplaced bool
}

func (p Policy) String() string {
	action, annotations, config := "inform", "", p.Config
	if p.Enforce {
		action = "enforce"
	}
	if p.Wave != "" {
		annotations = fmt.Sprintf("ran.openshift.io/ztp-deploy-wave: %q", p.Wave)
	}
	if p.Objects != nil {
		config = "object-templates: [{complianceType: musthave, objectDefinition: " + strings.Join(p.Objects, "}, {complianceType: musthave, objectDefinition: ") + "}], " + config
	}
	if p.Template == "" {
		p.Template = fmt.Sprintf("{apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, metadata: {name: %s-config}, spec: {%s}}", p.Name, config)
	}
	text := fmt.Sprintf(`---
apiVersion: policy.open-cluster-management.io/v1
kind: Policy
metadata: {name: %s, namespace: ztp, annotations: {%s}}
spec: {disabled: false, remediationAction: %s, policy-templates: [{objectDefinition: %s}], %s}
`, p.Name, annotations, action, p.Template, p.Spec)
	if p.Unplaced {
		return text
	}
	return text + fmt.Sprintf("---\n{apiVersion: apps.open-cluster-management.io/v1, kind: PlacementRule, metadata: {name: %s, namespace: ztp}, spec: {}}\n", p.Name) +
		Binding(p.Name, "PlacementRule", "Policy")
}

// Binding binds the subject of a name to the placement of that name.
func Binding(name, placementKind, subjectKind string) string {
	group := map[string]string{"PlacementRule": "apps", "Placement": "cluster"}[placementKind]
	return fmt.Sprintf(`---
apiVersion: policy.open-cluster-management.io/v1
kind: PlacementBinding
metadata: {name: %[1]s, namespace: ztp}
placementRef: {apiGroup: %[2]s.open-cluster-management.io, kind: %[3]s, name: %[1]s}
subjects: [{apiGroup: policy.open-cluster-management.io, kind: %[4]s, name: %[1]s}]
`, name, group, placementKind, subjectKind)
}

// ConfigMap returns a ConfigMap in namespace "default" with one key, in flow style.
func ConfigMap(name, value string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: default}, data: {key: '%s'}}", name, value)
}

// Seeded makes rapid try the same cases on every run, unless its flags say otherwise.
// It sets those flags for the whole process, so at most one parallel test of a package may call it.
func Seeded(t testing.TB, checks int) {
	t.Helper()
	if testing.Short() {
		checks = max(1, checks/10)
	}
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if !given[name] {
			Check(t, flag.Lookup(name).Value.Set(value))
		}
	}
}

// SameObjects fails the test unless both lists hold the same objects, in any order.
func SameObjects(t testing.TB, label string, want, got []*kube.Object) {
	t.Helper()
	index := func(objects []*kube.Object) map[string]string {
		texts := map[string]string{}
		for _, o := range objects {
			texts[o.Kind+" "+o.Key().String()] = yamlfile.Marshal(manifest.Fresh(o).WithStatus(o.Status).Tree())
		}
		return texts
	}
	wanted, have := index(want), index(got)
	for _, name := range kube.Keys(kube.Union(wanted, have)) {
		if diff := cmp.Diff(strings.Split(wanted[name], "\n"), strings.Split(have[name], "\n")); diff != "" {
			t.Errorf("%s: %s (-want +got):\n%s", label, name, diff)
		}
	}
}
