package sim

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/testkit"
)

type policy = testkit.Policy

var configMap = testkit.ConfigMap

func one(object string) []string { return []string{object} }

func inEachRelease(t *testing.T, test func(t *testing.T, release string)) {
	for _, name := range []string{"acm-2.7", "acm-2.16"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, "release: "+name)
		})
	}
}

const values = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: values, namespace: ztp}, data: {sno00001: first, sno00002: b, sno00003: c}}\n"

func TestHubTemplatesFollowTheirInputs(t *testing.T) {
	t.Parallel()
	inEachRelease(t, func(t *testing.T, release string) {
		p := policy{Name: "p", Enforce: true, Objects: one(configMap("out", `{{hub fromConfigMap "" "values" .ManagedClusterName hub}}`))}
		f := runText(t, p.String()+values, release,
			"timeline: [{at: 10m, every: 5m, times: 3, patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: values, namespace: ztp}, data: {sno00001: 'turn ${n}'}}}]").mustPass(t)
		testkit.Contains(t, f.onSNO("v1", "ConfigMap", "default", "out"), `"key":"turn 3"`)
	})
}

func TestTALMEnforcesAHubTemplate(t *testing.T) {
	t.Parallel()
	inEachRelease(t, func(t *testing.T, release string) {
		p := policy{Name: "p", Wave: "1", Objects: one(configMap("out", `{{hub fromConfigMap "ztp" "values" .ManagedClusterName hub}}`))}
		f := runText(t, p.String()+values, release).mustPass(t)
		testkit.Contains(t, f.onSNO("v1", "ConfigMap", "default", "out"), `"key":"first"`)
		if left := len(f.run.hub.List(api.PlacementRule, "")); left != 1 {
			t.Errorf("TALM left %d PlacementRules behind", left-1)
		}
	})
}

func TestSecretsTravelEncrypted(t *testing.T) {
	t.Parallel()
	p := policy{Name: "p", Enforce: true, Objects: one(`{apiVersion: v1, kind: Secret, metadata: {name: out, namespace: default}, data: {key: '{{hub fromSecret "" "in" "key" hub}}'}}`)}
	f := runText(t, p.String()+"---\n{apiVersion: v1, kind: Secret, metadata: {name: in, namespace: ztp}, data: {key: c2VzYW1l}}\n").mustPass(t)
	testkit.Contains(t, f.onSNO("v1", "Secret", "default", "out"), "c2VzYW1l")
	if replica := f.onHub(api.Policy, "sno00001", "ztp.p"); strings.Contains(replica, "c2VzYW1l") || !strings.Contains(replica, "$ocm_encrypted:") {
		t.Errorf("the replica is %s", replica)
	}
}

func TestManagedTemplatesFollowTheirInputs(t *testing.T) {
	t.Parallel()
	p := policy{Name: "p", Enforce: true, Objects: one(configMap("out", `{{ fromClusterClaim "name" }}-{{ fromConfigMap "default" "in" "key" }}`))}
	f := runText(t, p.String(), "timeline: [{at: 10m, clusters: all, apply: "+configMap("in", "late")+"}]").mustPass(t)
	testkit.Contains(t, f.onSNO("v1", "ConfigMap", "default", "out"), `"key":"sno00001-late"`)
}

func TestDependenciesHoldAPolicyBack(t *testing.T) {
	t.Parallel()
	first := policy{Name: "first", Objects: one(configMap("gate", "open"))}
	second := policy{Name: "second", Enforce: true, Objects: one(configMap("out", "x")), Spec: "dependencies: [{apiVersion: policy.open-cluster-management.io/v1, kind: Policy, name: first, compliance: Compliant}]"}
	held := runText(t, first.String()+second.String(), "deadline: 20m")
	if held.Policies["ztp.second"].Root.Pending != 3 || held.onSNO("v1", "ConfigMap", "default", "out") != "" || len(held.Findings) != 1 || held.Findings[0].Policy != "ztp.first" {
		t.Errorf("got %s", held)
	}
	runText(t, first.String()+second.String(), "timeline: [{at: 10m, clusters: all, apply: "+configMap("gate", "open")+"}]").mustPass(t)
}

