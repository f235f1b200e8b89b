package cli

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func TestCorpusEvaluation(t *testing.T) {
	root := testkit.Corpus(t, "evaluation")
	rows := strings.Split(strings.TrimSpace(testkit.Read(t, root, "INDEX.txt")), "\n")[1:]
	if len(rows) == 0 {
		t.Error("no cases")
	}
	for _, row := range rows {
		cells := append(strings.Split(row, "\t"), "")
		dir := filepath.Join(root, cells[0])
		inputs, _ := filepath.Glob(filepath.Join(dir, "input*"))
		args := []string{"eval", "--policy", filepath.Join(dir, "policy.yaml")}
		for _, input := range inputs {
			if files, _ := filepath.Glob(input + "/*.yaml"); files != nil { // upstream reads one level only
				args = append(args, files...)
			} else {
				args = append(args, input)
			}
		}
		if mappings := filepath.Join(dir, "mappings.yaml"); exists(mappings) {
			args = append(args, "--mappings", mappings)
		}
		code, out, errOut := snosim(t, args...)
		if cells[1] == "Error" {
			if cause := lastLine(testkit.Read(t, dir, "error.txt")); code != exitBadInput || !strings.Contains(errOut, cause) {
				t.Errorf("%s: want the error %q, got %d: %s%s", cells[0], cause, code, out, errOut)
			}
		} else if lastLine(out) != cells[2] || (code == 0) != (cells[1] == "Compliant") {
			t.Errorf("%s:\nwant %s\n got %s%s", cells[0], cells[2], lastLine(out), errOut)
		}
	}
}

func TestCorpusRecorded(t *testing.T) {
	cases := 0
	testkit.Check(t, filepath.WalkDir(testkit.Corpus(t, "recorded"), func(dir string, _ fs.DirEntry, err error) error {
		// The cases of two steps run through the agent, in its own package.
		if second, _ := filepath.Glob(filepath.Join(dir, "then-*")); second != nil || !exists(filepath.Join(dir, "want.txt")) {
			return err
		}
		cases++
		after := filepath.Join(t.TempDir(), "after.yaml")
		args := []string{"eval", "--policy", filepath.Join(dir, "policy.yaml"), filepath.Join(dir, "input.yaml"), "--objects-out", after}
		if strings.Contains(strings.ToLower(testkit.Read(t, dir, "policy.yaml")), "remediationaction: enforce") {
			args = append(args, "--enforce")
		}
		_, out, errOut := snosim(t, args...)
		if want := lastLine(testkit.Read(t, dir, "want.txt")); lastLine(out) != want {
			t.Errorf("%s:\nwant %s\n got %s%s", filepath.Base(dir), want, lastLine(out), errOut)
		}
		testkit.SameObjects(t, filepath.Base(dir), testkit.Objects(t, testkit.Read(t, dir, "want-objects.yaml")), testkit.Objects(t, testkit.Read(t, after)))
		return err
	}))
	if cases == 0 {
		t.Error("no cases")
	}
}

func TestCorpusFromInitToAFaultInTwoCommands(t *testing.T) {
	profile := testkit.Corpus(t, "profiles/du-current")
	t.Chdir(t.TempDir())
	// The profile's CPU sets overlap, and nothing brings its SriovFecClusterConfig or that one's namespace.
	const served = "operators=[{kinds: [{apiVersion: sriovfec.intel.com/v2, kind: SriovFecClusterConfig}]}]"
	const mended = `timeline=[{at: 3h, clusters: all, apply: {apiVersion: v1, kind: Namespace, metadata: {name: vran-acceleration-operators}}},
  {at: 0s, patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: group-hardware-types-configmap, namespace: ztp-group},
  data: {hw-type-platform-1-cpu-reserved: "0-1,32-33"}}}]`
	for _, args := range [][]string{{"init", profile}, {"run", "scenario.yaml", "--set", served, "--set", mended, "--set", "faults=[{type: partition, clusters: {count: 2}, phase: policy, for: 10m}]"}} {
		if code, out, errOut := snosim(t, args...); code != 0 {
			t.Fatalf("%v: %s%s", args, out, errOut)
		}
	}
}
