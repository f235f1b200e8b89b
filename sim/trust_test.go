package sim

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
)

const oneSNO = "fleet: [{name: sno, count: 1, install: preinstalled}]"

func enforcing(name, config string, objects ...string) string {
	return testkit.Policy{Name: name, Enforce: true, Config: config, Objects: objects}.String()
}

// runRevisions runs one SNO under the first policies, with the second beside them as v2.yaml.
func runRevisions(t *testing.T, first, second string, lines ...string) finished {
	t.Helper()
	scenario := testkit.Scenario(append(lines, oneSNO, "deadline: 2h", "policies: [v1.yaml]")...)
	folder := testkit.Folder(t, "test.yaml", scenario, "v1.yaml", first, "v2.yaml", second)
	return runNamed(t, filepath.Join(folder, "test.yaml"), scenarios.Options{}, Options{})
}

// mustFailWith checks that no cluster converged, and that there is one error, which has the parts.
func (f finished) mustFailWith(t *testing.T, class string, parts ...string) {
	t.Helper()
	var errors []metrics.Finding
	for _, finding := range f.Findings {
		if finding.Severity == "error" {
			errors = append(errors, finding)
		}
	}
	if f.Verdict == metrics.Passed || f.Clusters.Converged != 0 || len(errors) != 1 || errors[0].Class != class {
		t.Fatalf("want one error of class %s: %s", class, f)
	}
	testkit.Contains(t, errors[0].Message, parts...)
}

func (f finished) messages() string {
	var messages []string
	for _, finding := range f.Findings {
		messages = append(messages, finding.Severity+": "+finding.Message)
	}
	return strings.Join(messages, "\n")
}

const switchAtOneHour = "timeline: [{at: 1h, policies: [v2.yaml]}]"

func TestAChangeCountsOnlyOnceItHasReachedEveryHop(t *testing.T) {
	t.Parallel()
	first, second := enforcing("a", "", testkit.ConfigMap("site", "1")), enforcing("a", "", testkit.ConfigMap("site", "2"))
	for hop, place := range map[string]string{
		"propagate": "the hub's replica", "specSync": "the SNO's Policy",
		"templateSync": "its ConfigurationPolicy a-config", "evaluate": "the evaluation of its ConfigurationPolicy a-config",
	} {
		t.Run(hop, func(t *testing.T) {
			t.Parallel()
			slow := fmt.Sprintf("timings: {%s: 20m}", hop)
			waited := runRevisions(t, first, second, switchAtOneHour, slow).mustPass(t)
			testkit.Contains(t, waited.onSNO("v1", "ConfigMap", "default", "site"), `"key":"2"`)
			runRevisions(t, first, second, "timeline: [{at: 110m, policies: [v2.yaml]}]", slow).
				mustFailWith(t, "stale-status", "The change to policy ztp.a has not reached "+place+",")
		})
	}
}

func TestEveryKindOfChangeIsFollowed(t *testing.T) {
	t.Parallel()
	const (
		deafPropagator = "faults: [{type: watch-lost, agent: propagator, at: 30m}]"
		deafAddOn      = "faults: [{type: watch-lost, agent: policy-framework, at: 30m}]"
		input          = "{apiVersion: v1, kind: ConfigMap, metadata: {name: input, namespace: ztp}, data: {%s}}"
		root           = "{apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: a, namespace: ztp}%s}"
		binding        = "{apiVersion: policy.open-cluster-management.io/v1, kind: PlacementBinding, metadata: {name: a, namespace: ztp}%s}"
	)
	step := func(verb, object, fields string) string {
		return "timeline: [{at: 1h, " + verb + ": " + fmt.Sprintf(object, fields) + "}]"
	}
	reading := func(template string) string {
		return "---\n" + fmt.Sprintf(input, "read: one") + "\n" + enforcing("a", "", testkit.ConfigMap("site", template))
	}
	plain, templated := reading("1"), reading(`{{hub fromConfigMap "" "input" "read" hub}}`)
	labelled := reading(`{{hub index .ManagedClusterLabels "zone" hub}}`)
	informing := testkit.Policy{Name: "a", Objects: []string{"{apiVersion: v1, kind: Namespace, metadata: {name: default}}"}}.String()
	for name, c := range map[string]struct{ first, second, step, fault, want string }{
		"a hub template's input": {templated, "", step("patch", input, "read: two"), deafPropagator, "The change to ConfigMap ztp/input, which policy ztp.a reads"},
		"a key that none reads":  {templated, "", step("patch", input, "other: two"), deafPropagator, ""},
		"a hub template's text":  {templated, reading(`{{hub .ManagedClusterName hub}}`), switchAtOneHour, deafPropagator, "has not reached the hub's replica"},
		"a cluster's label": {labelled, "", step("patch", "{apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: sno00001, labels: {%s}}}", "zone: b"),
			deafPropagator, "The change to ManagedCluster <cluster>"},
		"an override":   {informing, "", step("patch", binding, ", bindingOverrides: {remediationAction: enforce}"), deafPropagator, "has not reached the hub's replica"},
		"disabled":      {plain, "", step("patch", root, ", spec: {disabled: true}"), deafAddOn, "was disabled, and the SNO's Policy is still there"},
		"deleted":       {plain, "", step("delete", root, ""), deafPropagator, "was deleted, and the hub's replica is still there"},
		"unbound":       {plain, "", step("delete", binding, ""), deafPropagator, "was unbound from the cluster"},
		"the same spec": {plain, plain, switchAtOneHour, deafPropagator, ""},
		"made again": {plain, reading("2"), "timeline: [{at: 50m, delete: " + fmt.Sprintf(root, "") + "}, {at: 1h, policies: [v2.yaml]}]",
			deafPropagator, "has not reached the hub's replica"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runRevisions(t, c.first, c.second, c.step).mustPass(t)
			faulty := runRevisions(t, c.first, c.second, c.step, c.fault)
			if c.want == "" {
				faulty.mustPass(t)
			} else {
				faulty.mustFailWith(t, "stale-status", c.want)
			}
		})
	}
}

