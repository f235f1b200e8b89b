package transcript

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func TestRightScriptsPassOnTheHub(t *testing.T) { OnHub(t, "testdata/hub", follower) }

func TestRightScriptsPassOnAnSNO(t *testing.T) { OnSNOWith(t, "testdata/sno", witness) }

// The test runs itself in a child, because what it wants to see is a failed test.
func TestAWrongFolderFailsTheTest(t *testing.T) {
	const variable = "TRANSCRIPT_FOLDER"
	if folder := os.Getenv(variable); folder != "" {
		t.Run("hub", func(t *testing.T) { OnHub(t, folder, follower) })
		t.Run("sno", func(t *testing.T) { OnSNO(t, folder, follower) })
		return
	}
	self, err := os.Executable()
	testkit.Check(t, err)
	parent := t.Name()
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"empty":                 {nil, " holds no script"},
		"only shared set-up":    {[]string{"setup/a.txt", "wait 1s"}, " holds no script"},
		"another extension":     {[]string{"a.txt", "wait 1s", "b.text", "linger 1s"}, string(filepath.Separator) + "b.text:1: linger"},
		"one wrong among right": {[]string{"a.txt", "wait 1s", "b.txt", "wait 1s\nlinger 1s", "c.txt", "wait 1s"}, string(filepath.Separator) + "b.txt:2: linger"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := testkit.Folder(t, c.files...)
			command := exec.CommandContext(t.Context(), self, "-test.run=^"+parent+"$")
			command.Env = append(os.Environ(), variable+"="+folder)
			output, err := command.CombinedOutput()
			if err == nil {
				t.Error("the test passed")
			}
			testkit.Contains(t, string(output), "--- FAIL: "+parent+"/hub", "--- FAIL: "+parent+"/sno", folder+c.want)
		})
	}
}
