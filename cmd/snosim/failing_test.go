package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
)

// failingRun is a run of two SNOs against a hub behind a proxy.
type failingRun struct {
	*proxy
	scenario, out string
}

func (f failingRun) start(t *testing.T, flags ...string) *process {
	return start(t, append([]string{"run", f.scenario, "--kubeconfig", f.kubeconfig, "--out", f.out, "--overwrite"}, flags...)...)
}

// onceBooting lets after deal with all requests from an SNO's first on.
func (f failingRun) onceBooting(after trouble) (booting func() bool) {
	var struck atomic.Bool
	f.set(func(w http.ResponseWriter, r *http.Request) bool {
		if fromSNO(r) {
			struck.Store(true)
		}
		return struck.Load() && after(w, r)
	})
	return struck.Load
}

func hang(_ http.ResponseWriter, r *http.Request) bool {
	<-r.Context().Done()
	return true
}

func (f failingRun) mustBeInvalid(t *testing.T, p *process, reason string) {
	t.Helper()
	testkit.Contains(t, p.ends(3), "INVALID", reason, "snosim lost its hub", "the hub is not clean")
	for file, verdict := range map[string]string{
		"result.json": `"verdict": "invalid"`, "report.html": `class="tag invalid"`, "junit.xml": `<error message="invalid"`, "summary.md": "test: invalid.",
	} {
		testkit.Contains(t, testkit.Read(t, f.out, file), verdict, reason)
	}
	testkit.Contains(t, testkit.Read(t, f.out, "metrics.prom"), `snosim_verdict{verdict="invalid"} 1`)
	testkit.Check(t, os.Remove(filepath.Join(f.out, "result.json")))
	testkit.Contains(t, start(t, "report", f.out).ends(3), "INVALID", reason) // from the history alone
}

func TestTheClientOfAnExternalHub(t *testing.T) {
	t.Parallel()
	hub := serveHub(t)
	const fleet = "fleet: [{name: sno, count: 2, install: preinstalled}]"
	try := func(name string, test func(*testing.T, failingRun)) {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Folder(t, "test.yaml", testkit.Scenario("hub: external", quick, fleet),
				"p.yaml", testkit.Policy{Name: "p", Enforce: true, Objects: []string{testkit.ConfigMap("a", "1")}}.String())
			test(t, failingRun{newProxy(t, hub), filepath.Join(dir, "test.yaml"), filepath.Join(dir, "out")})
			start(t, "clean", "--kubeconfig", hub).ends(0)
		})
	}

	try("a dead hub makes the run invalid", func(t *testing.T, f failingRun) {
		booting, p := f.onceBooting(hang), f.start(t, "--speed", "60", "--set", "deadline=10h")
		testkit.Eventually(t, "an SNO to boot", booting)
		f.stop()
		f.mustBeInvalid(t, p, "the hub was lost")
	})
	try("so does an expired credential", func(t *testing.T, f failingRun) {
		f.onceBooting(func(w http.ResponseWriter, _ *http.Request) bool {
			refuseWith(w, apierrors.NewUnauthorized("Unauthorized"))
			return true
		})
		f.mustBeInvalid(t, f.start(t), "no longer takes the credential")
	})
	try("an interrupt ends a run whose hub hangs while an SNO boots", func(t *testing.T, f failingRun) {
		booting, p := f.onceBooting(hang), f.start(t, "--speed", "1", "--set", "timings.join=1s")
		testkit.Eventually(t, "an SNO to boot", booting)
		testkit.Check(t, p.Process.Signal(os.Interrupt))
		testkit.Contains(t, p.ends(130), "INTERRUPTED", "the hub is not clean")
	})
	try("a second signal ends a clean-up that hangs", func(t *testing.T, f failingRun) {
		var cleaning atomic.Bool
		booting := f.onceBooting(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method != http.MethodDelete || r.URL.Query().Has("dryRun") {
				return false
			}
			cleaning.Store(true)
			_, _ = io.Copy(io.Discard, r.Body) // or the server would not notice that the client has gone
			return hang(w, r)
		})
		p := f.start(t, "--speed", "1", "--set", "timings.join=1s")
		testkit.Eventually(t, "an SNO to boot", booting)
		// Not SIGINT, which a job in a shell's background is born ignoring.
		testkit.Check(t, p.Process.Signal(syscall.SIGTERM))
		testkit.Eventually(t, "the clean-up", cleaning.Load)
		testkit.Eventually(t, "a later signal to end it", func() bool {
			_ = p.Process.Signal(syscall.SIGTERM) // the one before may have ended it
			return !runs(t, strconv.Itoa(p.Process.Pid))
		})
		said := p.finish()
		if !p.ProcessState.Sys().(syscall.WaitStatus).Signaled() {
			t.Errorf("it ended by itself, with %v:\n%s", p.ProcessState, said)
		}
	})
	try("every 429 is counted, and a short outage told", func(t *testing.T, f failingRun) {
		var throttled atomic.Int32
		var p *process
		testkit.Paced(t, quickSpeed, func(speed string) string {
			throttled.Store(0)
			f.onceBooting(briefTrouble(&throttled))
			p = f.start(t, "--speed", speed)
			return p.finish()
		})
		testkit.Contains(t, p.ends(0), "PASSED", "The hub did not answer for")
		if load := resultIn(t, f.out).Load; load.Throttled != int(throttled.Load()) || load.Throttled < 4 || load.Outages == 0 {
			t.Errorf("of %d answers with 429 it counted %d, and %d outages", throttled.Load(), load.Throttled, load.Outages)
		}
	})
	t.Run("hub templates see what it held before", func(t *testing.T) { readWhatTheHubHeld(t, hub) })
}

