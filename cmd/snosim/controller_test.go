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
// (it writes in a loop), "mute" (it writes no status) or "crashing".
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
			}
			for i := 0; manner == "hot" && i < 10; i++ {
				_, _ = replicas.Update(ctx, replica, metav1.UpdateOptions{})
			}
			entries = append(entries, map[string]any{"clustername": cluster.GetName(), "clusternamespace": cluster.GetName(), "compliant": kube.Text(replica.Object, "status", "compliant")})
		}
		if manner != "mute" && entries != nil && !kube.SameTree(kube.At(root.Object, "status", "status"), entries) {
			root.Object["status"] = map[string]any{"status": entries}
			_, _ = policies.Namespace("ztp").UpdateStatus(ctx, root, metav1.UpdateOptions{})
		}
	}
}

// quick are the settings of a paced scenario that is over in seconds.
const quick = "speed: 15\ndeadline: 150s\ntimings: {join: 5s, addOn: 2s}\npolicies: [p.yaml]"

var enforced = testkit.Policy{Name: "p", Enforce: true, Objects: []string{testkit.ConfigMap("a", "1")}}.String()

func controllerScenario(t testing.TB, manner string, lines ...string) string {
	t.Helper()
	lines = append(lines, "hub: embedded", quick, fmt.Sprintf("controllers: {propagator: {command: [%q], env: {%s: %s}}}", os.Args[0], role, manner))
	return filepath.Join(testkit.Folder(t, "test.yaml", testkit.Scenario(lines...), "p.yaml", enforced), "test.yaml")
}

func TestOwnControllerInPlaceOfABuiltInOne(t *testing.T) {
	run := func(manner string, code int, lines ...string) (metrics.Result, string) {
		out := t.TempDir()
		start(t, "run", controllerScenario(t, manner, lines...), "--allow-exec", "--out", out).ends(code)
		return resultIn(t, out), testkit.Read(t, out, "propagator.log")
	}
	r, logged := run("correct", 0, "faults: [{type: restart, agent: propagator, at: 3s, for: 5s}]")
	if used := r.Load.Controllers[0]; used.Restarts != 1 || strings.Count(logged, "started") != 2 || used.Requests == 0 || used.CPUSeconds == 0 || used.PeakBytes == 0 {
		t.Errorf("%+v, and it logged %q", used, logged)
	}
	for manner, class := range map[string]string{"hot": "saturation", "mute": "stale-status"} {
		if r, _ := run(manner, 1); !slices.ContainsFunc(r.Findings, func(f metrics.Finding) bool { return f.Class == class && strings.Contains(f.Message, "propagator") }) {
			t.Errorf("no %s finding names the %s one: %+v", class, manner, r.Findings)
		}
	}
	if r, _ := run("crashing", 3); !strings.Contains(r.Reason, "out of ideas") {
		t.Errorf("the reason is %q", r.Reason)
	}
}

func TestRealSpokeRunsTheBuiltInAgents(t *testing.T) {
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("hub: embedded", quick, "realSpokes: {clusters: sno00002}"), "p.yaml", enforced)
	testkit.Contains(t, start(t, "run", filepath.Join(dir, "test.yaml"), "--out", t.TempDir()).ends(0), "sno00002 is a real spoke")
}
