package sim_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
)

func historyOf(t *testing.T, policies string, scenario ...string) string {
	t.Helper()
	dir := testkit.Folder(t, "p.yaml", policies, "s.yaml", testkit.Scenario(append(scenario, "policies: [p.yaml]")...))
	loaded, err := scenarios.Load(dir+"/s.yaml", scenarios.Options{})
	testkit.Check(t, err)
	_, err = sim.Run(t.Context(), loaded, sim.Options{Out: dir})
	testkit.Check(t, err)
	unzipped, err := gzip.NewReader(strings.NewReader(testkit.Read(t, dir, "history.jsonl.gz")))
	testkit.Check(t, err)
	text, err := io.ReadAll(unzipped)
	testkit.Check(t, err)
	return string(text)
}

// The timeline plays another propagator, which writes the replica.
func TestSecretsAreFollowedInAReplicaThatAnotherProcessMade(t *testing.T) {
	t.Parallel()
	root := testkit.Policy{Name: "p", Objects: []string{testkit.ConfigMap(`'{{hub (lookup "v1" "Secret" "" "login").data.pw | base64dec | lower hub}}'`, "v")}}
	replica := fmt.Sprintf(`{apiVersion: policy.open-cluster-management.io/v1, kind: Policy,
		metadata: {name: ztp.p, namespace: sno00001, labels: {policy.open-cluster-management.io/root-policy: ztp.p}},
		spec: {disabled: false, remediationAction: inform, policy-templates: [{objectDefinition: {
			apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, metadata: {name: p-config},
			spec: {object-templates: [{complianceType: musthave, objectDefinition: %s}]}}}]}}`, testkit.ConfigMap("qz7xkw", "v"))
	saved := historyOf(t, "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: ztp}, stringData: {pw: QZ7XKW}}\n"+root.String(),
		"fleet: [{name: sno, count: 1, install: preinstalled}]", "deadline: 20m", "controllers: {propagator: {off: true}}",
		"timeline: [{at: 3m, apply: "+strings.Join(strings.Fields(replica), " ")+"}]")
	testkit.Contains(t, saved, "configmaps [(secret from ztp/login)] not found")
	if strings.Contains(saved, "qz7xkw") {
		t.Errorf("the name is in %s", saved)
	}
}

func TestANameFromASecretIsWithheldWhereOthersMeetIt(t *testing.T) {
	t.Parallel()
	const name = `'{{hub (lookup "v1" "Secret" "" "login").data.pw | base64dec hub}}'`
	maker := testkit.Policy{Name: "maker", Enforce: true, Objects: []string{
		"{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}",
		"{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: x, namespace: openshift-operators}, spec: {name: " + name +
			", source: redhat-operators, sourceNamespace: openshift-marketplace}}",
	}}
	follower := testkit.Policy{Name: "follower", Config: "namespaceSelector: {include: ['w*t']}", Objects: []string{"{apiVersion: v1, kind: ConfigMap, metadata: {name: k}}"}}
	saved := historyOf(t, "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: ztp}, stringData: {pw: walnut}}\n"+maker.String()+follower.String(),
		"fleet: [{name: sno, count: 1, install: preinstalled}]", "deadline: 20m")
	testkit.Contains(t, saved, "not found in namespace (secret from ztp/login)", "(secret from ztp/login).openshift-operators")
	if strings.Contains(saved, "walnut") {
		t.Errorf("the name is in %s", saved)
	}
}
