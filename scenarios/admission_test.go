package scenarios

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestAScenariosAdmissionRulesAreCheckedAtLoad(t *testing.T) {
	rule := func(kind, require string) string {
		return "admission:\n  - apiVersion: tuned.openshift.io/v1\n    kind: " + kind + "\n    rules:\n      - message: m\n        require: " + require
	}
	checkSayings(t, map[string]saying{
		"sound":           says(rule("Tuned", "has(spec.profile)"), ""),
		"broken":          says(rule("Tuned", "has(spek.profile)"), "", "refused", "s.yaml:11: admission: rules[0].require: undeclared reference to 'spek'"),
		"a misspelt kind": says(rule("Tunned", "has(spec.profile)"), "", "warning", "s.yaml:7", "No SNO serves Tunned", "Tuned"),
		"not a list":      says("admission: {kind: Tuned}", "", "refused", "want a list"),
		"an empty entry":  says("admission: [{kind: Tuned}]", "", "refused", "needs apiVersion, kind and rules"),
	})
}

// remarksOnStart returns what loading says of a site's extra manifest, or of a group's object.
func remarksOnStart(t *testing.T, object string, ofGroup bool) string {
	t.Helper()
	const site = "fleet: [{name: edge, sites: site.yaml}]"
	if ofGroup {
		return said(t, "fleet: [{name: edge, count: 2, objects: [p.yaml]}]", object)
	}
	return said(t, site, "", "site.yaml", wharf("ocp-4.21.2", dayZero(object)))
}

func TestWhatAnSNOStartsWithIsCheckedAtLoad(t *testing.T) {
	const profile = "{apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {name: du}, " +
		`spec: {cpu: {reserved: "0-1", isolated: "2-7"}, nodeSelector: {node-role.kubernetes.io/master: ""}}}`
	const runtime = "{apiVersion: machineconfiguration.openshift.io/v1, kind: ContainerRuntimeConfig, metadata: {name: du}, spec: {containerRuntimeConfig: {pidsLimit: 5}}}"
	overlapping := strings.Replace(profile, "0-1", "0-2", 1)
	for object, parts := range map[string][]string{
		overlapping: {"error rejected", "The SNOs start with PerformanceProfile du, which a real one refuses", "cpus overlap: [2]"},
		runtime:     {"error rejected", "ContainerRuntimeConfig du, on which its controller fails: invalid PidsLimit 5"},
		strings.Replace(profile, "cpu: {", "cpu: {balanceisolated: false, ", 1): {"error rejected", `did you mean "balanceIsolated"?`},
		strings.Replace(profile, "cpu: {", "cpu: {balanceIsolated: 'no', ", 1):  {"error rejected", "cannot be a YAML string"},
		strings.Replace(profile, "cpu: {", "cpu: {ovsDpdk: '8', ", 1):           {"warning rejected", "spec.cpu.ovsDpdk"},
	} {
		testkit.Contains(t, remarksOnStart(t, object, false), append(parts, "site.yaml:")...)
		testkit.Contains(t, remarksOnStart(t, object, true), append(parts, "p.yaml:1")...)
	}
	if got := remarksOnStart(t, profile, false) + remarksOnStart(t, profile, true); strings.Contains(got, "rejected") {
		t.Errorf("the sound one gets %s", got)
	}
	stored := strings.Replace(overlapping, "name: du", "name: du, uid: 5f1c", 1)
	testkit.Contains(t, remarksOnStart(t, stored, true), "warning rejected", "cpus overlap")
}

func TestUncheckedKindsAreOneAssumption(t *testing.T) {
	policy := testkit.Policy{Name: "du", Objects: []string{
		testkit.ConfigMap("site", "a"),
		"{apiVersion: tuned.openshift.io/v1, kind: Tuned, metadata: {name: du, namespace: default}}",
		"{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}",
		"{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}}",
	}}
	p, err := load(t, Options{}, "s.yaml", testkit.Scenario(asPolicies), "p.yaml", policy.String())
	testkit.Check(t, err)
	var all string
	for _, supplied := range p.Supplied {
		all += supplied.Message + "\n"
	}
	testkit.Contains(t, all, "An SNO takes any field of Proxy and Widget, misspelt or not, and sets no default there. Give the CRDs under crds.",
		"The fields of Tuned are held to the names and types")
}
