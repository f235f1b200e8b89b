package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/history"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
)

const policyAPI = "/apis/policy.open-cluster-management.io/v1"

func clientFor(t testing.TB, kubeconfig string) rest.Interface {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	testkit.Check(t, err)
	return discovery.NewDiscoveryClientForConfigOrDie(config).RESTClient()
}

// propagate is a small propagator for the policy ztp/p and all clusters. It is "correct", "hot"
// (it first writes in a loop), "mute" (it writes no status), "blind" (it first looks for the clusters in a namespace) or "crashing".
func propagate(manner string) {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	config.QPS = -1
	ctx, client := context.Background(), dynamic.NewForConfigOrDie(config)
	policies := client.Resource(api.Policy.Resource().WithVersion("v1"))
	for log.Println("started"); ; time.Sleep(30 * time.Millisecond) {
		root, err := policies.Namespace("ztp").Get(ctx, "p", metav1.GetOptions{})
		clusters, listErr := client.Resource(api.ManagedCluster.Resource().WithVersion("v1")).List(ctx, metav1.ListOptions{})
		if err != nil || listErr != nil {
			continue
		}
		var entries []any
		for _, cluster := range clusters.Items {
			if manner == "crashing" {
				log.Fatal("out of ideas")
			}
			replicas := policies.Namespace(cluster.GetName())
			replica, err := replicas.Get(ctx, "ztp.p", metav1.GetOptions{})
			if err != nil {
				replica = &unstructured.Unstructured{Object: api.Policy.New("", "ztp.p").WithLabels(map[string]string{api.RootPolicyLabel: "ztp.p"}).WithSpec(kube.OfTree(root.Object["spec"])).Tree()}
				_, _ = replicas.Create(ctx, replica, metav1.CreateOptions{})
			} else if manner == "hot" {
				rewrite(ctx, replicas)
				manner = "correct"
			}
			entries = append(entries, map[string]any{"clustername": cluster.GetName(), "clusternamespace": cluster.GetName(), "compliant": kube.Text(replica.Object, "status", "compliant")})
		}
		if manner == "blind" && !findsInNamespace(ctx, client) {
			continue
		}
		if manner != "mute" && entries != nil && !kube.SameTree(kube.At(root.Object, "status", "status"), entries) {
			root.Object["status"] = map[string]any{"status": entries}
			_, _ = policies.Namespace("ztp").UpdateStatus(ctx, root, metav1.UpdateOptions{})
		}
	}
}

func findsInNamespace(ctx context.Context, client dynamic.Interface) bool {
	_, err := client.Resource(api.ManagedCluster.Resource().WithVersion("v1")).Namespace("ztp").List(ctx, metav1.ListOptions{})
	if err != nil {
		log.Println("could not start a watch:", err)
	}
	return err == nil
}

// rewrite writes a replica often enough for a hot loop. No status reaches the root meanwhile,
// so the run cannot end first, however slow the hub is.
func rewrite(ctx context.Context, replicas dynamic.ResourceInterface) {
	for accepted := 0; accepted < 220; {
		replica, err := replicas.Get(ctx, "ztp.p", metav1.GetOptions{})
		if err == nil {
			_, err = replicas.Update(ctx, replica, metav1.UpdateOptions{})
		}
		if err == nil {
			accepted++
		}
	}
}

// quick are the settings of a paced scenario that converges in seconds. The deadline leaves room for a slow hub.
const (
	quickSpeed = 15
	quick      = "speed: 15\ndeadline: 20m\ntimings: {join: 5s, addOn: 2s}\npolicies: [p.yaml]"
)

var enforced = testkit.Policy{Name: "p", Enforce: true, Objects: []string{testkit.ConfigMap("a", "1")}}.String()

func controllerScenario(t testing.TB, manner string) string {
	t.Helper()
	controllers := fmt.Sprintf("controllers: {propagator: {command: [%q], env: {%s: %s}}}", os.Args[0], role, manner)
	return filepath.Join(testkit.Folder(t, "test.yaml", testkit.Scenario("hub: embedded", quick, controllers), "p.yaml", enforced), "test.yaml")
}

// runController runs the test's own propagator in place of the built-in one.
func runController(t testing.TB, manner string, code int, flags ...string) (r metrics.Result, logged string) {
	t.Helper()
	out, _ := runPaced(t, code, controllerScenario(t, manner), append(flags, "--allow-exec")...)
	return resultIn(t, out), testkit.Read(t, out, "propagator.log")
}

// soon is a deadline for the runs that last until it.
const soon = "--set=deadline=5m"

func TestOwnControllerIsRestartedAndMeasured(t *testing.T) {
	t.Parallel()
	// It is down for longer than a run may fall behind, so that a pause cannot skip the fault.
	r, logged := runController(t, "correct", 0, soon, "--set=faults=[{type: restart, agent: propagator, at: 3s, for: 45s}]")
	if used := r.Load.Controllers[0]; used.Restarts != 1 || strings.Count(logged, "started") != 2 || used.Requests == 0 || used.CPUSeconds == 0 || used.PeakBytes == 0 {
		t.Errorf("%+v, and it logged %q", used, logged)
	}
}

func mustBlamePropagator(t testing.TB, r metrics.Result, class string) {
	t.Helper()
	if !slices.ContainsFunc(r.Findings, func(f metrics.Finding) bool { return f.Class == class && strings.Contains(f.Message, "propagator") }) {
		t.Errorf("no %s finding names the propagator: %+v", class, r.Findings)
	}
}

func TestOwnControllerInAHotLoopIsNamed(t *testing.T) {
	t.Parallel()
	r, _ := runController(t, "hot", 1)
	mustBlamePropagator(t, r, "saturation")
}

func TestOwnControllerThatWritesNoStatusIsNamed(t *testing.T) {
	t.Parallel()
	r, _ := runController(t, "mute", 1, soon)
	mustBlamePropagator(t, r, "stale-status")
}

func TestOwnControllerWhoseWatchIsRefusedIsQuoted(t *testing.T) {
	t.Parallel()
	const refusal = "the server could not find the requested resource"
	r, _ := runController(t, "blind", 1, soon)
	mustBlamePropagator(t, r, "rejected")
	testkit.Contains(t, r.Findings[0].Message, "list of ManagedCluster in namespace ztp with 404: "+refusal)
	testkit.Contains(t, strings.Join(r.Findings[0].Evidence, "\n"), "propagator logged ", "could not start a watch: "+refusal)
}

func TestOwnControllersCredentialsStayOutOfItsLog(t *testing.T) {
	t.Parallel()
	const command = `[sh, -c, 'echo "failed with $API_TOKEN"; grep token: "$KUBECONFIG"; exit 1']`
	r, logged := runController(t, "correct", 3, "--set=controllers.propagator={command: "+command+", env: {API_TOKEN: hunter22}}")
	testkit.Contains(t, logged, "failed with "+history.Redacted, "token: "+history.Redacted)
	testkit.Contains(t, r.Reason, "failed with "+history.Redacted)
}

func TestOwnControllerThatCrashesMakesTheRunInvalid(t *testing.T) {
	t.Parallel()
	r, _ := runController(t, "crashing", 3)
	testkit.Contains(t, r.Reason, "out of ideas")
}

func TestRealSpokeRunsTheBuiltInAgents(t *testing.T) {
	t.Parallel()
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("hub: embedded", quick, "realSpokes: {clusters: sno00002}"), "p.yaml", enforced)
	_, said := runPaced(t, 0, filepath.Join(dir, "test.yaml"))
	testkit.Contains(t, said, "sno00002 is a real spoke")
}
