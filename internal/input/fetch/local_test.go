package fetch

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func gitAt(t *testing.T, dir string, args ...string) {
	t.Helper()
	settings := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}
	if out, err := exec.CommandContext(t.Context(), "git", append(settings, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func committed(t *testing.T, files ...string) string {
	t.Helper()
	dir := testkit.Folder(t, files...)
	gitAt(t, dir, "init")
	gitAt(t, dir, "add", ".")
	gitAt(t, dir, "commit", "-m", "first")
	return dir
}

func TestCheckoutHasLinksSubmodulesAndWhatAnArchiveLeavesOut(t *testing.T) {
	t.Parallel()
	top := committed(t, "policies/a.yaml", "committed", "empty", "", ".gitattributes", "policies export-ignore\n")
	testkit.Check(t, os.Symlink("policies", filepath.Join(top, "link")))
	gitAt(t, top, "submodule", "add", committed(t, "b.yaml", "pinned"), "vendor/source-crs")
	gitAt(t, top, "add", ".")
	gitAt(t, top, "commit", "-m", "second")
	testkit.Check(t, os.WriteFile(filepath.Join(top, "policies/a.yaml"), []byte("edited"), 0o600))

	dir := t.TempDir()
	lacking, err := Checkout(top, "HEAD", dir)
	testkit.Check(t, err)
	if got := testkit.Read(t, dir, "link/a.yaml") + testkit.Read(t, dir, "empty") + testkit.Read(t, dir, "vendor/source-crs/b.yaml"); got != "committedpinned" || lacking != nil {
		t.Errorf("it holds %q, and lacks %v", got, lacking)
	}

	// In a linked work tree .git is a file, and the submodule is not there.
	linked := filepath.Join(t.TempDir(), "linked")
	gitAt(t, top, "worktree", "add", "--detach", linked)
	lacking, err = Checkout(linked, "HEAD", t.TempDir())
	if err != nil || !slices.Equal(lacking, []string{"vendor/source-crs"}) {
		t.Errorf("it lacks %v: %v", lacking, err)
	}
}
