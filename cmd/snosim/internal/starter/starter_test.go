package starter

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

// check writes a scenario for a repository of these files. It must load, and hold each wanted part and none that begins with "!".
func check(t *testing.T, paths string, files []string, wanted ...string) {
	t.Helper()
	t.Chdir(testkit.Folder(t, append([]string{".git", ""}, files...)...))
	var got string
	scenario, err := Write(Request{Paths: strings.Fields(paths), Name: "first", Dir: "."})
	if err != nil {
		got = "error: " + err.Error()
	} else {
		got = scenario.Text + strings.Join(scenario.Summary, "\n")
		testkit.Check(t, os.WriteFile("first.yaml", []byte(scenario.Text), 0o600))
		_, err = scenarios.Load("first.yaml", scenarios.Options{})
		testkit.Check(t, err)
	}
	for _, want := range wanted {
		part, unwanted := strings.CutPrefix(want, "!")
		if strings.Contains(got, part) == unwanted {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
}

const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: radio}}"

// generator returns a PolicyGenerator with a policy for each entry: a name, a selector and more fields.
func generator(name string, policies ...string) string {
	text := "apiVersion: policy.open-cluster-management.io/v1\nkind: PolicyGenerator\nmetadata: {name: " + name + "}\npolicyDefaults: {namespace: ztp}\npolicies:\n"
	for _, policy := range policies {
		parts := append(strings.SplitN(policy, " | ", 3), "manifests: [{path: source-crs/ns.yaml}]")
		text += fmt.Sprintf("- {name: %s, placement: {labelSelector: %s}, %s}\n", parts[0], parts[1], parts[2])
	}
	return text
}

func policies(dir string, entries ...string) []string {
	return []string{dir + "/kustomization.yaml", "generators: [g.yaml]", dir + "/g.yaml", generator("g", entries...), dir + "/source-crs/ns.yaml", namespace}
}

func site(name string, nodes int) string {
	text := "apiVersion: ran.openshift.io/v1\nkind: SiteConfig\nmetadata: {name: " + name + "}\nspec:\n  baseDomain: example.com\n  clusterImageSetNameRef: openshift\n" +
		"  pullSecretRef: {name: pull}\n  clusters:\n  - clusterName: " + name + "\n    nodes:\n"
	for i := range nodes {
		text += fmt.Sprintf("    - {hostName: %s%d, bmcAddress: 'redfish://%[1]s%[2]d', bmcCredentialsName: {name: bmc}, bootMACAddress: '02:00:00:00:%02[3]x:0%[2]d'}\n", name, i, name[0])
	}
	return text
}

func instance(name string) string {
	const templates = "templateRefs: [{name: ai-%s-templates-v1, namespace: open-cluster-management}]"
	return fmt.Sprintf(`apiVersion: siteconfig.open-cluster-management.io/v1alpha1
kind: ClusterInstance
metadata: {name: %[1]s, namespace: %[1]s}
spec: {clusterName: %[1]s, baseDomain: example.com, clusterImageSetNameRef: openshift, pullSecretRef: {name: pull}, %[2]s,
  nodes: [{hostName: %[1]s, bmcAddress: "redfish://%[1]s", bmcCredentialsName: {name: bmc}, bootMACAddress: "02:00:00:00:00:%02[4]x", %[3]s}]}
`, name, fmt.Sprintf(templates, "cluster"), fmt.Sprintf(templates, "node"), name[0])
}

func app(name, source string) string {
	return fmt.Sprintf("---\n{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s}, spec: {source: {repoURL: 'https://example.com/a.git', %s},"+
		" destination: {server: 'https://kubernetes.default.svc', namespace: team}}}\n", name, source)
}

