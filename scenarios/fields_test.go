package scenarios

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

// said is all that loading says of a scenario that changes testkit's by some lines, beside the file p.yaml.
func said(t *testing.T, lines, file string, more ...string) string {
	t.Helper()
	p, err := load(t, Options{}, append([]string{"s.yaml", testkit.Scenario(lines), "p.yaml", file}, more...)...)
	if err != nil {
		return "refused " + err.Error()
	}
	var text strings.Builder
	for _, r := range p.Remarks {
		severity := "warning"
		if r.Error {
			severity = "error"
		}
		fmt.Fprintf(&text, "%s %s %s: %s %s\n", severity, r.Class, filepath.Base(r.At.String()), r.Message, r.Try)
	}
	return text.String()
}

// saying is a case for said. It wants one line that has all the parts, or nothing if there are none.
type saying struct {
	lines, file string
	parts       []string
}

func says(lines, file string, parts ...string) saying { return saying{lines, file, parts} }

func checkSayings(t *testing.T, cases map[string]saying) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			got := strings.TrimSpace(said(t, c.lines, c.file))
			if (got == "") != (c.parts == nil) || strings.Contains(got, "\n") {
				t.Fatalf("want one line with %q, got:\n%s", c.parts, got)
			}
			testkit.Contains(t, got, c.parts...)
		})
	}
}

const (
	asPolicies = "policies: [p.yaml]"
	asRevision = "timeline: [{at: 1h, policies: [p.yaml]}]"
	asApplied  = "timeline: [{at: 1h, apply: p.yaml}]"
	asPatch    = "timeline: [{at: 1h, patch: p.yaml}]"
	asSites    = "fleet: [{name: a, sites: p.yaml}]"
	asPattern  = "fleet: [{name: a, count: 2, pattern: p.yaml}]"
)

func cgu(spec string) string {
	return fmt.Sprintf("---\napiVersion: ran.openshift.io/v1alpha1\nkind: ClusterGroupUpgrade\nmetadata: {name: a, namespace: ztp}\nspec:\n  remediationStrategy: {maxConcurrency: 1}\n  %s\n", spec)
}

// hintedRule is a PlacementRule with a resourceHint, which is not modelled.
func hintedRule(name string) string {
	return fmt.Sprintf("---\napiVersion: apps.open-cluster-management.io/v1\nkind: PlacementRule\nmetadata: {name: %s, namespace: ztp}\nspec:\n  clusterReplicas: 1\n  resourceHint: {type: cpu}\n", name)
}

func site(t *testing.T, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(testkit.Read(t, "builtin/sites/assisted.yaml"))
}

func edited(p testkit.Policy, pairs ...string) string {
	p.Name = "p"
	return strings.NewReplacer(pairs...).Replace(p.String())
}