// briefTrouble fails all up to the first ping. Then it answers 429 to each SNO's first list and watch of Policies, and first lease renewal.
func briefTrouble(throttled *atomic.Int32) trouble {
	var back atomic.Bool
	var seen sync.Map
	return func(w http.ResponseWriter, r *http.Request) bool {
		if !back.Load() {
			back.CompareAndSwap(false, r.URL.Path == "/api/v1/namespaces/default")
			refuseWith(w, apierrors.NewServiceUnavailable("restarting"))
			return true
		}
		ofPolicies := fromSNO(r) && strings.HasSuffix(r.URL.Path, "/policies")
		isLease := r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/leases/")
		_, repeated := seen.LoadOrStore(fmt.Sprint(r.Method, r.URL.Path, isWatch(r)), true)
		if repeated || !ofPolicies && !isLease {
			return false
		}
		throttled.Add(1)
		refuseWith(w, apierrors.NewTooManyRequests("busy", 1))
		return true
	}
}

func readWhatTheHubHeld(t *testing.T, kubeconfig string) {
	hub := clientFor(t, kubeconfig)
	const theirs = `{apiVersion: v1, kind: Namespace, metadata: {name: ztp}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: owner, namespace: ztp}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: site, namespace: ztp, ownerReferences: [{apiVersion: v1, kind: ServiceAccount, name: owner, uid: UID}]}, data: {vlan: "140"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: ztp}, stringData: {password: not-for-any-file}}`
	var last string
	for _, document := range strings.Split(theirs, "---") {
		o := testkit.Objects(t, strings.Replace(document, "UID", last, 1))[0]
		stored, err := hub.Post().AbsPath(pathOf(kube.NewKind(o.APIVersion, o.Kind, "", false), o.Namespace)).Body(o.JSON()).DoRaw(t.Context())
		testkit.Check(t, err)
		last = kube.Text(kube.OfText(stored).Tree(), "metadata", "uid")
	}
	before := inventory(t, hub)
	policy := testkit.Policy{Name: "p", Enforce: true, Objects: []string{
		testkit.ConfigMap("vlan", `{{hub fromConfigMap "" "site" "vlan" hub}}`), testkit.ConfigMap("login", `{{hub fromSecret "" "login" "password" hub}}`),
	}}
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("hub: external", quick), "p.yaml", policy.String())
	out, _ := runPaced(t, 0, filepath.Join(dir, "test.yaml"), "--kubeconfig", kubeconfig, "--dump", "sno00001")
	dump := testkit.Read(t, out, "objects", "sno00001.yaml")
	testkit.Contains(t, dump, `key: "140"`)
	if strings.Contains(dump, base64.StdEncoding.EncodeToString([]byte("not-for-any-file"))) {
		t.Error("the dump shows the hub's Secret")
	}
	if findings := resultIn(t, out).Findings; slices.ContainsFunc(findings, func(f metrics.Finding) bool { return strings.Contains(f.Message, "garbage-collector") }) {
		t.Errorf("the hub's own ConfigMap was taken for an orphan: %+v", findings)
	}
	if after := inventory(t, hub); after != before {
		t.Errorf("the hub held\n%s\nand now holds\n%s", before, after)
	}
}