func TestRoles(t *testing.T) {
	const untilDone = "{key: ztp-done, operator: DoesNotExist}"
	for name, c := range map[string]struct{ policies, want []string }{
		"an SNO is not also a larger cluster": {
			[]string{`a | {common: "true"}`, `b | {group-du-sno: ""}`, `c | {group-du-3node: ""}`, `d | {group-du-standard: ""}`, `e | {sites: my-multinode}`},
			[]string{"count: 20", `labels: {common: "true", group-du-sno: ""}`, "placement-c, which is for clusters of several nodes", "placement-d, which", "placement-e, which", "!local-cluster"},
		},
		"of several values, an SNO's is taken": {
			[]string{`a | {matchExpressions: [{key: shape, operator: In, values: [compact, single]}]}`}, []string{`labels: {shape: "single"}`},
		},
		"roles stay apart, and each has what is common": {
			[]string{`a | {common: "true"}`, `b | {dell: ""}`, `c | {hpe: ""}`},
			[]string{`labels: {common: "true", dell: ""}`, `labels: {common: "true", hpe: ""}`, `!labels: {common: "true"}`},
		},
		"a site is one cluster of the only role": {
			[]string{`a | {radio: ""}`, `b | {sites: west}`, `c | {name: east}`},
			[]string{`labels: {radio: ""}`, "name: \"west\"\n    count: 1", `labels: {radio: "", sites: "west"}`, `names: ["east"]`},
		},
		"a validator goes with its role": {
			[]string{`a | {du-zone: a, hardware: x}`, `b | {cu: ""}`, `c | {matchExpressions: [{key: du, operator: Exists}, ` + untilDone + `]}`},
			[]string{`labels: {du: "", du-zone: "a", hardware: "x"}`, `labels: {cu: ""}`, `!labels: {du: ""}`},
		},
		"a policy goes with what it waits for": {
			[]string{`a | {storage: ""}`, `b | {backup: ""} | dependencies: [{name: a}], manifests: [{path: source-crs/ns.yaml}]`},
			[]string{`labels: {backup: "", storage: ""}`, `!labels: {storage: ""}`},
		},
		"what the hub detects is not a label to give": {
			[]string{`a | {vendor: OpenShift, openshiftVersion-major-minor: "4.16"}`, `b | {cloud: Amazon}`},
			[]string{`version: "4.16"`, "labels: {}", "placement-b, which asks for what an SNO on bare metal cannot have"},
		},
		"the hub manages itself": {
			[]string{`a | {local-cluster: "true"}`}, []string{"install: hub", "!count:", "!Not in the fleet"},
		},
		"the hub gets the labels of its own placements": {
			[]string{`a | {name: local-cluster, tier: gold}`, `b | {radio: ""}`}, []string{"select it\n    labels: {tier: \"gold\"}", `labels: {radio: ""}`},
		},
		"a binding is supplied in plain sight": {
			[]string{`a | {radio: ""}`}, []string{"at: 0s", `"spec":{"clusterSet":"global"}`, "Supplied: ManagedClusterSetBinding ztp/global"},
		},
	} {
		t.Run(name, func(t *testing.T) { check(t, "p", policies("p", c.policies...), c.want...) })
	}
}

func TestRolesGetTheNamesAndLabelsThatTemplatesLookUp(t *testing.T) {
	check(t, "p hub.yaml", append(policies("p", `a | {radio: ""} | manifests: [{path: cm.yaml}]`),
		"p/cm.yaml", `apiVersion: v1
kind: ConfigMap
metadata: {name: a, namespace: default}
data:
  vlan: '{{hub fromConfigMap "" "data" (printf "%s-vlan" .ManagedClusterName) hub}}'
  mtu: '{{hub fromConfigMap "" "data" (printf "%s-mtu" .ManagedClusterName) hub}}'
  cpus: '{{hub fromConfigMap "" "data" (printf "cpus-%s" (index .ManagedClusterLabels "model")) hub}}'`,
		"hub.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: data, namespace: ztp}, data: {west-vlan: a, west-mtu: b, half-vlan: c, cpus-r750: d}}",
	), `names: ["west"]`, `labels: {model: "r750", radio: ""}`)
}

func TestRolesJoinTheSetThatIsBound(t *testing.T) {
	check(t, "p sets.yaml", append(policies("p", `a | {radio: ""}`), "sets.yaml", `
{apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSet, metadata: {name: dev}}
---
{apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSetBinding, metadata: {name: dev, namespace: ztp}, spec: {clusterSet: dev}}`,
	), `clusterset: "dev", radio: ""}`, "!Supplied")
}

func TestABindingToAMissingSetPlacesNoPolicyOfThatName(t *testing.T) {
	const bound = `
{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: more, namespace: ztp},
  spec: {predicates: [{requiredClusterSelector: {labelSelector: {matchLabels: {storage: ""}}}}]}}
---
{apiVersion: policy.open-cluster-management.io/v1, kind: PlacementBinding, metadata: {name: more, namespace: ztp},
  placementRef: {apiGroup: cluster.open-cluster-management.io, kind: Placement, name: more},
  subjects: [{apiGroup: policy.open-cluster-management.io, kind: %s, name: a}]}`
	for kind, want := range map[string]string{"Policy": `storage: ""`, "PolicySet": `!storage: ""`} {
		check(t, "p more.yaml", append(policies("p", `a | {radio: ""}`), "more.yaml", fmt.Sprintf(bound, kind)), want)
	}
}

