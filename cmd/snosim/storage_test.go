package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
)

// A limit on the size of files stands in for a full disk here, since it needs no privilege.

func TestATemporaryFolderThatCannotBeUsedGivesAMessage(t *testing.T) {
	t.Parallel()
	for setting, cause := range map[string]string{
		"ulimit -f 1000":           "file too large",
		`TMPDIR="$TMPDIR/missing"`: "no such file or directory",
		"TMPDIR=/dev/null":         "not a directory",
	} {
		temp, out := t.TempDir(), filepath.Join(t.TempDir(), "out")
		shell := exec.CommandContext(t.Context(), "sh", "-c", setting+`; exec "$0" run du-270 --clusters 1 --out "$1"`, os.Args[0], out)
		shell.Dir, shell.Env = temp, append(os.Environ(), role+"=snosim", "TMPDIR=.") // a socket's path must be short
		said, _ := shell.CombinedOutput()                                             // the exit code is checked
		testkit.Contains(t, string(said), "cannot use the temporary folder", cause, "TMPDIR")
		left, _ := os.ReadDir(temp)
		_, outErr := os.Stat(out)
		if shell.ProcessState.ExitCode() != 3 || strings.Contains(string(said), "goroutine") || len(left) > 0 || outErr == nil {
			t.Errorf("%s: exit code %d, and it left %v:\n%s", setting, shell.ProcessState.ExitCode(), left, said)
		}
	}
}

func TestATemporaryFolderThatFillsMakesTheRunInvalid(t *testing.T) {
	t.Parallel()
	prlimit, err := exec.LookPath("prlimit")
	if err != nil {
		t.Skip("there is no prlimit on PATH")
	}
	out := t.TempDir()
	p := start(t, "run", "du-270", "--out", out)
	p.await("simulated")
	testkit.Check(t, exec.CommandContext(t.Context(), prlimit, "--pid", strconv.Itoa(p.Process.Pid), "--fsize=2000000").Run())
	testkit.Contains(t, p.ends(3), "cannot use the temporary folder "+p.temp, "file too large")
	if r := resultIn(t, out); r.Verdict != metrics.Invalid || !strings.Contains(r.Reason, "temporary folder") {
		t.Errorf("the run is %s: %s", r.Verdict, r.Reason)
	}
}

func TestAHubThatCannotSayWhereItIsEnds(t *testing.T) {
	t.Parallel()
	closed, err := os.Open(os.DevNull) // for reading only
	testkit.Check(t, err)
	defer func() { _ = closed.Close() }()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	var said strings.Builder
	hub := exec.CommandContext(t.Context(), os.Args[0], "hub", "--kubeconfig-out", kubeconfig)
	hub.Env, hub.Stdout, hub.Stderr = append(os.Environ(), role+"=snosim"), closed, &said
	_ = hub.Run() // the exit code is checked
	testkit.Contains(t, said.String(), "cannot write to standard output")
	if _, err := os.Stat(kubeconfig); err == nil || hub.ProcessState.ExitCode() != 3 {
		t.Errorf("exit code %d; the kubeconfig: %v", hub.ProcessState.ExitCode(), err)
	}
}
