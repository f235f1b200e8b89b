package fetch

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type testRepository struct {
	t   *testing.T
	dir string
}

func newRepository(t *testing.T, options ...string) testRepository {
	r := testRepository{t, t.TempDir()}
	r.git(append([]string{"init", "--initial-branch=main"}, options...)...)
	return r
}

func (r testRepository) git(args ...string) string {
	r.t.Helper()
	settings := []string{"-C", r.dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}
	out, err := exec.CommandContext(r.t.Context(), "git", append(settings, args...)...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit adds files. One whose text begins with an arrow is a link.
func (r testRepository) commit(added files) string {
	r.t.Helper()
	for name, text := range added {
		path := filepath.Join(r.dir, name)
		writeFile(r.t, path, text)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			must(r.t, os.Remove(path))
			must(r.t, os.Symlink(target, path))
		}
		r.git("add", name)
	}
	r.git("commit", "--message=change")
	return r.git("rev-parse", "HEAD")
}

func (r testRepository) address(fragment string) string {
	return "git+file://" + r.dir + "#" + fragment
}

func TestABranchATagOrACommit(t *testing.T) {
	newUser(t)
	r := newRepository(t)
	first := r.commit(files{"ran/crs/A.yaml": "1", "README": "other"})
	r.git("tag", "light")
	r.git("tag", "--annotate", "--message=release", "v1")
	second := r.commit(files{"ran/crs/A.yaml": "2"})
	r.commit(files{"ran/crs/A.yaml": "3"})
	r.git("branch", "release/4.20")
	r.git("branch", "old/main", first)
	for ref, want := range map[string]string{
		"main": "3", "HEAD": "3", "release/4.20": "3", "refs/heads/main": "3", "light": "1", "v1": "1", second: "2", second[:8]: "2",
	} {
		wantFolder(t, newProcess(), cache(t.TempDir()), r.address(ref+":ran/crs/"), files{"A.yaml": want})
	}
	wantFolder(t, newProcess(), cache(t.TempDir()), r.address("v1:."), files{"ran/crs/A.yaml": "1", "README": "other"})

	writeFile(t, filepath.Join(os.Getenv("HOME"), ".gitconfig"), "[protocol]\nversion = 0\n")
	wantFolder(t, newProcess(), cache(t.TempDir()), r.address(second+":ran/crs"), files{"A.yaml": "2"})
}

func TestARepositoryWithLongerHashes(t *testing.T) {
	c := newUser(t)
	r := newRepository(t, "--object-format=sha256")
	r.commit(files{"crs/A.yaml": "1"})
	wantFolder(t, newProcess(), c, r.address("main:crs"), files{"A.yaml": "1"})
}

func TestWhatARepositoryLacks(t *testing.T) {
	c := newUser(t)
	r := newRepository(t)
	commit := r.commit(files{"ran/source-crs/A.yaml": "1"})
	r.git("update-index", "--add", "--cacheinfo", "160000,"+commit+",vendored")
	r.commit(files{"README": "text"})
	for fragment, words := range map[string]string{
		"mian:ran":                       "no branch, tag or commit mian",
		"abcdef12:ran":                   "no branch, tag or commit abcdef12",
		strings.Repeat("a", 40) + ":ran": "no branch, tag or commit aaaa",
		"main:ztp/source-crs":            "has no folder ztp/source-crs; it has ran/source-crs",
		"main:README":                    "is a file",
		"main:vendored/crs":              "vendored is a submodule",
	} {
		wantError(t, newProcess(), c, r.address(fragment), words)
	}
	t.Setenv("PATH", t.TempDir())
	wantError(t, newProcess(), c, r.address("main:ran"), "needs the git program")
}

func TestLinksCountOnlyInsideTheRepository(t *testing.T) {
	c := newUser(t)
	r := newRepository(t)
	outside := filepath.Join(r.dir, "..", "mine")
	writeFile(t, outside, "mine")
	r.commit(files{
		"install/m.yaml": "m", "mine": "the repository's", "ran/install": "-> ../install", "latest": "-> ran/crs", "ran/crs/empty": "",
		"ran/crs/M.yaml": "-> ../install/m.yaml", "ran/crs/folder": "-> ../../install", "ran/crs/self": "-> .",
		"ran/crs/absolute": "-> " + outside, "ran/crs/rooted": "-> /mine", "ran/crs/climbing": "-> ../../../mine", "ran/crs/config": "-> ../../.git/config",
	})
	for _, folder := range []string{"ran/crs", "latest"} {
		wantFolder(t, newProcess(), c, r.address("main:"+folder), files{"M.yaml": "m", "folder/m.yaml": "m", "empty": ""})
	}
}

func TestABranchIsResolvedOnceInAProcessAndACommitNeedsNoServer(t *testing.T) {
	c, first := newUser(t), newProcess()
	r := newRepository(t)
	address := r.address("main:crs")
	r.commit(files{"crs/A.yaml": "1"})
	wantFolder(t, first, c, address, files{"A.yaml": "1"})
	pinned := r.address(r.commit(files{"crs/A.yaml": "2"}) + ":crs")
	wantFolder(t, first, c, address, files{"A.yaml": "1"})
	wantFolder(t, newProcess(), c, address, files{"A.yaml": "2"})

	must(t, os.RemoveAll(filepath.Join(r.dir, ".git")))
	wantError(t, newProcess(), c, address, "does not appear to be a git repository", "give "+pinned)
	wantFolder(t, newProcess(), c, pinned, files{"A.yaml": "2"})
}

func TestTheUsersHooksFiltersAndRepositoryAreLeftAlone(t *testing.T) {
	c, home, traces := newUser(t), os.Getenv("HOME"), t.TempDir()
	r := newRepository(t)
	commit := r.commit(files{"crs/A.yaml": "1", ".gitattributes": "*.yaml filter=large export-ignore"})
	hook := filepath.Join(home, "hooks", "reference-transaction")
	writeFile(t, hook, "#!/bin/sh\ntouch "+traces+"/ran\n")
	writeFile(t, filepath.Join(home, ".gitconfig"), "[core]\nhooksPath = "+filepath.Dir(hook)+"\n[filter \"large\"]\nsmudge = "+hook+"\n")
	t.Setenv("GIT_DIR", traces)
	t.Setenv("GIT_OBJECT_DIRECTORY", traces)
	wantFolder(t, newProcess(), c, r.address(commit[:10]+":crs"), files{"A.yaml": "1"})
	wantFiles(t, traces, files{})
}

func TestOverSSH(t *testing.T) {
	c := newUser(t)
	r := newRepository(t)
	r.commit(files{"crs/A.yaml": "1"})
	ssh := filepath.Join(t.TempDir(), "ssh") // it runs the command here
	writeFile(t, ssh, "#!/bin/sh\nfor last; do :; done\nexec sh -c \"git ${last#git-}\"\n")
	t.Setenv("GIT_SSH_COMMAND", ssh)
	for _, url := range []string{"ssh://git@example.invalid" + r.dir, "git@example.invalid:" + r.dir} {
		wantFolder(t, newProcess(), c, "git+"+url+"#main:crs", files{"A.yaml": "1"})
	}
}

func TestAServerThatWantsALogin(t *testing.T) {
	c, traces := newUser(t), t.TempDir()
	prompt := filepath.Join(t.TempDir(), "prompt")
	writeFile(t, prompt, "#!/bin/sh\ntouch "+traces+"/asked\n")
	t.Setenv("GIT_ASKPASS", prompt)
	t.Setenv("SSH_ASKPASS", prompt)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	shown := "git+" + server.URL + "/r#main:crs"
	for _, login := range []string{"", "me:hunter2@", "hunter2@"} {
		_, err := Folder(strings.Replace(shown, "://", "://"+login, 1))
		if err == nil || !strings.HasPrefix(err.Error(), shown+": ") || !strings.Contains(err.Error(), "log in") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("with %q: %v", login, err)
		}
	}
	wantFiles(t, traces, files{})
	server.Close()
	wantError(t, newProcess(), c, shown, "git cannot fetch it", "connect")
}

func TestARepositorysLimits(t *testing.T) {
	c := newUser(t)
	r := newRepository(t)
	r.commit(files{"crs/a": strings.Repeat("x", 1<<20), "crs/b": "-> a", "crs/c": "-> a"})
	for words, lower := range lowered {
		f := newProcess()
		lower(&f.limits)
		wantError(t, f, c, r.address("main:crs"), words)
	}
}