const setBinding = "---\n{apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSetBinding, metadata: {name: global, namespace: ztp}, spec: {clusterSet: global}}\n"

func placed(name, spec, subjectKind string) string {
	return fmt.Sprintf("---\n{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: %s, namespace: ztp}, spec: {%s}}\n", name, spec) +
		testkit.Binding(name, "Placement", subjectKind)
}

func TestPolicySetThroughAPlacement(t *testing.T) {
	t.Parallel()
	policies := policy{Name: "a", Enforce: true, Unplaced: true, Objects: one(configMap("a", "1"))}.String() + policy{Name: "b", Enforce: true, Unplaced: true, Objects: one(configMap("b", "1"))}.String() +
		"---\n{apiVersion: policy.open-cluster-management.io/v1beta1, kind: PolicySet, metadata: {name: set, namespace: ztp}, spec: {policies: [a, b, gone]}}\n"
	f := runText(t, policies+setBinding+placed("set", "", "PolicySet"), "fleet: [{name: sno, count: 105, install: preinstalled}]").mustPass(t)
	if a, b := f.Policies["ztp.a"].Bound, f.Policies["ztp.b"].Bound; a != 105 || b != 105 {
		t.Errorf("bound to %d and %d clusters", a, b)
	}
	testkit.Contains(t, f.onHub(api.PolicySet, "ztp", "set"), `"compliant":"Compliant"`, "Deleted policies: gone")
	testkit.Contains(t, f.onHub(api.PlacementDecision, "ztp", "set-decision-2"), "sno00105")
}

func TestTaintsTakePoliciesAwayUnlessTolerated(t *testing.T) {
	t.Parallel()
	for spec, bound := range map[string]int{"": 2, "tolerations: [{key: cluster.open-cluster-management.io/unreachable, operator: Exists}]": 3} {
		p := policy{Name: "p", Enforce: true, Unplaced: true, Objects: one(configMap("a", "1"))}
		f := runText(t, p.String()+setBinding+placed("p", spec, "Policy"), "deadline: 1h", "faults: [{type: power-loss, clusters: sno00001, at: 20m}]")
		if f.Policies["ztp.p"].Bound != bound || f.Clusters.Stalled != 1 {
			t.Errorf("with %q: bound to %d; %s", spec, f.Policies["ztp.p"].Bound, f)
		}
	}
}

func TestRevisionsPrune(t *testing.T) {
	t.Parallel()
	p := policy{Name: "p", Enforce: true, Objects: []string{configMap("kept", "1"), configMap("dropped", "1")}, Config: "pruneObjectBehavior: DeleteIfCreated"}
	other := policy{Name: "other", Enforce: true, Objects: one(configMap("orphan", "1"))}
	before := p.String() + other.String()
	p.Objects = one(configMap("kept", "2"))
	f := runText(t, before, "timeline: [{at: 20m, policies: ["+testkit.Folder(t, "new.yaml", p.String())+"]}]").mustPass(t)
	testkit.Contains(t, f.onSNO("v1", "ConfigMap", "default", "kept")+f.onSNO("v1", "ConfigMap", "default", "orphan"), `"key":"2"`, `"orphan"`)
	if f.onSNO("v1", "ConfigMap", "default", "dropped")+f.onSNO(api.Policy.APIVersion, "ConfigurationPolicy", "sno00001", "other-config") != "" {
		t.Error("what the new revision dropped is still there")
	}
}

