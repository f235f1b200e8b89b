package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
)

// role makes the test binary act as snosim or as a controller, which spares the tests a second link.
const role = "SNOSIM_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(role) {
	case "":
		silenceKlog()
		m.Run()
	case "snosim":
		main()
	case "wordy", "terse":
		evaluate(os.Getenv(role))
	default:
		propagate(os.Getenv(role))
	}
}

// process is snosim, running with a temporary folder of its own.
type process struct {
	testing.TB
	*exec.Cmd
	said, temp string
}

func start(t testing.TB, args ...string) *process {
	t.Helper()
	return startBinary(t.Context(), t, os.Args[0], args...)
}

func startBinary(ctx context.Context, t testing.TB, binary string, args ...string) *process {
	t.Helper()
	temp, err := os.MkdirTemp("", "t") // a socket's path must be short
	testkit.Check(t, err)
	p := &process{t, exec.CommandContext(ctx, binary, args...), filepath.Join(t.TempDir(), "output"), temp}
	file, err := os.Create(p.said)
	testkit.Check(t, err)
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), role+"=snosim", "TMPDIR="+temp, "KUBECONFIG=/nowhere", "USE_EXISTING_CLUSTER=true"), file, file
	testkit.Check(t, p.Start())
	t.Cleanup(func() { _, _, _ = p.Wait(), file.Close(), os.RemoveAll(temp) })
	return p
}

func (p *process) output() string { return testkit.Read(p.TB, p.said) }

func (p *process) await(text string) {
	p.Helper()
	testkit.Eventually(p.TB, text, func() bool {
		alive, said := runs(p.TB, strconv.Itoa(p.Process.Pid)), p.output()
		if !alive && !strings.Contains(said, text) {
			p.Fatalf("it ended before it said %q:\n%s", text, said)
		}
		return strings.Contains(said, text)
	})
}

func runs(t testing.TB, pid string) bool {
	state, _ := exec.CommandContext(t.Context(), "ps", "-o", "stat=", "-p", pid).Output()
	return len(state) > 0 && state[0] != 'Z'
}

// finish waits for the process to end, and returns what it said.
func (p *process) finish() string {
	_ = p.Wait() // ends checks the exit code
	return p.output()
}

// ends checks the exit code, and that no temporary file is left.
func (p *process) ends(code int) string {
	p.Helper()
	said := p.finish()
	if p.ProcessState.ExitCode() != code {
		p.Fatalf("%v: exit code %d, want %d:\n%s", p.Args[1:], p.ProcessState.ExitCode(), code, said)
	}
	if left, _ := os.ReadDir(p.temp); len(left) > 0 {
		p.Errorf("it left %v behind", left)
	}
	return said
}

// runPaced runs a scenario at a speed that the machine keeps up with, and checks the exit code.
// It returns the run's folder and what it said.
func runPaced(t testing.TB, code int, scenario string, flags ...string) (out, said string) {
	t.Helper()
	var p *process
	testkit.Paced(t, quickSpeed, func(speed string) string {
		out = t.TempDir()
		p = start(t, append([]string{"run", scenario, "--speed", speed, "--out", out}, flags...)...)
		return p.finish()
	})
	return out, p.ends(code)
}

func resultIn(t testing.TB, dir string) (r metrics.Result) {
	t.Helper()
	testkit.Check(t, json.Unmarshal([]byte(testkit.Read(t, dir, "result.json")), &r))
	return r
}

// comparableWrites leaves out the Events of a deleted namespace, which go one by one only on the fake hub.
func comparableWrites(r metrics.Result) []result.WriteCount {
	return slices.DeleteFunc(r.API.Writes, func(w result.WriteCount) bool { return w.Writer == "garbage-collector" && w.Kind == "Event" })
}

func TestBothHubsTellTheSameStory(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]string{
		"du-270": "--clusters 3", "event-message-limit": "--clusters 2", "root-status-missing": "--clusters 2", "ibi-host-inspected": "--clusters 2",
		"claim-status-lost": "--clusters 2", "reason-annotation-growth-fixed": "--clusters 2", "du-current": "--clusters 2",
		"du-3500":     "--clusters 2 --set footprint=full",
		"mixed-fleet": "--clusters 10 --set timeline[0].clusters.count=5",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var results [2]metrics.Result
			for i, hub := range []string{"embedded", "fake"} {
				out := t.TempDir()
				start(t, append([]string{"run", name, "--hub", hub, "--out", out}, strings.Fields(flags)...)...).ends(0)
				results[i] = resultIn(t, out)
			}
			a, b := results[0], results[1]
			if !reflect.DeepEqual(a.Outcomes, b.Outcomes) || a.Phases != b.Phases || !reflect.DeepEqual(a.Findings, b.Findings) {
				t.Errorf("embedded: %+v\nfake: %+v", a, b)
			}
			if diff := cmp.Diff(comparableWrites(a), comparableWrites(b)); diff != "" {
				t.Errorf("writes (-embedded +fake):\n%s", diff)
			}
		})
	}
}

func TestHoldServesTheUsualColumns(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	p := start(t, "run", "du-270", "--clusters", "1", "--hold", "--out", out, "--metrics-addr", ":0")
	p.await("export KUBECONFIG=")
	_, kubeconfig, _ := strings.Cut(p.output(), "KUBECONFIG=")
	table, err := clientFor(t, strings.TrimSpace(kubeconfig)).Get().AbsPath(policyAPI, "namespaces/sno00001/policies").
		SetHeader("Accept", "application/json;as=Table;v=v1;g=meta.k8s.io").DoRaw(t.Context())
	testkit.Check(t, err)
	testkit.Contains(t, string(table), `"Remediation action"`, `"Compliance state"`, `"ztp-common.common-config-policy","inform","Compliant"`)
	testkit.Contains(t, testkit.Read(t, out, "metrics.prom"), "apiserver_request_total", `snosim_clusters{state="converged"} 1`, "snosim_hub_request_duration_seconds_bucket")
	testkit.Check(t, p.Process.Signal(os.Interrupt))
	testkit.Contains(t, p.ends(0), "metrics: http://127.0.0.1:")
}

func TestInterruptWritesTheResultsSoFar(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	p := start(t, "run", "du-270", "--out", out)
	p.await("simulated")
	testkit.Check(t, p.Process.Signal(os.Interrupt))
	if p.ends(130); resultIn(t, out).Verdict != metrics.Interrupted || !strings.Contains(testkit.Read(t, out, "junit.xml"), "interrupted") {
		t.Error(p.output())
	}
}

func TestKillLeavesAHistoryAndNoChild(t *testing.T) {
	t.Parallel()
	out, pidFile := t.TempDir(), filepath.Join(t.TempDir(), "pid")
	command, _ := json.Marshal([]string{"sh", "-c", "sleep 600 & echo $! > " + pidFile + "; exec " + os.Args[0]})
	p := start(t, "run", controllerScenario(t, "correct"), "--allow-exec", "--speed", "1", "--out", out, "--set", "controllers.propagator.command="+string(command))
	p.await("simulated")
	testkit.Check(t, p.Process.Signal(syscall.SIGKILL))
	pid := strings.TrimSpace(testkit.Read(t, pidFile))
	testkit.Eventually(t, "the controller's own child to die", func() bool { return !runs(t, pid) })
	testkit.Contains(t, start(t, "report", out).ends(3), "INTERRUPTED", "cut off")
}
