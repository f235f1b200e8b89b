package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

var (
	example  = regexp.MustCompile("(?ms)^```(sh|yaml)\n(.*?)^```")
	exits    = regexp.MustCompile(`(?m)^(.*?) +# exits (\d+).*$`)
	makeLine = regexp.MustCompile(`(?m)^make `)
	// speedLine is the speed of the examples that are paced.
	speedLine = regexp.MustCompile(fmt.Sprintf(`(?m)^speed: %d$`, quickSpeed))
)

// scriptOf joins a page's examples. A YAML example is saved under the name in its first line.
// A command must succeed unless it ends in "# exits N". Those of make are only looked up: CI runs them.
func scriptOf(page, root string) (script string) {
	for _, match := range example.FindAllStringSubmatch(page, -1) {
		if name, _, _ := strings.Cut(strings.TrimPrefix(match[2], "# "), "\n"); match[1] == "yaml" {
			script += fmt.Sprintf("mkdir -p \"$(dirname %q)\"\ncat > %[1]q <<'END'\n%sEND\n", name, match[2])
		} else {
			script += makeLine.ReplaceAllLiteralString(exits.ReplaceAllString(match[2], `code=0; $1 || code=$$?; test $$code = $2`), fmt.Sprintf("make -n -C %q ", root))
		}
	}
	return script
}

// runScript runs a script in a folder of its own, with a copy of the examples and this test binary as snosim.
func runScript(t *testing.T, script string) {
	t.Helper()
	const endJobs = "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n"
	bin := t.TempDir()
	testkit.Check(t, os.Symlink(os.Args[0], filepath.Join(bin, "snosim")))
	var output []byte
	var err error
	testkit.Paced(t, quickSpeed, func(speed string) string {
		shell := exec.CommandContext(t.Context(), "bash", "-exc", endJobs+speedLine.ReplaceAllLiteralString(script, "speed: "+speed))
		dir := t.TempDir()
		testkit.Check(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")))
		shell.Dir, shell.Env = dir, append(os.Environ(), role+"=snosim", "PATH="+bin+":"+os.Getenv("PATH"))
		output, err = shell.CombinedOutput()
		return string(output)
	})
	if err != nil {
		t.Errorf("%v:\n%s", err, output[max(0, len(output)-3000):])
	}
}

func TestEveryExampleInTheDocsRuns(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../..")
	testkit.Check(t, err)
	var all string
	for _, page := range append(testkit.Glob(t, root, "docs/*.md"), root+"/README.md") {
		script := scriptOf(testkit.Read(t, page), root)
		if script == "" {
			continue
		}
		all += script
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			runScript(t, script)
		})
	}
	// Each form of example must have been recognised.
	testkit.Contains(t, all, "\nsnosim run ", "<<'END'", "test $code = 1", "make -n")
}