func TestUsersOwnUpgrade(t *testing.T) {
	t.Parallel()
	p := policy{Name: "p", Objects: one(configMap("a", "1"))}.String()
	upgrade := func(strategy string) string {
		return `timeline: [{at: 10m, apply: {apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: day2, namespace: ztp},
  spec: {clusterLabelSelectors: [{}], managedPolicies: [p], remediationStrategy: {maxConcurrency: 2, timeout: 60, ` + strategy + `}}}}]`
	}
	const five, stuck = "fleet: [{name: sno, count: 5, install: preinstalled}]", "faults: [{type: restart, agent: config-policy, clusters: sno00001, at: 8m, for: 2h}]"
	inEachRelease(t, func(t *testing.T, release string) {
		f := runText(t, p, release, five, upgrade("canaries: [sno00004]")).mustPass(t)
		testkit.Contains(t, f.onHub(api.CGU, "ztp", "day2"), `"remediationPlan":[["sno00004"],["sno00001","sno00002"],["sno00003","sno00005"]]`)
		if at := f.Outcomes; at[3].ConvergedAt >= at[0].ConvergedAt || at[0].ConvergedAt >= at[2].ConvergedAt {
			t.Errorf("the batches did not go in order: %v", at)
		}
	})
	if f := runText(t, p, five, stuck, upgrade("")); f.Clusters.Converged != 4 || f.Outcomes[0].State != "failed" {
		t.Errorf("after a batch times out, the next should run: %s", f)
	}
	f := runText(t, p, five, stuck, upgrade("canaries: [sno00001]"))
	if testkit.Contains(t, f.onHub(api.CGU, "ztp", "day2"), "took too long on canary clusters"); f.Clusters.Converged != 0 {
		t.Errorf("after a canary times out, nothing should run: %s", f)
	}
}

func TestSoakHoldsAClusterBack(t *testing.T) {
	t.Parallel()
	p := policy{Name: "p", Wave: "1", Objects: one(configMap("a", "1"))}.String()
	plain, soaked := runText(t, p).mustPass(t), runText(t, strings.Replace(p, "annotations: {", `annotations: {ran.openshift.io/soak-seconds: "600", `, 1)).mustPass(t)
	if plain.Phases.Policy.Max > 120 || soaked.Phases.Policy.Min < 600 {
		t.Errorf("plain %v, soaked %v", plain.Phases.Policy, soaked.Phases.Policy)
	}
}

func TestMachineConfigRebootsTheNode(t *testing.T) {
	t.Parallel()
	const config = "timeline: [{at: 10m, clusters: all, apply: {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 99-x, labels: {machineconfiguration.openshift.io/role: master}}, spec: {kernelArguments: [quiet]}}}]"
	for reboot, back := range map[string]float64{"2m": 12 * 60, "9m": 19 * 60} {
		f := runText(t, "", config, "timings: {reboot: "+reboot+"}", "load: {runFor: 40m}").mustPass(t)
		if at := f.Outcomes[0].ConvergedAt; at < back || at > back+3*60 {
			t.Errorf("with a reboot of %s it last turned good at %v", reboot, f.Outcomes[0].ConvergedAt)
		}
		_, status, _ := strings.Cut(f.onSNO(api.MachineConfigPool.APIVersion, "MachineConfigPool", "", "master"), `"status":{`)
		testkit.Contains(t, status, `"99-x"`, `"updatedMachineCount":1`)
	}
}

const (
	widget       = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: default}, status: {ready: true}}"
	widgetRules  = "operators: [{package: widgets, kinds: [{apiVersion: example.com/v1, kind: Widget}], rules: [{when: {apiVersion: example.com/v1, kind: Widget}, after: 1m, status: {ready: true}}]}]"
	subscription = "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: w, namespace: %s}, spec: {name: widgets, source: redhat-operators, sourceNamespace: openshift-marketplace, installPlanApproval: Manual}, status: {state: AtLatestKnown}}"
)

