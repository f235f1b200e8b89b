package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/snosim/snosim/internal/testkit"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"snosim": func() {
		os.Exit(Main(context.Background(), Process{Args: os.Args[1:], Out: os.Stdout, Err: os.Stderr}))
	}})
}

// snosim runs a command line in-process, and returns its exit code and both streams.
func snosim(t testing.TB, args ...string) (code int, out, errOut string) {
	t.Helper()
	var stdout, stderr strings.Builder
	code = Main(t.Context(), Process{Args: args, Out: &stdout, Err: &stderr})
	return code, stdout.String(), stderr.String()
}

// findScripts lets a test script run the project's shell scripts, and copy the first release's files.
func findScripts(env *testscript.Env) error {
	here, err := os.Getwd()
	env.Setenv("SCRIPTS", here+"/../../../../scripts")
	env.Setenv("EXAMPLES", here+"/../../../../examples")
	env.Setenv("FORMAT1", here+"/testdata/format1")
	return err
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", RequireExplicitExec: true, Setup: findScripts, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// exits CODE COMMAND... runs a command, and checks its exact exit code.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
				ts.Fatalf("want exit status %s, got %v", args[0], err)
			}
		},
	}})
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, c := range (Process{}).root().Commands() {
		_, help, _ := snosim(t, c.Name(), "--help")
		testkit.Contains(t, help, "Examples:\n  snosim "+c.Name())
	}
}

// The folder was written by the first release, and is never written again.
func TestFormat1StillOpens(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"validate", dir + "/scenario.yaml"}, "ok (8 clusters"},
		{[]string{"validate", dir + "/run/scenario.yaml"}, "ok (8 clusters"},
		{[]string{"explain", dir + "/run"}, "The install failed"},
		{[]string{"explain", dir + "/run", "ibi00001"}, "ztp-common.common-config-policy"},
		{[]string{"report", dir + "/run"}, "7 of 8 converged, 1 failed"},
		{[]string{"run", dir + "/scenario.yaml", "--out", dir + "/again"}, "7 of 8 converged, 1 failed"},
		{[]string{"compare", dir + "/run", dir + "/run"}, "No regression"},
	} {
		if code, out, errOut := snosim(t, c.args...); code != 0 || !strings.Contains(out, c.want) || strings.Contains(errOut, "warning") {
			t.Errorf("%v: exit code %d\n%s%s", c.args, code, out, errOut)
		}
	}
}
