package sim

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
)

// ruleOn is an operator with one rule, which answers a kind of object with others.
func ruleOn(when, after string, create ...string) string {
	return fmt.Sprintf("operators: [{kinds: [{apiVersion: example.com/v1, kind: Radio}], rules: [{when: %s, after: %s, create: [%s]}]}]", when, after, strings.Join(create, ", "))
}

const (
	siteValue  = `(dig "data" "key" "" (lookup "v1" "ConfigMap" "default" "site"))`
	siteChange = "{apiVersion: v1, kind: ConfigMap, name: site}"
)

func TestAFightIsFoundWhateverItsShape(t *testing.T) {
	t.Parallel()
	site := testkit.ConfigMap("site", "1")
	named := func(name, value string) string { return testkit.ConfigMap("'"+name+"'", value) }
	selecting := func(how, fields string) string {
		return enforcing("b", "object-templates: [{complianceType: "+how+", objectSelector: {}, objectDefinition: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: default}, "+fields+"}}]")
	}
	counter := testkit.ConfigMap("site", "{{ "+siteValue+" | atoi | add 1 }}")
	const both, alone, rule = "Policies ztp.a and ztp.b keep overwriting each other on ConfigMap default/", "Policy ztp.a keeps rewriting ConfigMap default/site", "Policy ztp.a and an operator rule"
	for name, c := range map[string]struct{ policies, operators, want string }{
		"plain names":      {enforcing("a", "", site) + enforcing("b", "", testkit.ConfigMap("site", "2")), "", both},
		"hub templates":    {enforcing("a", "", named("{{hub .ManagedClusterName hub}}", "1")) + enforcing("b", "", named("{{hub .ManagedClusterName hub}}", "2")), "", both},
		"managed template": {enforcing("a", "", site) + enforcing("b", "", named(`{{ lower "SITE" }}`, "2")), "", both},
		"selector":         {enforcing("a", "", site) + selecting("musthave", "data: {key: '2'}"), "", both},
		"mustnothave":      {enforcing("a", "", site) + selecting("mustnothave", "data: {key: '1'}"), "", both},
		"operator rule":    {enforcing("a", "", site), ruleOn(siteChange, "0s", testkit.ConfigMap("site", "2")), rule},
		"slow rule":        {enforcing("a", "", site), ruleOn(siteChange, "10m", testkit.ConfigMap("site", "2")), rule},
		"counter":          {enforcing("a", "", counter), "", alone},
		"slow counter":     {enforcing("a", "evaluationInterval: {compliant: 10m}", counter), "", alone},
		"the time":         {enforcing("a", "", testkit.ConfigMap("site", "at {{ now | unixEpoch }}")), "", alone},
		"a random value":   {enforcing("a", "", testkit.ConfigMap("site", "x{{ randAlphaNum 8 }}")), "", alone},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runRevisions(t, c.policies, "", c.operators).mustFailWith(t, "conflict", c.want)
		})
	}
}

func TestAnEndlessFightEndsTheRunUnlessAStepIsToCome(t *testing.T) {
	t.Parallel()
	first := enforcing("a", "", testkit.ConfigMap("site", "1"))
	rivals := first + enforcing("b", "", testkit.ConfigMap("site", "2"))
	if f := runRevisions(t, rivals, ""); f.SimulatedSeconds > 15*60 || f.Verdict != metrics.Failed {
		t.Errorf("the run took %v s: %s", f.SimulatedSeconds, f)
	} else {
		testkit.Contains(t, f.EndedEarly, "before its deadline of 2h", "on 1 of 1 clusters", "100 times")
	}
	if f := runRevisions(t, rivals, first, "timeline: [{at: 15m, policies: [v2.yaml]}]").mustPass(t); f.EndedEarly != "" {
		t.Errorf("a fight that was ended: %s", f.EndedEarly)
	}
}

