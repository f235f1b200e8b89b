package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

const tiny = "{apiVersion: snosim/v1, kind: Scenario, name: tiny, hub: fake, fleet: [{name: s, count: 1}]}"

// writer is a stream that does something at each write.
type writer func(text string) error

func (w writer) Write(text []byte) (int, error) { return len(text), w(string(text)) }

func wantExit(t *testing.T, want int, args ...string) string {
	t.Helper()
	code, out, errOut := snosim(t, args...)
	if code != want {
		t.Errorf("%v: exit code %d, want %d\n%s%s", args, code, want, out, errOut)
	}
	return out + errOut
}

// shard saves a shard of two, with one cluster that never arrives. Without a footer it was killed.
func shard(t *testing.T, index int, expectation string, footer *history.Footer) string {
	t.Helper()
	dir := t.TempDir()
	w, err := history.Create(dir)
	testkit.Check(t, err)
	w.Write(&history.Start{Header: &history.Header{
		FormatVersion: history.FormatVersion, RunID: "r", Shard: index, Shards: 2, WholeFleet: 2, Expect: []string{expectation},
		Fleet: []history.Member{{Name: "sno" + strings.Repeat("1", index+1), Install: history.Assisted}},
	}})
	if footer != nil {
		w.Write(&history.End{Footer: footer})
	}
	testkit.Check(t, w.Close())
	return dir
}

func TestAFailedWriteToStandardOutputIsAnError(t *testing.T) {
	const policy = "{apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, metadata: {name: p}, spec: {object-templates: []}}"
	shards := []string{shard(t, 0, "true", &history.Footer{}), shard(t, 1, "true", &history.Footer{})}
	t.Chdir(testkit.Folder(t, "suite/a.yaml", tiny, "policy.yaml", policy))
	for _, line := range []string{
		"run suite/a.yaml --out run", "run suite --out all", "sweep suite/a.yaml --seeds 1", "list", "validate suite", "init --out -", "schema",
		"render du", "eval --policy policy.yaml", "explain run", "explain run s00001", "report run", "report all", "compare run run",
		"merge --out merged " + strings.Join(shards, " "), "job load-270 --image i", "version", "--version", "--help", "completion bash",
	} {
		var said strings.Builder
		full := writer(func(string) error { return syscall.ENOSPC })
		code := Main(t.Context(), Process{Args: strings.Fields(line), Out: full, Err: &said})
		if code != exitInvalid || !strings.Contains(said.String(), "cannot write to standard output: no space left") {
			t.Errorf("%s: exit code %d\n%s", line, code, &said)
		}
	}
}

func TestReportOfAMergedRunExitsAsTheMergeDid(t *testing.T) {
	for _, c := range []struct {
		expectation string
		footer      *history.Footer
		code        int
	}{
		{"clusters.total == 2", &history.Footer{}, exitMet},
		{"clusters.converged == 2", &history.Footer{}, exitNotMet},
		{"true", &history.Footer{Verdict: result.Invalid}, exitInvalid},
		{"true", nil, exitInvalid},
	} {
		out := t.TempDir()
		wantExit(t, c.code, "merge", shard(t, 0, c.expectation, &history.Footer{}), shard(t, 1, c.expectation, c.footer), "--out", out)
		wantExit(t, c.code, "report", out)
	}
}

func TestMergeReplacesNoShard(t *testing.T) {
	first, second := shard(t, 0, "true", &history.Footer{}), shard(t, 1, "true", &history.Footer{})
	testkit.Contains(t, wantExit(t, exitBadInput, "merge", first, second, "--out", second, "--overwrite"), "is an input")
	wantExit(t, exitMet, "merge", first, second, "--out", t.TempDir())
}

func TestASuiteThatIsCutShortAccountsForEveryScenario(t *testing.T) {
	t.Chdir(testkit.Folder(t, "suite/a.yaml", tiny, "suite/b.yaml", tiny, "suite/c.yaml", tiny))
	wantExit(t, exitMet, "run", "suite", "--out", "whole")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	atSecond := writer(func(text string) error {
		if text == "== "+filepath.Join("suite", "b.yaml")+"\n" {
			wantExit(t, exitInvalid, "report", "cut") // as after a kill
			interrupt()
		}
		return nil
	})
	if code := Main(ctx, Process{Args: []string{"run", "suite", "--out", "cut"}, Out: io.Discard, Err: atSecond}); code != exitInterrupted {
		t.Errorf("exit code %d", code)
	}
	testkit.Contains(t, testkit.Read(t, "cut/junit.xml"), `<error message="interrupted">the suite ended before it was judged`)
	testkit.Contains(t, wantExit(t, exitInterrupted, "report", "cut"), "1 of 3 scenarios passed")
	wantExit(t, exitInterrupted, "report", "cut/b")
	wantExit(t, exitNotMet, "compare", "whole", "cut")
}

func TestEachDefectsScenarioSaysThatItsBugReproduced(t *testing.T) {
	for name := range release.Defects {
		run := func(scenario string) string {
			out := wantExit(t, exitMet, "run", scenario, "--hub", "fake", "--clusters", "1", "--set", "expect=[clusters.total == 1]", "--out", t.TempDir())
			first, _, _ := strings.Cut(out, "\n")
			return first
		}
		testkit.Contains(t, run(name), "PASSED", "The bug "+name+" reproduced.")
		if first := run(name + "-fixed"); strings.Contains(first, "reproduced") || strings.Contains(first, "It passed with") {
			t.Error(first)
		}
	}
}

func TestValidateListsRemarksAndAssumptions(t *testing.T) {
	at := yamlfile.Position{File: "p.yaml", Line: 3}
	loaded := &plan.Plan{
		Remarks:  []plan.Remark{{Class: result.ClassUnmodelled, Message: "A field is ignored.", At: at}},
		Supplied: []plan.Supplied{{Message: "A namespace was made.", At: at}},
	}
	check := func(want int, parts ...string) {
		t.Helper()
		var out strings.Builder
		if code := (Process{Out: &out, Err: &out}).showLoaded("s.yaml", loaded); code != want {
			t.Errorf("exit code %d:\n%s", code, &out)
		}
		testkit.Contains(t, out.String(), parts...)
	}
	check(exitMet, "s.yaml: ok (", "with 1 assumption ", "warning (unmodelled): A field is ignored.\n  source      p.yaml:3\n", "A namespace was made. (p.yaml:3)")
	loaded.Remarks = append(loaded.Remarks, plan.Remark{Class: result.ClassReference, Error: true, Message: "It leads nowhere.", Try: "Mend it."})
	check(exitNotMet, "s.yaml: has errors (", "runs\nerror (reference): It leads nowhere.\n  try         Mend it.\nwarning")
}
