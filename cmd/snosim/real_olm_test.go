package main

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
	"github.com/snosim/snosim/sim/embedded"
)

// radioIndex is a chain of three versions.
func radioIndex() string {
	text := `schema: olm.package
name: radio
defaultChannel: stable
---
{schema: olm.channel, package: radio, name: stable, entries: [{name: radio.v1}, {name: radio.v2, replaces: radio.v1}, {name: radio.v3, replaces: radio.v2}]}
`
	for v := 1; v <= 3; v++ {
		text += fmt.Sprintf(`---
{schema: olm.bundle, package: radio, name: radio.v%d, properties: [{type: olm.package, value: {packageName: radio, version: %[1]d.0.0}},
  {type: olm.gvk, value: {group: example.com, version: v1, kind: Radio}},
  {type: olm.csv.metadata, value: {annotations: {operatorframework.io/suggested-namespace: air}}}]}
`, v)
	}
	return text
}

// radioPolicy leaves the channel, the source and the namespace to the PackageManifest.
func radioPolicy(versions string) string {
	return testkit.Policy{Name: "radio", Enforce: true, Template: `{apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: radio},
  spec: {complianceType: musthave, upgradeApproval: Automatic, subscription: {name: radio, startingCSV: radio.v1}, versions: [` + versions + "]}}"}.String()
}

// The first SNO has the real controller, and the second the model. Both must stop at each version that is allowed.
func TestRealOperatorPolicyInstallsAndUpgrades(t *testing.T) {
	config := realCommand(t, "SNOSIM_CONFIG_POLICY", "controller", "--cluster-name=${cluster}", "--enable-operator-policy")
	const at = `
  - {at: %s, clusters: all, assert: [{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: radio, namespace: air}, status: {installedCSV: %s, state: %s}},
      {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: %[2]s, namespace: air}, status: {phase: Succeeded}},
      {apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: radio, namespace: "${cluster}"}, status: {compliant: Compliant, conditions: [
        {type: CustomResourceDefinitionCompliant, reason: RelevantCRDFound}, {type: DeploymentCompliant, reason: DeploymentsAvailable},
        {type: CatalogSourcesUnhealthy, reason: CatalogSourcesFound}]}}]}`
	folder := testkit.Folder(t, "index.yaml", radioIndex(), "v1.yaml", radioPolicy("radio.v1"), "v3.yaml", radioPolicy("radio.v1, radio.v2, radio.v3"), "test.yaml", testkit.Scenario(
		"hub: embedded", "speed: 20", "deadline: 30m", "fleet: [{name: sno, count: 2, install: preinstalled}]",
		"policies: [v1.yaml]", "catalogs: [{path: index.yaml}]",
		`realSpokes: {clusters: sno00001, controllers: {config-policy: {env: {OSDK_FORCE_RUN_MODE: local, WATCH_NAMESPACE: "${cluster}"}, `+config+"}}}",
		"timeline:"+fmt.Sprintf(at, "8m", "radio.v1", "UpgradePending"), "  - {at: 9m, policies: [v3.yaml]}"+fmt.Sprintf(at, "18m", "radio.v3", "AtLatestKnown"),
	))
	scenario, err := scenarios.Load(filepath.Join(folder, "test.yaml"), scenarios.Options{})
	testkit.Check(t, err)
	result, err := sim.Run(t.Context(), scenario, sim.Options{Embedded: embedded.Start, AllowExec: true, Out: t.TempDir()})
	testkit.Check(t, err)
	if result.Verdict != metrics.Passed || len(result.Findings) > 0 {
		t.Fatalf("%s %s: %+v", result.Verdict, result.Reason, result.Findings)
	}
}