func TestAFightEndsTheRunOnceTheOtherClustersHaveNothingToCome(t *testing.T) {
	t.Parallel()
	placed := func(group string, policies ...string) string {
		return strings.ReplaceAll(strings.Join(policies, ""), "spec: {}}", "spec: {clusterSelector: {matchLabels: {group: "+group+"}}}}")
	}
	rivals := placed("rivals", enforcing("a", "", testkit.ConfigMap("site", "1")), enforcing("b", "", testkit.ConfigMap("site", "2")))
	unmet := placed("other", testkit.Policy{Name: "c", Objects: []string{testkit.ConfigMap("site", "1")}}.String())
	met := placed("other", enforcing("c", "", testkit.ConfigMap("site", "1")))
	run := func(policies, install string, lines ...string) finished {
		fleet := "fleet: [{name: sno, count: 1, install: preinstalled, labels: {group: rivals}}, {name: other, count: 1, install: " + install + ", labels: {group: other}}]"
		return runText(t, policies, append(lines, fleet, "deadline: 3h")...)
	}

	stalled := run(rivals+unmet, "preinstalled")
	if stalled.SimulatedSeconds < 15*60 || stalled.SimulatedSeconds > 25*60 || stalled.Clusters.Stalled != 2 {
		t.Errorf("beside a stalled cluster the run took %v s: %s", stalled.SimulatedSeconds, stalled)
	}
	testkit.Contains(t, stalled.EndedEarly+stalled.messages(), "on 1 of 2 clusters", "keep overwriting each other", "ztp.c")

	// An install is silent for longer than the rest that is waited for.
	if installing := run(rivals+met, "assisted"); installing.Clusters.Converged != 1 {
		t.Errorf("an install was not waited for: %s", installing)
	}
	if returning := run(rivals+met, "preinstalled", "faults: [{type: power-loss, clusters: {names: [other00001]}, at: 0s, for: 1h}]"); returning.Clusters.Converged != 1 {
		t.Errorf("a cluster that comes back was not waited for: %s", returning)
	}
	if peaceful := run(placed("rivals", enforcing("a", "", testkit.ConfigMap("site", "1")))+unmet, "preinstalled"); peaceful.SimulatedSeconds != 3*3600 || peaceful.EndedEarly != "" {
		t.Errorf("without a fight the run took %v s: %s", peaceful.SimulatedSeconds, peaceful.EndedEarly)
	}
}

func TestAFightWaitsForWhatElseIsUnderWayOnItsCluster(t *testing.T) {
	t.Parallel()
	first := enforcing("a", "", testkit.ConfigMap("site", "1"))
	rivals := first + enforcing("b", "", testkit.ConfigMap("site", "2"))
	runRevisions(t, rivals, first, "timeline: [{at: 1h, policies: [v2.yaml]}]", "timings: {specSync: 10m}").mustPass(t)

	upgrade := enforcing("c", "", "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, spec: {channel: stable-4.22, desiredUpdate: {version: 4.22.1}}}")
	if f := runRevisions(t, rivals+upgrade, ""); f.Outcomes[0].Version != "4.22.1" || f.EndedEarly == "" {
		t.Errorf("it ended after %v s at version %s: %s", f.SimulatedSeconds, f.Outcomes[0].Version, f.EndedEarly)
	}
	kernel := func(policy, kernelType string) string {
		return enforcing(policy, "", "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, "+
			"metadata: {name: 99-a, labels: {machineconfiguration.openshift.io/role: master}}, spec: {kernelType: "+kernelType+"}}")
	}
	if f := runRevisions(t, rivals+kernel("c", "realtime"), "", "timings: {configUpdate: 40m}"); f.Reboots.Total != 1 {
		t.Errorf("it ended after %v s, with %d reboots", f.SimulatedSeconds, f.Reboots.Total)
	}
	if f := runRevisions(t, kernel("a", "realtime")+kernel("b", "default"), ""); f.SimulatedSeconds < 30*60 || f.SimulatedSeconds > 45*60 {
		t.Errorf("a fight over the node's configuration took %v s", f.SimulatedSeconds)
	}
}

func TestManyPoliciesAreNoHotLoop(t *testing.T) {
	t.Parallel()
	var policies string
	for i := range 240 {
		name := fmt.Sprint("p", i)
		policies += testkit.Policy{Name: name, Wave: fmt.Sprint(i + 1), Objects: []string{testkit.ConfigMap(name, "1")}}.String()
	}
	runText(t, policies, oneSNO, "timings: {talm: 1s}").mustPass(t)
}

func TestWritesThatHaveACauseAreNoFight(t *testing.T) {
	t.Parallel()
	var parts string
	for i := range history.MaxGenerations + 2 {
		parts += enforcing(fmt.Sprint("p", i), "", strings.Replace(testkit.ConfigMap("site", "1"), "key:", fmt.Sprintf("key%d:", i), 1))
	}
	runRevisions(t, parts, "", "timings: {evaluate: {min: 1s, p50: 20s, p95: 50s, p99: 55s, max: 60s}}").mustPass(t)

	copying := enforcing("a", "", testkit.ConfigMap("site", `{{ fromConfigMap "default" "source" "key" }}`))
	runRevisions(t, copying, "", "timeline: [{at: 0s, every: 1m, times: 30, clusters: all, apply: "+testkit.ConfigMap("source", "v${n}")+"}]").mustPass(t)

	once := enforcing("a", "evaluationInterval: {compliant: never}", testkit.ConfigMap("site", "at {{ now | unixEpoch }}"))
	if got := runRevisions(t, once, "").mustPass(t).messages(); strings.Contains(got, "says Compliant") {
		t.Errorf("a policy that acts once is doubted: %s", got)
	}
}

