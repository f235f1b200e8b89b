package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
	"github.com/snosim/snosim/sim/embedded"
)

// These tests hold the models to the real controllers, whose paths they take from the environment.

func realCommand(t *testing.T, variable string, args ...string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skip(variable + " is not set")
	}
	common := []string{"--leader-elect=false", "--metrics-bind-address=0", "--health-probe-bind-address=127.0.0.1:${port}"}
	return "ready: /readyz, command: " + string(kube.Of(append(append([]string{os.Getenv(variable)}, args...), common...)).JSON())
}

// policiesAfter runs load-270, and returns every Policy on the hub less its volatile fields.
func policiesAfter(t *testing.T, clusters int, set ...string) map[string]string {
	t.Helper()
	scenario, err := scenarios.Load("load-270", scenarios.Options{Clusters: clusters, Set: set})
	testkit.Check(t, err)
	policies := map[string]string{}
	result, err := sim.Run(t.Context(), scenario, sim.Options{Embedded: embedded.Start, AllowExec: true, Out: t.TempDir(), Hold: func(_ *metrics.Result, kubeconfig string) {
		for _, tree := range list(t, clientFor(t, kubeconfig), api.Policy) {
			for _, details := range kube.List(kube.At(tree, "status", "details")) {
				kube.Map(details)["history"] = kube.Text(kube.List(kube.At(details, "history"))[0], "message")
			}
			kube.Walk(tree, func(m map[string]any) {
				for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp"} {
					delete(m, field)
				}
			})
			policies[kube.Text(tree, "metadata", "namespace")+"/"+kube.Text(tree, "metadata", "name")] = string(kube.OfTree(tree).JSON())
		}
	}})
	testkit.Check(t, err)
	if t.Logf("%v: %d converged in %.0f s, %d hub writes", set, result.Clusters.Converged, result.WallSeconds, result.API.HubWrites); result.Verdict != metrics.Passed {
		t.Fatalf("%s %s: %+v", result.Verdict, result.Reason, result.Findings)
	}
	return policies
}

func holdToReal(t *testing.T, clusters int, setting string) {
	t.Helper()
	set := []string{setting}
	if corpus := os.Getenv("SNOSIM_CORPUS"); corpus != "" {
		set = append(set, fmt.Sprintf("crds=[%s/crds/policy, %[1]s/crds/talm-4.22]", corpus))
	}
	actual, modelled, differing := policiesAfter(t, clusters, set...), policiesAfter(t, clusters, append(set[1:], "speed=max")...), 0
	if len(actual) == 0 {
		t.Fatal("the hub holds no policy")
	}
	for _, name := range kube.Keys(kube.Union(actual, modelled)) {
		a, m := actual[name], modelled[name]
		if a != m {
			at := 0
			for at < min(len(a), len(m)) && a[at] == m[at] {
				at++
			}
			if differing++; differing <= 3 {
				t.Errorf("%s differs:\nreal:  %.300s\nmodel: %.300s", name, a[max(0, at-100):], m[max(0, at-100):])
			}
		}
	}
}

func fleetSize() int {
	size, _ := strconv.Atoi(os.Getenv("SNOSIM_REAL_CLUSTERS"))
	return cmp.Or(size, 270)
}

func TestRealPropagator(t *testing.T) {
	holdToReal(t, fleetSize(), `controllers.propagator={env: {WATCH_NAMESPACE: ""}, `+realCommand(t, "SNOSIM_PROPAGATOR", "--enable-webhooks=false")+"}")
}

func TestRealTALM(t *testing.T) {
	holdToReal(t, fleetSize(), "controllers.talm={"+realCommand(t, "SNOSIM_TALM", "--skip-tls-profile")+"}")
}

func TestRealAddOns(t *testing.T) {
	framework := realCommand(t, "SNOSIM_FRAMEWORK_ADDON", "--cluster-namespace=${cluster}", "--hub-cluster-configfile=${hubKubeconfig}",
		"--managed-cluster-configfile=${kubeconfig}", "--disable-gatekeeper-sync")
	config := realCommand(t, "SNOSIM_CONFIG_POLICY", "controller", "--cluster-name=${cluster}")
	holdToReal(t, 2, `realSpokes={clusters: sno00001, controllers: {policy-framework: {env: {OSDK_FORCE_RUN_MODE: local}, `+framework+
		`}, config-policy: {env: {OSDK_FORCE_RUN_MODE: local, WATCH_NAMESPACE: "${cluster}"}, `+config+"}}}")
}
