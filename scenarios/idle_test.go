package scenarios

import (
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestWhatAHubTakesAndDoesNothingWith(t *testing.T) {
	soaking := func(value string) string {
		return edited(testkit.Policy{}, "annotations: {}", "annotations: {ran.openshift.io/soak-seconds: '"+value+"'}")
	}
	const status = "{apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: p, namespace: ztp}, status: {compliant: Compliant}}"
	const machineConfig = "{apiVersion: machineconfig.openshift.io/v1, kind: MachineConfig, metadata: {name: a}}"
	checkSayings(t, map[string]saying{
		"soak":              says(asPolicies, soaking("30s"), "warning reference p.yaml:4:", `The soak "30s"`),
		"soak, sound":       says(asPolicies, soaking("30")),
		"status":            says(asPatch, status, "warning scenario", "drops the status"),
		"suppressed":        says(asSites, site(t, "  nodes:", "  suppressedManifests: [BareMetalHots]\n  nodes:"), "warning reference p.yaml:12:", `Did you mean "BareMetalHost"?`),
		"suppressed, own":   says(asSites, site(t, "  nodes:", "  suppressedManifests: [BareMetalHost, Thing]\n  nodes:")),
		"of a node":         says(asSites, site(t, "role: master", "extraAnnotations: {BareMetalhost: {a: b}}"), "warning reference", "extraAnnotations"),
		"a group cut short": says(asPolicies, edited(testkit.Policy{Objects: []string{machineConfig}}), "refused", "did you mean machineconfiguration.openshift.io/v1 MachineConfig?"),
	})
}
