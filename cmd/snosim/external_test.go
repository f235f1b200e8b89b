package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func pathOf(kind *kube.Kind, namespace string) string {
	path := strings.Replace("/apis/"+kind.APIVersion, "/apis/v1", "/api/v1", 1)
	if namespace != "" {
		path += "/namespaces/" + namespace
	}
	return path + "/" + kind.Plural
}

func list(t testing.TB, hub rest.Interface, kind *kube.Kind) []any {
	t.Helper()
	text, err := hub.Get().AbsPath(pathOf(kind, "")).DoRaw(t.Context())
	testkit.Check(t, err)
	return kube.List(kube.OfText(text).Map()["items"])
}

// inventory names every object on the hub, with its version, less what the server keeps for itself.
func inventory(t testing.TB, hub rest.Interface) (names string) {
	t.Helper()
	for _, kind := range append([]*kube.Kind{api.Namespace, api.ConfigMap, api.Secret, api.Event, api.Lease}, api.HubCustom...) {
		for _, o := range list(t, hub, kind) {
			if kube.Text(o, "metadata", "namespace") != "kube-system" {
				names += fmt.Sprintln(kind.Name, kube.Text(o, "metadata", "name"), kube.Text(o, "metadata", "resourceVersion"))
			}
		}
	}
	return names
}

