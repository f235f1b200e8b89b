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
)

// Each page is one script, in a folder of its own. A YAML example is saved under the name in its first
// line. A command must succeed unless it ends in "# exits N". Those of make are only looked up: CI runs them.
func TestEveryExampleInTheDocsRuns(t *testing.T) {
	root, err := filepath.Abs("../..")
	testkit.Check(t, err)
	pages, _ := filepath.Glob(root + "/docs/*.md")
	bin := t.TempDir()
	testkit.Check(t, os.Symlink(os.Args[0], filepath.Join(bin, "snosim")))
	for _, page := range append(pages, root+"/README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			script := "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n"
			for _, match := range example.FindAllStringSubmatch(testkit.Read(t, page), -1) {
				if name, _, _ := strings.Cut(strings.TrimPrefix(match[2], "# "), "\n"); match[1] == "yaml" {
					script += fmt.Sprintf("mkdir -p \"$(dirname %q)\"\ncat > %[1]q <<'END'\n%sEND\n", name, match[2])
				} else {
					script += makeLine.ReplaceAllLiteralString(exits.ReplaceAllString(match[2], `code=0; $1 || code=$$?; test $$code = $2`), fmt.Sprintf("make -n -C %q ", root))
				}
			}
			shell := exec.CommandContext(t.Context(), "bash", "-exc", script)
			shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), role+"=snosim", "PATH="+bin+":"+os.Getenv("PATH"))
			if output, err := shell.CombinedOutput(); err != nil {
				t.Errorf("%v:\n%s", err, output[max(0, len(output)-3000):])
			}
		})
	}
}
