package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/testkit"
)

// secretScenario returns the arguments that run policies with a value in a Secret on the hub and in one on the SNO.
func secretScenario(t *testing.T, value, policies string, steps ...string) (args []string, out string) {
	secret := func(namespace, name string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s, namespace: %s}, data: {pw: %s}}", name, namespace, base64Of(value))
	}
	lines := []string{
		"fleet: [{name: sno, count: 1, install: preinstalled}]", "policies: [p.yaml]", "deadline: 40m", "timings: {reboot: 1m, configUpdate: 20s}", "timeline:",
		"- {at: 3m, clusters: all, apply: " + secret("default", "local") + "}",
	}
	dir := testkit.Folder(t, "s.yaml", testkit.Scenario(append(lines, steps...)...), "p.yaml", secret("ztp", "login")+"\n"+policies)
	out = filepath.Join(dir, "run")
	return []string{"run", filepath.Join(dir, "s.yaml"), "--out", out, "--dump", "sno00001"}, out
}

// enforcedAround puts an action's value into objects that come to exist, beside those of policiesAround, which do not.
func enforcedAround(action string) string {
	policies := policiesAround(action)
	for i, object := range []string{
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: made, namespace: default}, data: {whole: 'ACTION', part: 'pre-ACTION-post'}}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: made, namespace: default}, stringData: {pw: 'ACTION'}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: 'named-ACTION', namespace: default}}`,
		`{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: made, labels: {machineconfiguration.openshift.io/role: master}}, spec: {kernelArguments: ['pw=ACTION']}}`,
	} {
		object = strings.ReplaceAll(object, "ACTION", action)
		policies += rawPolicy(fmt.Sprint("raw", i), true, object)
		policies += testkit.Policy{Name: fmt.Sprint("plain", i), Enforce: true, Objects: []string{strings.ReplaceAll(object, "name: made", "name: plain")}}.String()
	}
	return policies
}

// A dump is the same whatever the Secret holds, so nothing in it is computed from that.
func TestADumpShowsNothingOfASecret(t *testing.T) {
	t.Parallel()
	for source, action := range secretSources {
		t.Run(source, func(t *testing.T) {
			dumped := func(value string) string {
				args, out := secretScenario(t, value, enforcedAround(fmt.Sprintf(action, "")))
				_, _, complained := snosim(t, args...)
				if !exists(out) {
					t.Fatal(complained)
				}
				return testkit.Read(t, filepath.Join(out, "objects", "sno00001.yaml"))
			}
			short := dumped("zq")
			testkit.Contains(t, short, "whole: (secret", "kind: MachineConfig", "kind: ConfigurationPolicy", "their names come from a Secret")
			if diff := cmp.Diff(short, dumped("wj")); diff != "" {
				t.Errorf("the dumps differ:\n%s", diff)
			}
			wantNowhere(t, map[string]string{"dump": dumped("qz7xkwvj9plm2rt")}, "qz7xkw", base64Of("qz7xkwvj9plm2rt"))
		})
	}
}

func TestAnAssertShowsNothingOfASecret(t *testing.T) {
	t.Parallel()
	const raw = "{apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: ztp.raw0, namespace: sno00001}, spec: {policy-templates: [{other: 1}]}}"
	args, out := secretScenario(t, "zq", enforcedAround(fmt.Sprintf(secretSources["hub lookup"], "")),
		"- {at: 39m, clusters: all, assert: {apiVersion: v1, kind: Secret, metadata: {name: local}, stringData: {pw: zq}}}",
		"- {at: 39m, clusters: all, assert: {apiVersion: v1, kind: Secret, metadata: {name: local}, stringData: {pw: wj}}}",
		"- {at: 39m, clusters: all, assert: {apiVersion: v1, kind: ConfigMap, metadata: {name: made}, data: {whole: other}}}",
		"- {at: 39m, clusters: all, assert: "+raw+"}", "- {at: 39m, assert: "+raw+"}")
	snosim(t, args...)
	outputs := map[string]string{}
	for _, name := range []string{"result.json", "scenario.yaml", "summary.md"} {
		outputs[name] = strings.ReplaceAll(testkit.Read(t, filepath.Join(out, name)), filepath.Dir(out), "")
	}
	wantNowhere(t, outputs, "zq", "wj", base64Of("zq"))
	testkit.Contains(t, outputs["result.json"], "line 12 failed: stringData.pw of Secret default/local is (secret), not (secret)",
		"line 13 failed: data.whole of ConfigMap default/made is (secret", "line 14 failed", "line 15 failed")
	if strings.Contains(outputs["result.json"], "line 11 ") {
		t.Error("the right value did not match")
	}
}
