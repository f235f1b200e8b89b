package main

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
	"github.com/snosim/snosim/sim/embedded"
)

// These tests run the real controllers at the commits before and at the fixes of two reported bugs.
// Each scenario's own expectations hold the first finding to the server's words.

const oneSNO = `fleet=[{name: sno, count: 1, install: preinstalled, labels: {common: "true", group-du-sno: "", sites: "${cluster}"}}]`

// passesWithReal runs a built-in scenario without its modelled defect, and returns the first finding's evidence.
func passesWithReal(t *testing.T, name string, set ...string) (evidence string) {
	t.Helper()
	var result *metrics.Result
	testkit.Paced(t, 30, func(speed string) string {
		scenario, err := scenarios.Load(name, scenarios.Options{Set: append([]string{"defects=[]", "hub=embedded", "speed=" + speed, oneSNO}, set...)})
		testkit.Check(t, err)
		result, err = sim.Run(t.Context(), scenario, sim.Options{Embedded: embedded.Start, AllowExec: true, Out: t.TempDir()})
		testkit.Check(t, err)
		return result.Reason
	})
	if result.Verdict != metrics.Passed {
		t.Fatalf("%s %s: %+v", result.Verdict, result.Reason, result.Findings)
	}
	if len(result.Findings) == 0 {
		return ""
	}
	return strings.Join(result.Findings[0].Evidence, "\n")
}

func oldConfigPolicy(t *testing.T, variable string) string {
	t.Helper()
	command := realCommand(t, variable, "--cluster-name=${cluster}", "--update-frequency=2")
	return `realSpokes={clusters: all, controllers: {config-policy: {env: {OSDK_FORCE_RUN_MODE: local, WATCH_NAMESPACE: "${cluster}"}, ` + command + "}}}"
}

func oldPropagator(t *testing.T, variable string) string {
	t.Helper()
	return `controllers.propagator={env: {WATCH_NAMESPACE: ""}, ` + realCommand(t, variable) + "}"
}

func TestRealEventMessageLimit(t *testing.T) {
	evidence := passesWithReal(t, "event-message-limit", oldConfigPolicy(t, "SNOSIM_CONFIG_POLICY_BUG"), "deadline=40m")
	testkit.Contains(t, evidence, "Could not update status, retrying next loop")
}

func TestRealEventMessageLimitFixed(t *testing.T) {
	passesWithReal(t, "event-message-limit-fixed", oldConfigPolicy(t, "SNOSIM_CONFIG_POLICY_FIXED"))
}

func TestRealRootStatusMissing(t *testing.T) {
	evidence := passesWithReal(t, "root-status-missing", oldPropagator(t, "SNOSIM_PROPAGATOR_BUG"))
	testkit.Contains(t, evidence, "Failed to update the dynamic watches")
}

func TestRealRootStatusMissingFixed(t *testing.T) {
	passesWithReal(t, "root-status-missing-fixed", oldPropagator(t, "SNOSIM_PROPAGATOR_FIXED"))
}