func TestCompliantMustBeTrueOfTheCluster(t *testing.T) {
	t.Parallel()
	const deaf = "faults: [{type: watch-lost, agent: config-policy, at: 30m}]"
	site := testkit.ConfigMap("site", "1")
	step := func(verb, object string) string {
		return "timeline: [{at: 1h, clusters: all, " + verb + ": " + object + "}]"
	}
	source := "timeline: [{at: 0s, clusters: all, apply: " + testkit.ConfigMap("source", "1") + "}, {at: 1h, clusters: all, apply: " + testkit.ConfigMap("source", "2") + "}]"
	for name, c := range map[string]struct{ policy, step, fault, want string }{
		"deaf":    {enforcing("a", "", site), step("delete", site), deaf, "config-policy has not evaluated it since"},
		"never":   {enforcing("a", "evaluationInterval: {compliant: never}", site), step("delete", site), "", "its evaluationInterval is never"},
		"long":    {enforcing("a", "evaluationInterval: {compliant: 3h}", site), step("delete", site), "", "its evaluationInterval has not come round"},
		"lookup":  {enforcing("a", "", testkit.ConfigMap("site", `{{ fromConfigMap "default" "source" "key" }}`)), source, deaf, "changed ConfigMap default/source"},
		"mended":  {enforcing("a", "evaluationInterval: {compliant: 20m}", site), step("delete", site), "", ""},
		"no harm": {enforcing("a", "", site), step("patch", strings.Replace(site, "key:", "other:", 1)), deaf, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := runRevisions(t, c.policy, "", c.step, c.fault)
			if c.want == "" {
				f.mustPass(t)
			} else {
				f.mustFailWith(t, "false-success", "Policy ztp.a says Compliant", c.want)
			}
		})
	}
}

func TestTwoTemplatesOfOneNameDoNotPass(t *testing.T) {
	t.Parallel()
	template := func(object string) string {
		return "{apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, metadata: {name: twice}, spec: {object-templates: [{complianceType: musthave, objectDefinition: " + object + "}]}}"
	}
	both := template(testkit.ConfigMap("a", "1")) + "}, {objectDefinition: " + template(testkit.ConfigMap("b", "1"))
	runRevisions(t, testkit.Policy{Name: "a", Enforce: true, Template: both}.String(), "").mustFailWith(t, "conflict", "two templates named twice")
}

func TestARemovedClusterKeepsItsState(t *testing.T) {
	t.Parallel()
	const remove = "timeline: [{at: 1h, clusters: all, remove: true}]"
	unmet := testkit.Policy{Name: "a", Objects: []string{testkit.ConfigMap("site", "1")}}.String()
	runRevisions(t, enforcing("a", "", testkit.ConfigMap("site", "1")), "", remove).mustPass(t)
	f := runRevisions(t, unmet, "", remove)
	f.mustFailWith(t, "unmet", "ConfigMap default/site is missing", "removed in that state")
	if !f.Outcomes[0].Removed {
		t.Errorf("the cluster is not removed: %s", f)
	}
}

func TestAHubThatStaysDownIsNamed(t *testing.T) {
	t.Parallel()
	policy := enforcing("a", "", testkit.ConfigMap("site", "1"))
	for _, at := range []string{"0s", "30s", "30m"} {
		runRevisions(t, policy, "", "faults: [{type: hub-outage, at: "+at+"}]").mustFailWith(t, "liveness", "The hub stopped answering")
	}
	runRevisions(t, policy, "", "faults: [{type: hub-outage, at: 30m, for: 10m}]").mustPass(t)
}

func TestAStepThatHitsNothingIsAWarning(t *testing.T) {
	t.Parallel()
	site, other := testkit.ConfigMap("site", "1"), testkit.ConfigMap("other", "1")
	for steps, want := range map[string]string{
		"{at: 1h, clusters: all, delete: " + site + "}":                                 "",
		"{at: 0s, every: 10m, times: 3, clusters: all, delete: " + site + "}":           "",
		"{at: 1h, clusters: all, delete: " + other + "}":                                "hit nothing: there is no ConfigMap default/other to delete",
		"{at: 1h, delete: " + site + "}":                                                "hit nothing: there is no ConfigMap default/site to delete",
		"{at: 1h, clusters: all, patch: " + other + "}":                                 "there is no ConfigMap default/other to patch",
		"{at: 1h, clusters: {labels: {a: b}}, apply: " + other + "}":                    "it selects no cluster on which to apply ConfigMap default/other",
		"{at: 3h, clusters: all, apply: " + other + "}":                                 "the run ended first. It was to apply ConfigMap default/other",
		"{at: 30m, clusters: all, remove: true}, {at: 1h, clusters: all, remove: true}": "hit nothing: there is no cluster <cluster> to remove",
	} {
		f := runRevisions(t, enforcing("a", "", site), "", "timeline: ["+steps+"]").mustPass(t)
		if got := f.messages(); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}