func TestFieldsAreCheckedOnEveryWayToTheHub(t *testing.T) {
	for _, way := range []string{asPolicies, asRevision, asApplied, asPatch} {
		t.Run(way, func(t *testing.T) {
			checkSayings(t, map[string]saying{
				"sound":      says(way, cgu("backup: true")),
				"unmodelled": says(way, hintedRule("a"), "error unmodelled p.yaml:7: In PlacementRule ztp/a, spec.resourceHint is not modelled"),
				"slip":       says(way, cgu("enabled: true"), "refused", `p.yaml:7: ClusterGroupUpgrade ztp/a has an unknown field "spec.enabled" (did you mean "enable"?)`),
				"type":       says(way, cgu("enable: 'true'"), "refused", "p.yaml:7: the hub refuses ClusterGroupUpgrade ztp/a: spec.enable cannot be a YAML string"),
				"metadata":   says(way, strings.Replace(cgu(""), "namespace:", "namepsace:", 1), "refused", "p.yaml:4:", `did you mean "namespace"?`),
				"group":      says(way, strings.Replace(cgu(""), ".io", ".com", 1), "refused", "p.yaml:2:", "did you mean ran.openshift.io/v1alpha1 ClusterGroupUpgrade?"),
				"version":    says(way, strings.Replace(cgu(""), "v1alpha1", "v1", 1), "refused", "p.yaml:2: a hub has no kind ClusterGroupUpgrade in ran.openshift.io/v1 "),
				"built-in":   says(way, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndat: {}", "refused", "p.yaml:4:", `did you mean "data"?`),
			})
		})
	}
}

func TestSitesAndPatternsAreChecked(t *testing.T) {
	for _, way := range []string{asSites, asPattern} {
		checkSayings(t, map[string]saying{
			"sound":           says(way, site(t)),
			"slip":            says(way, site(t, "role:", "rol:"), "refused", "p.yaml:14:", `did you mean "role"?`),
			"required":        says(way, site(t, "  baseDomain: example.com\n", ""), "refused", "p.yaml:5:", "spec.baseDomain: Required value"),
			"another release": says(way, site(t, "role: master", "flavour: mild"), "warning rejected p.yaml:14:", `unknown field "spec.nodes[].flavour"`),
			"earlier release": says(way, site(t, "  nodes:", "  clusterLabels: {a: b}\n  nodes:"), "warning rejected p.yaml:12:", "spec.clusterLabels is a field of an earlier release", "lacks those labels"),
			"a ConfigMap":     says(way, site(t)+"---\n"+testkit.ConfigMap("b", "")),
			"another Secret":  says(way, site(t, "bmc-secret", "pull-secret")+"---\n{apiVersion: v1, kind: Secret, metadata: {name: pull-secret, namespace: site}}"),
			"a missing Secret": says(way, site(t)+"---\n{apiVersion: v1, kind: Secret, metadata: {name: pull-secret, namespace: site}}",
				"warning reference p.yaml:16:", "bmcCredentialsName"),
		})
	}
}

func TestRequiredFieldsAreNotAskedOfWhatMerges(t *testing.T) {
	const partial = "{apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: p, namespace: ztp}, spec: {remediationAction: enforce}}"
	merges := "\ntimeline: [{at: 2h, apply: " + partial + "}]"
	checkSayings(t, map[string]saying{
		"without disabled": says(asPolicies, edited(testkit.Policy{}, "disabled: false, ", ""), "refused", "p.yaml:5: the hub refuses Policy ztp/p: spec.disabled: Required value"),
		"a patch":          says(asPatch, partial),
		"into a policy":    says(asPolicies+merges, edited(testkit.Policy{})),
		"into a step's":    says("timeline:\n- {at: 1h, apply: p.yaml}\n- {at: 2h, apply: "+partial+"}", edited(testkit.Policy{})),
	})
	testkit.Contains(t, said(t, asApplied, partial), "spec.disabled: Required value")
}

func TestTemplatesAreChecked(t *testing.T) {
	const old = asPolicies + "\nrelease: acm-2.7"
	config := func(fields string) string { return edited(testkit.Policy{Config: fields}) }
	wanting := func(object string) string { return edited(testkit.Policy{Objects: []string{object}}) }
	checkSayings(t, map[string]saying{
		"refused in the run": says(asPolicies, config("severty: low"), "warning rejected", `"spec.severty", so an SNO refuses its ConfigurationPolicy`),
		"refused deeper":     says(asPolicies, config("namespaceSelector: {matchExpressions: [{key: a, operator: Exists, value: []}]}"), "error rejected", `Did you mean "values"?`),
		"dropped":            says(old, config("object-template: []"), "error rejected", "which an SNO drops"),
		"written by tools":   says(old, config("namespaceselector: {}"), "warning rejected", `Did you mean "namespaceSelector"?`),
		"templated":          says(asPolicies, config("severity: '{{hub .ManagedClusterName hub}}'")),
		"letter case":        says(asPolicies, config("severity: LOW"), "refused", `unknown severity "LOW"`),
		"another kind": says(asPolicies, edited(testkit.Policy{Template: "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: o}, spec: {complianceType: musthave, subscription: {}}}"}),
			"refused", "spec.upgradeApproval: Required value"),
		"wanted":      says(asPolicies, wanting("{apiVersion: v1, kind: Namespace, metadata: {name: a, lables: {}}}"), "warning rejected", `"metadata.lables", which no Namespace on a cluster can hold`),
		"wanted, raw": says(asPolicies, config(`object-templates-raw: "[{complianceType: musthave, objectDefinition: {apiVersion: v1, kind: ConfigMap, dta: {}}}]"`), "warning rejected", `"dta"`),
		"near group":  says(asPolicies, wanting("{apiVersion: ptp.openshift.org/v1, kind: PtpConfig, metadata: {name: a}}"), "refused", "did you mean ptp.openshift.io/v1 PtpConfig?"),
		"far group":   says(asPolicies, wanting("{apiVersion: time.example.com/v1, kind: PtpConfig, metadata: {name: a}}")),
	})
}

func TestObjectsThatNothingActsOn(t *testing.T) {
	object := func(apiVersion, kind, rest string) string {
		return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: a, namespace: ztp}, %s}\n", apiVersion, kind, rest)
	}
	lookup := edited(testkit.Policy{Objects: []string{testkit.ConfigMap("a", `{{hub (lookup "example.com/v1" "Thing" "ztp" "a").spec.x hub}}`)}})
	checkSayings(t, map[string]saying{
		"bare template":  says(asPolicies, object("policy.open-cluster-management.io/v1", "ConfigurationPolicy", "spec: {}"), "error unmodelled", "Nothing acts on ConfigurationPolicy ztp/a"),
		"work":           says(asPolicies, object("work.open-cluster-management.io/v1", "ManifestWork", "spec: {workload: {manifests: [{kind: Thing}]}}"), "warning unmodelled", "no cluster of the fleet has that namespace"),
		"generator":      says(asApplied, object("ran.openshift.io/v1", "PolicyGenTemplate", "spec: {}"), "error unmodelled", "makes no policy"),
		"strange kind":   says(asPolicies, object("example.com/v1", "Thing", "spec: {}"), "warning unmodelled", "Nothing acts on Thing ztp/a"),
		"an SNO's kind":  says(asPolicies, object("ptp.openshift.io/v1", "PtpConfig", "spec: {}"), "warning unmodelled", "put it in a Policy"),
		"looked up":      says(asPolicies, object("example.com/v1", "Thing", "spec: {}")+lookup),
		"for templates":  says(asPolicies, object("v1", "Secret", "")+object("v1", "ConfigMap", "")+object("v1", "ServiceAccount", "")),
		"wrong group":    says(asPolicies, object("apps.open-cluster-management.io/v1", "Placement", "spec: {}"), "refused", "did you mean cluster.open-cluster-management.io/v1beta1 Placement?"),
		"not of a fleet": says(asPolicies, site(t), "error unmodelled", "The fleet does not hold ClusterInstance site/site"),
		"folded": says(asPolicies, hintedRule("a")+hintedRule("b")+hintedRule("c")+hintedRule("d")+hintedRule("e"),
			"p.yaml:7: In PlacementRule ztp/a, ztp/b, ztp/c and 2 more, spec.resourceHint"),
	})
}