func TestWhatBreedsStopsAtALimit(t *testing.T) {
	t.Parallel()
	radio := func(name, spec string) string {
		return "{apiVersion: example.com/v1, kind: Radio, metadata: {name: '" + name + "', namespace: default}, spec: {v: '" + spec + "'}}"
	}
	const anyRadio, byRule, byPolicy = "{apiVersion: example.com/v1, kind: Radio}", "the operator rule at ", "policy ztp.a "
	seed := enforcing("a", "evaluationInterval: {compliant: never}", radio("r", "x"))
	forEach := func(suffixes ...string) string {
		entry := func(name string) string {
			return `- {complianceType: musthave, objectDefinition: {apiVersion: v1, kind: ConfigMap, metadata: {name: ` + name + `, namespace: default}}}\n`
		}
		raw := `{{ range (lookup \"v1\" \"ConfigMap\" \"default\" \"\").items }}\n`
		for _, suffix := range suffixes {
			raw += entry("{{ .metadata.name }}" + suffix)
		}
		return enforcing("a", `object-templates-raw: "`+raw+`{{ end }}\n`+entry("seed")+`"`)
	}
	t.Run("a fleet, in step", func(t *testing.T) {
		t.Parallel()
		f := runText(t, forEach("a", "b"), "fleet: [{name: sno, count: 45, install: preinstalled}]", "timings: {join: 1m, addOn: 10s}")
		testkit.Contains(t, f.Verdict+" "+f.Reason, metrics.Invalid, byPolicy, fmt.Sprint(history.MaxSwarm, " offspring in the fleet"))
	})
	generations, offspring := fmt.Sprint(history.MaxGenerations, " generations"), fmt.Sprint(history.MaxOffspring, " offspring")
	for name, c := range map[string]struct{ policies, operators, who, limit string }{
		"a rule, in one instant": {seed, ruleOn(anyRadio, "0s", radio("${metadata.name}a", "x"), radio("${metadata.name}b", "x"), radio("${metadata.name}c", "x")), byRule, ""},
		"a rule, slowly":         {seed, ruleOn(anyRadio, "5m", radio("${metadata.name}a", "x")), byRule, generations},
		"a rule, in size":        {seed, ruleOn(anyRadio, "0s", radio("r", "${spec.v}${spec.v}")), byRule, generations},
		"a policy, manifold":     {forEach("a", "b", "c"), "", byPolicy, offspring},
		"a policy, one by one":   {forEach("a"), "", byPolicy, generations},
		"a policy, in size":      {enforcing("a", "", testkit.ConfigMap("site", "x{{ "+siteValue+" }}")), "", byPolicy, generations},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := runRevisions(t, c.policies, "", c.operators)
			f.mustFailWith(t, "growth", c.who, "the limit of "+c.limit)
			testkit.Contains(t, f.Verdict+" "+f.Reason, metrics.Invalid, c.who, "the limit of "+c.limit)
		})
	}
}

func TestAPolicyThatMakesANewNameAtEveryEvaluationIsAnError(t *testing.T) {
	t.Parallel()
	making := func(name, interval string) string {
		return enforcing("a", "evaluationInterval: {compliant: "+interval+"}", testkit.ConfigMap("'x-"+name+"'", "v"))
	}
	const random, second, day = "{{ randAlpha 6 | lower }}", "{{ now | unixEpoch }}", `{{ now | date "20060102" }}`
	for _, name := range []string{random, second} {
		for _, interval := range []string{"watch", "10m", "100h"} {
			runRevisions(t, making(name, interval), "").mustFailWith(t, "growth", "policy ztp.a makes a ConfigMap of a new name at every evaluation")
		}
		runRevisions(t, making(name, "never"), "").mustPass(t)
	}
	runRevisions(t, making(day, "10m"), "").mustPass(t)

	const untilThree = `{{ if lt (len (lookup \"v1\" \"ConfigMap\" \"default\" \"\" \"made\").items) 3 }}\n` +
		`- {complianceType: musthave, objectDefinition: {apiVersion: v1, kind: ConfigMap, metadata: {name: x-` + random + `, namespace: default, labels: {made: here}}}}\n{{ end }}`
	runRevisions(t, enforcing("a", `object-templates-raw: "`+untilThree+`"`), "").mustPass(t)
}

func TestAnInstantThatNeverSettlesFailsTheRun(t *testing.T) {
	t.Parallel()
	r := runText(t, "").run
	r.life, r.fail = context.WithCancelCause(t.Context())
	r.unsettled([]string{"olm", "talm"})
	testkit.Contains(t, fmt.Sprint(context.Cause(r.life)), "never settled: these kept writing: olm, talm")
}