func TestExternalHub(t *testing.T) {
	t.Parallel()
	// The join leaves a slow hub time to replicate the policy: a CGU that is made before that stays empty.
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("hub: external", strings.Replace(quick, "join: 5s", "join: 1m", 1), "fleet: [{name: sno, count: 7, install: preinstalled}]"),
		"p.yaml", testkit.Policy{Name: "p", Wave: "1", Objects: []string{testkit.ConfigMap("a", "1")}}.String())
	scenario, kubeconfig := filepath.Join(dir, "test.yaml"), filepath.Join(dir, "kubeconfig")
	served := start(t, "hub", "--kubeconfig-out", kubeconfig)
	served.await("The hub is at")
	hub := clientFor(t, kubeconfig)
	run := func(t *testing.T, out string, flags ...string) *process {
		return start(t, append([]string{"run", scenario, "--kubeconfig", kubeconfig, "--out", filepath.Join(dir, out)}, flags...)...)
	}
	staysAsItIs := func(t *testing.T) func() {
		before := inventory(t, hub)
		return func() {
			if after := inventory(t, hub); after != before {
				t.Errorf("the hub held\n%s\nand now holds\n%s", before, after)
			}
		}
	}

	t.Run("three shards merge into one result", func(t *testing.T) {
		defer staysAsItIs(t)()
		var running []*process
		testkit.Paced(t, quickSpeed, func(speed string) (said string) {
			running = nil
			for _, shard := range []string{"2", "1", "0"} {
				running = append(running, run(t, shard, "--shard", shard+"/3", "--speed", speed, "--overwrite", "--set", slightFault))
			}
			for _, shard := range running {
				said += shard.finish()
			}
			return said
		})
		for _, shard := range running {
			shard.ends(0)
		}
		shards, all := []string{filepath.Join(dir, "0"), filepath.Join(dir, "1"), filepath.Join(dir, "2")}, filepath.Join(dir, "all")
		testkit.Contains(t, start(t, "merge", shards[0], shards[2], "--out", all).ends(2), "shard 1 of 3 is missing")
		testkit.Contains(t, start(t, "merge", shards[0], shards[1], shards[1], "--out", all).ends(2), "shard 1 is given twice")
		testkit.Contains(t, start(t, "merge", shards[2], shards[0], shards[1], "--out", all).ends(0), "7 of 7 converged")
		testkit.Contains(t, testkit.Read(t, all, "report.html"), "to the end, on 7 clusters")
	})

	t.Run("a job's pods need only its role, and leave their results on the hub", func(t *testing.T) {
		defer staysAsItIs(t)()
		testJob(t, scenario, kubeconfig)
	})

	lasting := []string{"--speed", "3", "--clusters", "2", "--set", "load.runFor=20m"}
	arrived := func() bool { return len(list(t, hub, api.ManagedCluster)) == 2 }
	t.Run("a shard of another scenario is refused, and one that comes back is invalid", func(t *testing.T) {
		defer staysAsItIs(t)()
		second := func(flags ...string) *process {
			return run(t, "second", slices.Concat([]string{"--shard", "1/2", "--overwrite"}, lasting, flags)...)
		}
		first := run(t, "first", append([]string{"--shard", "0/2"}, lasting...)...)
		edited := testkit.Folder(t, "p.yaml", testkit.Policy{Name: "p", Wave: "1", Objects: []string{testkit.ConfigMap("a", "2")}}.String())
		testkit.Contains(t, second("--policies", edited).ends(2), "different scenarios", "in policies")
		testkit.Contains(t, second("--seed", "2").ends(2), "different scenarios", "seed 2")

		moved := testkit.Folder(t, "elsewhere.yaml", testkit.Read(t, dir, "p.yaml"))
		killed := second("--policies", moved)
		testkit.Eventually(t, "both clusters", arrived)
		testkit.Check(t, killed.Process.Kill())
		killed.finish()
		testkit.Contains(t, second().ends(3), "started again")
		testkit.Check(t, first.Process.Signal(os.Interrupt))
		first.ends(130)
	})

	t.Run("a lone shard that is tried again starts afresh", func(t *testing.T) {
		defer staysAsItIs(t)()
		flags := append([]string{"--shard", "0/1", "--run-id", "lone", "--overwrite"}, lasting...)
		killed := run(t, "lone", flags...)
		testkit.Eventually(t, "both clusters", arrived)
		testkit.Check(t, killed.Process.Kill())
		killed.finish()
		again := run(t, "lone", flags...)
		again.await("that an earlier attempt of the run lone had left")
		testkit.Eventually(t, "both clusters again", arrived)
		testkit.Check(t, again.Process.Signal(os.Interrupt))
		again.ends(130)
	})

	t.Run("clean removes what a crash leaves", func(t *testing.T) {
		defer staysAsItIs(t)()
		p := run(t, "crash", "--speed", "3", "--set", "timings.join=5s", "--set", "load.runFor=20m", "--run-id", "crash")
		testkit.Eventually(t, "CGUs", func() bool { return len(list(t, hub, api.CGU)) == 7 })
		testkit.Check(t, p.Process.Signal(syscall.SIGKILL))
		testkit.Contains(t, run(t, "next").ends(2), "snosim clean", "crash")
		testkit.Contains(t, start(t, "clean", "--kubeconfig", kubeconfig).ends(0), "Removed")
	})

	t.Run("a foreign cluster is refused, or left alone", func(t *testing.T) {
		for _, o := range []*kube.Object{api.Namespace.New("", "theirs"), api.ManagedCluster.New("", "theirs").WithSpec(kube.Of(api.ClusterSpec{HubAcceptsClient: true}))} {
			testkit.Check(t, hub.Post().AbsPath(pathOf(kube.NewKind(o.APIVersion, o.Kind, "", false), "")).Body(o.JSON()).Do(t.Context()).Error())
		}
		defer staysAsItIs(t)()
		testkit.Contains(t, run(t, "foreign").ends(2), "theirs", "--allow-foreign-clusters")
		runPaced(t, 0, scenario, "--kubeconfig", kubeconfig, "--allow-foreign-clusters")
	})

	t.Run("the job's manifests pass a server-side dry run", func(t *testing.T) {
		kinds := kube.NewKinds(api.Builtin)
		manifests := start(t, "job", "load-270", "--image", "registry.example.com/snosim", "--shards", "3").ends(0)
		testkit.Contains(t, manifests, "kind: Job\n")
		for _, o := range testkit.Objects(t, manifests) {
			request := hub.Post().AbsPath(pathOf(kinds.Lookup(o.APIVersion, o.Kind), o.Namespace)).Param("dryRun", "All").Param("fieldValidation", "Strict")
			testkit.Check(t, request.Body(o.JSON()).Do(t.Context()).Error())
		}
	})

	text := testkit.Read(t, kubeconfig)
	stale := testkit.Folder(t, "expired", strings.Replace(text, "token: ", "token: old", 1), "gone", text)
	testkit.Contains(t, run(t, "x", "--kubeconfig", filepath.Join(stale, "expired")).ends(2), "refuses the credential")
	testkit.Check(t, served.Process.Signal(os.Interrupt))
	served.ends(130)
	testkit.Contains(t, run(t, "x", "--kubeconfig", filepath.Join(stale, "gone")).ends(2), "cannot be reached")
}