// Each case is an input that stalls and the first finding that it should give, beside a near miss that converges.
func TestFirstFindingIsTheCause(t *testing.T) {
	t.Parallel()
	waved := func(name, wave string, objects ...string) string {
		return policy{Name: name, Wave: wave, Objects: objects}.String()
	}
	subscribe := fmt.Sprintf(subscription, "openshift-operators")
	inNew := strings.Replace(configMap("a", "1"), "default", "new", 1)
	const newNamespace = "{apiVersion: v1, kind: Namespace, metadata: {name: new}}"
	dependent := func(name, wave, on string) string {
		return policy{Name: name, Wave: wave, Objects: one(configMap(name, "1")), Spec: "dependencies: [{apiVersion: policy.open-cluster-management.io/v1, kind: Policy, compliance: Compliant, namespace: ztp, name: " + on + "}]"}.String()
	}
	raw := func(value string) string {
		return policy{Name: "p", Wave: "1", Config: fmt.Sprintf("object-templates-raw: %q", "- {complianceType: musthave, objectDefinition: "+configMap("a", value)+"}")}.String()
	}
	fighting := func(value, interval string) string {
		return policy{Name: "a", Enforce: true, Objects: one(configMap("x", "1")), Config: interval}.String() + policy{Name: "b", Enforce: true, Objects: one(configMap("x", value))}.String()
	}
	unknownKind := policy{Name: "p", Template: "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: ExpiryPolicy, metadata: {name: op}, spec: {}}"}.String()
	for name, c := range map[string]struct{ class, names, stalls, converges, setting, mended, deadline string }{
		"namespace comes later":  {class: "ordering", names: "namespace new", stalls: waved("a", "1", inNew) + waved("b", "2", newNamespace), converges: waved("a", "2", inNew) + waved("b", "1", newNamespace)},
		"operator comes later":   {class: "ordering", names: "kind Widget", stalls: waved("a", "5", widget) + waved("b", "5", subscribe), converges: waved("b", "5", widget) + waved("a", "5", subscribe), setting: widgetRules},
		"dependency comes later": {class: "ordering", names: "depends on b", stalls: dependent("a", "1", "b") + waved("b", "2", configMap("b", "1")), converges: dependent("a", "2", "b") + waved("b", "1", configMap("b", "1"))},
		"dependency is missing":  {class: "reference", names: "ztp.nobody", stalls: dependent("a", "1", "nobody")},
		"template reads itself":  {class: "ordering", names: "ConfigMap default/a", stalls: raw(`{{ fromConfigMap "default" "a" "key" }}`), converges: raw(`{{ fromClusterClaim "name" }}`)},
		"hub template input":     {class: "reference", names: `"absent" not found`, stalls: waved("a", "1", configMap("a", `{{hub fromConfigMap "" "absent" "k" hub}}`))},
		"other namespace":        {class: "reference", names: "restricted to ztp", stalls: waved("a", "1", configMap("a", `{{hub fromConfigMap "default" "x" "k" hub}}`))},
		"no cluster set":         {class: "reference", names: "ManagedClusterSetBinding", stalls: policy{Name: "p", Unplaced: true, Objects: one(widget)}.String() + placed("p", "", "Policy")},
		"wave is no number":      {class: "reference", names: `"ten"`, stalls: waved("a", "ten", configMap("a", "1"))},
		"misspelt kind":          {class: "reference", names: "ConfigMapp", stalls: waved("a", "1", strings.Replace(configMap("a", "1"), "ConfigMap", "ConfigMapp", 1))},
		"unknown field":          {class: "rejected", names: `unknown field "dta"`, stalls: waved("a", "1", strings.Replace(configMap("a", "1"), " data", " dta", 1))},
		"misspelt selector":      {class: "rejected", names: "namespaceselector", stalls: policy{Name: "p", Wave: "1", Objects: one(configMap("a", "1")), Config: "namespaceselector: {}"}.String()},
		"misspelt nested field":  {class: "rejected", names: "spec.evaluationInterval.nonCompliant", stalls: policy{Name: "p", Wave: "1", Objects: one(configMap("a", "1")), Config: "evaluationInterval: {nonCompliant: 1m}"}.String()},
		"label is no string":     {class: "rejected", names: "cannot unmarshal bool", stalls: waved("a", "1", "{apiVersion: v1, kind: Namespace, metadata: {name: new, labels: {x: true}}}")},
		"enforced rivals":        {class: "conflict", names: "ConfigMap default/x", stalls: fighting("2", ""), converges: fighting("1", ""), deadline: "15m"},
		"slow enforced rivals":   {class: "conflict", names: "ConfigMap default/x", stalls: fighting("2", "evaluationInterval: {compliant: 10m}"), converges: fighting("2", "evaluationInterval: {compliant: never}")},
		"nothing enforces":       {class: "unmet", names: "nothing enforces", stalls: waved("a", "", configMap("a", "1")), converges: waved("a", "1", configMap("a", "1"))},
		"no operator group":      {class: "reference", names: "no OperatorGroup", stalls: waved("a", "1", fmt.Sprintf(subscription, "default")), converges: waved("a", "1", subscribe), setting: widgetRules},
		"status has no rule":     {class: "unmodelled", names: "status.ready", stalls: waved("a", "1", widget), converges: waved("a", "1", subscribe, widget), mended: widgetRules},
		"policy kind": {
			class: "unmodelled", names: "ExpiryPolicy", stalls: unknownKind, converges: unknownKind,
			mended: "operators: [{rules: [{when: {apiVersion: policy.open-cluster-management.io/v1beta1, kind: ExpiryPolicy}, status: {compliant: Compliant}}]}]",
		},
		"drift after done": {
			class: "false-success", names: "data.key", stalls: waved("a", "1", configMap("a", "1")), converges: policy{Name: "a", Enforce: true, Objects: one(configMap("a", "1"))}.String(),
			setting: "timeline: [{at: 20m, clusters: all, apply: " + configMap("a", "2") + "}]",
		},
		"no propagator":  {class: "stale-status", names: "no replica", stalls: waved("a", "1", configMap("a", "1")), setting: "controllers: {propagator: {off: true}}"},
		"slow TALM":      {class: "saturation", names: "talm", stalls: waved("a", "1", configMap("a", "1")), setting: "controllers: {talm: {workers: 1, cost: 30m}}"},
		"failing writes": {class: "liveness", names: "retried without progress", stalls: waved("a", "1", configMap("a", "1")), setting: "faults: [{type: write-error, agent: policy-framework, verb: update-status}]"},
		"2.7 cannot copy": {
			class: "reference", names: "fromConfigMap", stalls: waved("a", "1", configMap("a", "{{hub .ManagedClusterName hub}}")), setting: "release: acm-2.7",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := runText(t, c.stalls, c.setting, "deadline: "+cmp.Or(c.deadline, "100m"))
			if len(f.Findings) == 0 || f.Clusters.Converged != 0 || f.Findings[0].Class != c.class || !strings.Contains(f.Findings[0].Message, c.names) || f.Findings[0].Severity != "error" {
				t.Errorf("want %s naming %q: %s", c.class, c.names, f)
			}
			if c.converges != "" {
				runText(t, c.converges, c.setting, c.mended).mustPass(t)
			}
		})
	}
}

func TestValuesOfEachClustersOwnDoNotSplitAFinding(t *testing.T) {
	t.Parallel()
	const own = `{{ fromClusterClaim "name" | sha256sum }}`
	for class, input := range map[string]string{
		"unmet":    policy{Name: "p", Objects: one(`{apiVersion: v1, kind: Namespace, metadata: {name: default, annotations: {k: '` + own + `'}}}`)}.String(),
		"rejected": policy{Name: "p", Enforce: true, Objects: one(`{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {k: '` + own + `'}}}`)}.String(),
	} {
		f := runText(t, input, "deadline: 20m")
		if len(f.Findings) != 1 || f.Findings[0].Class != class || f.Findings[0].Clusters != 3 {
			t.Fatalf("got %s", f)
		}
		testkit.Contains(t, strings.Join(f.Findings[0].Evidence, "\n"), "these are the values of sno00001; on sno00002")
	}
}
