package scenarios

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func rendered(t testing.TB, path string, sourceCRs ...string) []*kube.Object {
	t.Helper()
	text, err := Render(path, sourceCRs...)
	testkit.Check(t, err)
	return testkit.Objects(t, text)
}

func asJSON(objects []*kube.Object) (text string) {
	for _, o := range objects {
		text += string(kube.OfTree(o.Tree()).JSON()) + "\n"
	}
	return text
}

const source = `apiVersion: example.com/v1
kind: Thing
metadata: {name: thing, annotations: {ran.openshift.io/ztp-deploy-wave: "5"}}
spec: {role: $mcp, unfilled: $value, untouched: {deep: $stays}, items: [{a: 1, b: $b}, {a: 2}], words: [x, z]}
`

func TestPolicyGenTemplate(t *testing.T) {
	crs := testkit.Folder(t, "Thing.yaml", source)
	dir := testkit.Folder(t, "kustomization.yaml", "generators: [site.yaml]", "site.yaml", `apiVersion: ran.openshift.io/v1
kind: PolicyGenTemplate
metadata: {name: site, namespace: ztp}
spec:
  mcp: master
  bindingRules: {version: 4.20, any: ""}
  bindingExcludedRules: {zone: "a,b"}
  sourceFiles:
    - {fileName: Thing.yaml, policyName: p, evaluationInterval: {compliant: never}, spec: {items: [{a: 9}], words: [w]}}
`)
	testkit.Contains(t, asJSON(rendered(t, dir, crs)), `ztp-deploy-wave":"5"},"name":"site-p"`, `"name":"site-p-config"`, `{"compliant":"never","noncompliant":"10s"}`,
		`"metadata":{"name":"thing"},"spec":{"items":[{"a":9},{"a":2}],"role":"master","untouched":{"deep":"$stays"},"words":["w"]}`,
		`{"key":"any","operator":"Exists"},{"key":"version","operator":"In","values":["4.20"]},{"key":"zone","operator":"NotIn","values":["a","b"]}`)
}

const generator = `apiVersion: policy.open-cluster-management.io/v1
kind: PolicyGenerator
placementBindingDefaults: {name: shared}
policyDefaults: {namespace: ztp, orderPolicies: true, placement: {name: all, labelSelector: {common: true}}}
policies:
  - name: a
    manifests:
      - path: thing.yaml
        patches: [{metadata: {name: renamed}, spec: {words: [w], untouched: null}}]
  - {name: b, consolidateManifests: false, orderManifests: true, remediationAction: enforce, manifests: [{path: thing.yaml}, {path: raw.yaml}]}
  - {name: c, policySets: [set], manifests: [{path: thing.yaml}]}
`

func TestPolicyGeneratorUnderKustomize(t *testing.T) {
	dir := testkit.Folder(t, "base/kustomization.yaml", "generators: [generator.yaml]", "base/generator.yaml", generator, "base/thing.yaml", source, "base/raw.yaml", "object-templates-raw: '[]'",
		"top/kustomization.yaml", "resources: [../base]\npatches: [{path: patch.yaml}]\nconfigMapGenerator: [{name: values, namespace: ztp, files: [k=value.txt], options: {disableNameSuffixHash: true}}]",
		"top/patch.yaml", "{apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: c, namespace: ztp}, spec: {disabled: true}}", "top/value.txt", "text")
	testkit.Contains(t, asJSON(rendered(t, filepath.Join(dir, "top"))), `"name":"renamed"`, `"unfilled":"$value","words":["w"]`, `"name":"b2"`, `"object-templates-raw":"[]"`,
		`"dependencies":[{"apiVersion":"policy.open-cluster-management.io/v1","compliance":"Compliant","kind":"Policy","name":"a","namespace":"ztp"}]`,
		`"kind":"ConfigurationPolicy","name":"b"}]`, `"policies":["c"]`, `"name":"shared"`, `"name":"binding-set"`, `"disabled":true`, `"data":{"k":"text"}`)
}

func TestWhatCannotBeRenderedIsRefusedByName(t *testing.T) {
	for kustomization, want := range map[string]string{
		"resources:\n- https://example.com/repo.git":        "kustomization.yaml:2: https://example.com/repo.git is remote",
		"resources: [git@example.com:a/b]":                  "is remote",
		"patches: [{path: 'http://example.com/p.yaml'}]":    "is remote",
		"resources: [absent.yaml]":                          "absent.yaml does not exist",
		"resources: [.]":                                    "does one include itself",
		"helmCharts: []":                                    "helmCharts would run",
		"transformers: [plugin.yaml]":                       "transformers would run",
		"generators: [plugin.yaml]":                         "plugin.yaml:1: snosim cannot run the generator Exec",
		"generators: [typo.yaml]":                           `typo.yaml:4: policyDefaults: unknown field "orderPolices" (did you mean "orderPolicies"?)`,
		"generators: [nosource.yaml]":                       "nosource.yaml:8: ",
		"generators: [badpatch.yaml]":                       "badpatch.yaml:9: the patches cannot be applied",
		"resources: [thing.yaml]\npatches: [{patch: '[1'}]": "kustomization.yaml:1: kustomize:",
	} {
		dir := testkit.Folder(t, "kustomization.yaml", kustomization, "plugin.yaml", "{apiVersion: example.com/v1, kind: Exec}", "thing.yaml", source, "raw.yaml", "object-templates-raw: '[]'",
			"typo.yaml", strings.Replace(generator, "orderPolicies", "orderPolices", 1), "nosource.yaml", strings.Replace(generator, "thing.yaml", "absent.yaml", 1),
			"badpatch.yaml", strings.Replace(generator, "untouched: null", "untouched: [1]", 1))
		if _, err := Render(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", kustomization, want, err)
		}
	}
}

func TestOwnProfileHasTheShapeOfTheRealOne(t *testing.T) {
	var shape []string
	for _, o := range rendered(t, "du") {
		if o.Kind == "Policy" {
			shape = append(shape, fmt.Sprint(o.Name, " ", o.Annotations[api.WaveAnnotation], " ", len(api.Wanted(o))))
		}
	}
	want := []string{"common-config-policy 1 4", "common-subscriptions-policy 2 16", "group-du-sno-config-policy 10 5", "group-du-sno-config-log-policy 10 1", "group-du-sno-config-storage-policy 10 1"}
	if !slices.Equal(shape, want) {
		t.Errorf("got %q", shape)
	}
}

func TestCorpusProfilesRenderAsTheRealGeneratorsDo(t *testing.T) {
	for _, profile := range []string{"du-4.11", "du-current"} {
		want, got := rendered(t, testkit.Corpus(t, "profiles", profile, "rendered")), rendered(t, testkit.Corpus(t, "profiles", profile, "source"))
		if len(want) == 0 {
			t.Fatalf("%s: nothing to compare with", profile)
		}
		got = slices.DeleteFunc(got, func(o *kube.Object) bool { return !strings.HasPrefix(o.Kind, "P") }) // rendered/ leaves the plain resources out
		// The generator of 4.11 misspelt the selector, and dropped an overlay's extra list items.
		for _, o := range slices.Concat(want, got) {
			kube.Walk(o.Spec.Tree(), func(m map[string]any) {
				if selector := m["namespaceselector"]; selector != nil {
					m["namespaceSelector"] = selector
					delete(m, "namespaceselector")
				}
				if devices := kube.List(m["storageClassDevices"]); devices != nil && profile == "du-4.11" {
					m["storageClassDevices"] = devices[:1]
				}
			})
		}
		testkit.SameObjects(t, profile, want, got)
	}
}