func TestGeneratedObjectsAreChecked(t *testing.T) {
	const generator = "{apiVersion: policy.open-cluster-management.io/v1, kind: PolicyGenerator, metadata: {name: g}, policyDefaults: {namespace: ztp},\n policies: [{name: p,\n manifests: [{path: m.yaml}]}]}"
	testkit.Contains(t, said(t, asPolicies, generator, "m.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndta: {}\n"), "warning rejected p.yaml:3:", `"dta"`)
	got := said(t, "policies: [k]", "", "k/kustomization.yaml", "resources: [c.yaml]", "k/c.yaml", strings.Replace(cgu(""), "namespace:", "namepsace:", 1))
	testkit.Contains(t, got, "c.yaml:4:", `did you mean "namespace"?`)
}

func TestTheUsersCRDWinsOverTheTable(t *testing.T) {
	const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: policysets.policy.open-cluster-management.io}
spec:
  group: policy.open-cluster-management.io
  scope: Namespaced
  names: {kind: PolicySet, plural: policysets}
  versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {description: {type: integer}}}}}}}]`
	const set = "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: PolicySet, metadata: {name: a}, spec: {description: 1}}"
	testkit.Contains(t, said(t, asPolicies, set), "spec.policies: Required value", "spec.description cannot be a YAML number")
	if got := said(t, asPolicies+"\ncrds: [crd.yaml]", set, "crd.yaml", crd); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestWhatWasSuppliedIsListed(t *testing.T) {
	supplied := func(lines, file string) string {
		p, err := load(t, Options{}, "s.yaml", testkit.Scenario(lines), "p.yaml", file)
		testkit.Check(t, err)
		return fmt.Sprint(p.Supplied)
	}
	bare := supplied(asPolicies, "{apiVersion: v1, kind: Namespace, metadata: {name: ztp}}\n"+edited(testkit.Policy{Unplaced: true}))
	testkit.Contains(t, bare, "stock OpenShift 4.", "were each given a namespace, a ManagedCluster", "built-in time", "The hub's Policy objects were checked against the table")
	wanting := func(object string) string { return edited(testkit.Policy{Objects: []string{object}}) }
	for _, c := range [][3]string{
		{asPolicies, cgu(""), "The hub was given Namespace ztp, which"},
		{asApplied, cgu(""), "The hub was given Namespace ztp, which"},
		{asPolicies, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}", "ConfigMap a went into the namespace default"},
		{asPolicies, "{apiVersion: v1, kind: Namespace, metadata: {name: a, finalizers: [example.com/x]}}", "finalizers and owner references of Namespace a"},
		{asPolicies, edited(testkit.Policy{}, "annotations: {}", "labels: {policy.open-cluster-management.io/root-policy: a.b}"), "the hub was not given Policy ztp/p"},
		{asPolicies, "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}}", "The hub has no CRD for Thing a"},
		{asPolicies, wanting("{apiVersion: ptp.openshift.io/v1, kind: PtpConfig, metadata: {name: a}}"), "The fields of PtpConfig are held to the names and types"},
		{asPolicies, wanting("{apiVersion: example.com/v1, kind: Thing, metadata: {name: a, namespace: things}}"), "Every SNO was given Namespace things"},
		{asPolicies, wanting("{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: a}}"), "No operator runs"},
		{asPolicies, edited(testkit.Policy{}), "as local-cluster, whose labels match the placement of Policy ztp/p"},
		{asSites, site(t), "empty stand-in for each"},
		{asSites, site(t), "snosim's own short templates"},
		{"fleet: [{name: a, count: 1}]", "", "copies of a built-in ClusterInstance"},
		{"fleet: [{name: a, count: 1, install: pool}]", "", "claims on a ClusterPool"},
	} {
		testkit.Contains(t, supplied(c[0], c[1]), c[2])
		if strings.Contains(bare, c[2]) {
			t.Errorf("%q is said without cause", c[2])
		}
	}
}