func TestFolders(t *testing.T) {
	common := policies("p", `a | {common: "true"}`)
	sites := []string{"s/kustomization.yaml", "generators: [a.yaml, big.yaml]", "s/a.yaml", site("alpha", 1), "s/big.yaml", site("big", 3), "s/off.yaml", site("off", 1)}
	const set = `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: set}, spec: {generators: [%s], template: {spec: {source: {path: '%s'}}}}}`
	for name, c := range map[string]struct {
		paths       string
		files, want []string
	}{
		"Applications lead to some folders": {
			".", slices.Concat(common, sites, policies("old", `b | {}`), []string{"web/ns.yaml", namespace,
				"apps.yaml", app("p", "path: p") + app("s", "path: s") + app("web", "path: web") + app("far", "path: far") + app("whole", "path: .")}),
			[]string{`policies: ["p"]`, "Fleet: alpha\n", `except: ["big"]`, `pattern: "s", only: ["alpha"]`, "was found in web", "lacks the path of the Applications far (apps.yaml:8), whole (apps.yaml:10)", "no Application points at old", "!off"},
		},
		"an Application of Applications": {
			"boot", slices.Concat(common, []string{"boot/kustomization.yaml", "resources: [apps.yaml]", "boot/apps.yaml", app("p", "path: p")}), []string{`policies: ["p"]`},
		},
		"an ApplicationSet of folders": {
			".", []string{"set.yaml", fmt.Sprintf(set, "{git: {directories: [{path: 's/*'}, {path: s/b, exclude: true}]}}", "{{path}}"), "s/a/a.yaml", instance("alpha"), "s/b/b.yaml", instance("beta")},
			[]string{"Fleet: alpha\n", "policies: []"},
		},
		"an ApplicationSet of a list, and of what snosim cannot know": {
			".", slices.Concat(common, []string{"set.yaml", fmt.Sprintf(set, "{list: {elements: [{dir: p}]}}, {clusters: {}}", "{{ .dir }}")}),
			[]string{`policies: ["p"]`, "the ApplicationSet set at set.yaml:1 has generators other than"},
		},
		"a plain folder is read as Argo CD reads it": {
			".", []string{"apps.yaml", app("s", "path: s, directory: {exclude: '{b,c}*'}"), "s/a.yaml", instance("alpha"), "s/b.yaml", instance("beta"), "s/deep/d.yaml", instance("delta"),
				"s/e.yaml", "# +argocd:skip-file-rendering\n" + instance("echo")},
			[]string{"Fleet: alpha\n"},
		},
		"objects without a namespace get the destination": {
			".", slices.Concat(common, []string{"apps.yaml", app("p", "path: p"), "p/kustomization.yaml", "generators: [g.yaml]\nconfigMapGenerator: [{name: c}]"}), []string{`namespace: "team"`},
		},
		"without Applications, the outermost kustomizations": {
			".", slices.Concat(common, sites, []string{"top/kustomization.yaml", "resources: [../p]", "ci.yaml", "jobs: {}"}), []string{`policies: ["top"]`, "Fleet: alpha\n"},
		},
		"in any order": {"s p", slices.Concat(common, sites), []string{`policies: ["p"]`, `sites: "s"`}},
		"a site that two folders list is one cluster": {
			".", slices.Concat(sites, []string{"t/kustomization.yaml", "generators: [../s/a.yaml]"}), []string{"Fleet: alpha\n"},
		},
		"a remote base beside a site": {
			"s", []string{"s/kustomization.yaml", "generators: [a.yaml]\nresources: ['https://example.com/secrets']", "s/a.yaml", site("alpha", 1)},
			[]string{`sites: "s/a.yaml"`, `- "Left out: s has the remote base https://example.com/secrets`, "There are no policies", "!size(policies)"},
		},
		"a remote base beside policies": {
			"p", append(common, "p/kustomization.yaml", "generators: [g.yaml]\nresources: ['https://example.com/more']"), []string{"error: p/kustomization.yaml:2: https://example.com/more is remote"},
		},
		"a broken folder of policies is never left out": {
			".", slices.Concat(common, sites, []string{"p/kustomization.yaml", "generators: [g.yaml, absent.yaml]"}), []string{"error: p/kustomization.yaml:1: p/absent.yaml does not exist"},
		},
		"nor is one whose only file is missing": {
			".", slices.Concat(common, []string{"apps.yaml", app("p", "path: p") + app("x", "path: x"), "x/kustomization.yaml", "generators: [absent.yaml]"}), []string{"error: x/kustomization.yaml:1: x/absent.yaml does not exist"},
		},
		"nor one whose name says policies": {
			".", slices.Concat(common, []string{"more-policies/kustomization.yaml", "resources: ['https://example.com/a']"}), []string{"error: more-policies/kustomization.yaml:1: https://example.com/a is remote"},
		},
		"another that cannot be built is said to be so": {
			".", slices.Concat(common, []string{"apps.yaml", app("p", "path: p") + app("x", "path: x"), "x/kustomization.yaml", "resources: ['https://example.com/a']"}),
			[]string{`- "Left out: snosim cannot build x,`, "size(policies) > 0"},
		},
		"a folder that the kustomization above has switched off": {
			".", slices.Concat(common, []string{"p/old-policies/kustomization.yaml", "resources: [absent.yaml]"}), []string{`policies: ["p"]`, "the kustomization above does not use p/old-policies"},
		},
		"a slip in an Application's path": {
			".", slices.Concat(common, sites, policies("policies", `b | {}`), []string{"apps.yaml", app("s", "path: s") + app("p", "path: policy")}),
			[]string{`error: apps.yaml:4: the Application p has the path policy, which does not exist (did you mean "policies"?)`},
		},
		"a folder that is empty so far, and another repository's": {
			".", slices.Concat(sites, policies("interceptor", `b | {}`), []string{"policies/kustomization.yaml", "resources: []",
				"apps.yaml", app("s", "path: s") + app("p", "path: policies") + app("i", "path: integrated")}), []string{"Fleet: alpha\n", "Policies: none"},
		},
		"the hub under another URL": {
			".", slices.Concat(common, sites, []string{"apps.yaml", strings.ReplaceAll(app("s", "path: s")+app("p", "path: p"), "kubernetes.default.svc", "api.example.com")}), []string{`policies: ["p"]`, "!Left out"},
		},
		"generators that Argo CD would not run": {
			".", slices.Concat(common, []string{"apps.yaml", app("p", "path: p, directory: {recurse: false}")}), []string{"error: apps.yaml:2: the Application p applies p without kustomize"},
		},
		"what a template looks up": {
			".", append(policies("p", `a | {} | manifests: [{path: raw.yaml}]`), "p/raw.yaml", `object-templates-raw: '{{hub range (lookup "example.com/v1" "Tenant" "ztp" "").items hub}}{{hub end hub}}'`,
				"t/a.yaml", "{apiVersion: example.com/v1, kind: Tenant, metadata: {name: a, namespace: ztp}}", "apps.yaml", app("p", "path: p")+app("t", "path: t")),
			[]string{`policies: ["p", "t"]`},
		},
		"only a larger site": {"s", []string{"s/big.yaml", site("big", 3)}, []string{"error: there is no policy, and no site of an SNO: the site big"}},
		"a larger site shows which labels go together": {
			"s p", append(policies("p", `a | {base-os: "true", tier: x}`, `b | {group: rdu}`, `c | {sites: big}`),
				"s/big.yaml", strings.Replace(site("big", 3), "    nodes:", "    clusterLabels: {base-os: true, tier: x, group: rdu, sites: big}\n    nodes:", 1)),
			[]string{"count: 20", `labels: {base-os: "true", group: "rdu", tier: "x"}`, "placement-c, which is for a site of several nodes"},
		},
		"alternatives": {
			".", slices.Concat(common, policies("q", `a | {other: ""}`)), []string{"error: p and q define some objects differently"},
		},
		"nothing to run": {".", []string{"web/kustomization.yaml", "resources: [ns.yaml]", "web/ns.yaml", namespace}, []string{"error: found no policy and no site in ."}},
		"an older generator": {
			"p", append(common, "p/g.yaml", strings.Replace(generator("g", `a | {b: c}`), "labelSelector", "clusterSelectors", 1)), []string{"release: acm-2.7"},
		},
	} {
		t.Run(name, func(t *testing.T) { check(t, c.paths, c.files, c.want...) })
	}
}
