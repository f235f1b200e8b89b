package scenarios

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/fingerprint"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/testkit"
)

// shardFiles names every kind of input that a scenario can hold.
var shardFiles = []string{
	"s.yaml", testkit.Scenario("policies: [policies]", "crds: [crd.yaml]", "catalogs: [{path: index}]", "speed: 10", "hub: external",
		"fleet: [{name: s, count: 2, install: preinstalled, objects: [own.yaml]}, {name: edge, sites: site.yaml}]",
		"controllers: {propagator: {command: [bin/propagator, -v], env: {LEVEL: low, TOKEN: env-token}}}",
		"expect: [clusters.total > 0]",
		"timeline: [{at: 1m, apply: step.yaml}, {at: 2m, policies: [next.yaml]}, {at: 3m, apply: {apiVersion: v1, kind: Secret, metadata: {name: c}, stringData: {a: pw3}}}]"),
	"policies/p.yaml", testkit.Policy{Name: "p", Wave: "1", Objects: []string{
		testkit.ConfigMap("a", "in-policy"), "{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: default}, stringData: {a: pw1}}",
	}}.String(),
	"policies/secret.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: b, namespace: default}, stringData: {key-name: pw2}}",
	"next.yaml", testkit.Policy{Name: "p", Wave: "1", Objects: []string{testkit.ConfigMap("a", "in-revision")}}.String(),
	"step.yaml", testkit.ConfigMap("b", "in-step"),
	"own.yaml", testkit.ConfigMap("c", "on-sno") + "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: d, namespace: default}, stringData: {a: pw4}}",
	"crd.yaml", `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.com}, spec: {group: example.com, scope: Namespaced,
  names: {kind: Thing, plural: things}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: in-crd}}}]}}`,
	"index/a.json", `{"schema": "olm.package", "name": "thing", "defaultChannel": "in-catalog"}
{"schema": "olm.channel", "package": "thing", "name": "in-catalog", "entries": [{"name": "thing.v1.0.0"}]}
{"schema": "olm.bundle", "package": "thing", "name": "thing.v1.0.0", "properties": [{"type": "olm.package", "value": {"packageName": "thing", "version": "1.0.0"}}]}`,
	"site.yaml", `{apiVersion: siteconfig.open-cluster-management.io/v1alpha1, kind: ClusterInstance, metadata: {name: e1, namespace: e1}, spec: {clusterName: e1,
  baseDomain: in-site.example.com, clusterImageSetNameRef: openshift-4.20.8, pullSecretRef: {name: pull}, proxy: {httpProxy: "http://me:pw5@proxy.example.com"},
  templateRefs: [{name: ai-cluster-templates-v1, namespace: open-cluster-management}],
  nodes: [{hostName: e1, bmcAddress: "redfish-virtualmedia://bmc.example.com/1", bootMACAddress: "00:00:00:00:00:01", bmcCredentialsName: {name: bmc},
    templateRefs: [{name: ai-node-templates-v1, namespace: open-cluster-management}]}]}}`,
}

func TestFingerprintsDifferAsScenariosDo(t *testing.T) {
	t.Parallel()
	// Each is loaded from a folder of its own.
	load := func(old, replacement string, options Options, only ...string) history.Fingerprint {
		files := slices.Clone(shardFiles)
		if !strings.Contains(strings.Join(files, ""), old) {
			t.Fatalf("no file has %q", old)
		}
		for i := range files {
			files[i] = strings.ReplaceAll(files[i], old, replacement)
		}
		scenario, err := Load(filepath.Join(testkit.Folder(t, files...), "s.yaml"), options)
		testkit.Check(t, err)
		inputs, err := fingerprint.Of(plan.Open(scenario.Plan), only)
		testkit.Check(t, err)
		return inputs
	}
	base := load("", "", Options{})
	want := func(what, parts string, other history.Fingerprint) {
		if got := strings.Join(base.Differences(other), " "); got != parts {
			t.Errorf("%s: differs in %q, want %q", what, got, parts)
		}
	}
	for old, parts := range map[string]string{
		"in-policy": "policies", "key-name": "policies", "in-revision": "timeline", "in-step": "timeline", "on-sno": "fleet", "in-site": "fleet",
		"in-crd": "crds", "in-catalog": "catalogs", "LEVEL": "env",
		"pw1": "", "pw2": "", "pw3": "", "pw4": "", "pw5": "", "env-token": "", "step.yaml": "", "bin/": "",
	} {
		want(old, parts, load(old, "x"+old, Options{}))
	}
	for setting, parts := range map[string]string{
		"seed=2": "seed", "load.qps=1": "load", "timings.addOn=7s": "timings", "expect=[clusters.total > 1]": "expect",
		"controllers.talm.workers=3": "controllers", "timeline[0].at=30s": "timeline",
		"seed=1": "", "speed=10x": "", "timeline[0].at=60s": "",
	} {
		want(setting, parts, load("", "", Options{Set: []string{setting}}))
	}
	want("--only", "--only", load("", "", Options{}, "e1"))
}
