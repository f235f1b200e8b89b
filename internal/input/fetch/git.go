package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

var (
	errNoObject   = errors.New("the repository has no such commit")
	errNotShallow = errors.New("the server does not hand out a single commit")

	// progress is what git says when nothing is wrong, and the advice that it adds to every failure.
	progress = regexp.MustCompile(`^(remote: )?(Enumerating|Counting|Compressing|Receiving|Resolving|Total|Please make sure|and the repository exists)`)
	denied   = regexp.MustCompile(`(?i)could not read (username|password)|authentication failed|permission denied \(|returned error: 40[13]`)
)

// gitSettings win over the user's, whose credential helpers, proxies and ssh keys still count.
var gitSettings = []string{
	"core.hooksPath=" + os.DevNull, "credential.interactive=false", "gc.auto=0", "maintenance.auto=false",
	"fetch.unpackLimit=1", "fetch.uriProtocols=", "transfer.bundleURI=false",
}

var gitEnvironment = []string{
	"GIT_ALLOW_PROTOCOL=" + strings.Join(gitSchemes, ":"), "LC_ALL=C",
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
}

// otherRepository are the variables by which git, when it runs snosim from a hook, would send us to the user's own repository.
var otherRepository = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_NAMESPACE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
}

// git runs the git program on a bare repository of our own. Nothing is checked out, so no filter, LFS or submodule comes into play.
type git struct {
	dir, url string
	limits   limits
	// workDir is set where dir is the user's own .git, which may be a file.
	workDir string
}

func (g *git) command(ctx context.Context, args []string) *exec.Cmd {
	var settings []string
	for _, setting := range gitSettings {
		settings = append(settings, "-c", setting)
	}
	command := exec.CommandContext(ctx, "git", append(settings, args...)...)
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(otherRepository, name)
	})
	command.Env = slices.Concat(inherited, gitEnvironment, []string{"GIT_DIR=" + g.dir})
	command.Dir = cmp.Or(g.workDir, g.dir)
	// In a session of its own, ssh has no terminal to ask on, and ends with git.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	return command
}

// run runs a command that needs no server.
func (g *git) run(input io.Reader, args ...string) ([]byte, error) {
	w := watch(MaxTime)
	defer w.stop()
	return g.output(w, input, args)
}

// ask runs a command that talks to the server, for as long as that answers and the download is within its limit.
func (g *git) ask(args ...string) (string, error) {
	w := watch(g.limits.silence)
	defer w.stop()
	go g.watchDownload(w)
	out, err := g.output(w, nil, args)
	if err == nil && g.size() > g.limits.archiveBytes {
		err = tooLarge("the download", g.limits.archiveBytes)
	}
	return string(out), err
}

func (g *git) output(w *watchdog, input io.Reader, args []string) ([]byte, error) {
	// A line of a listing takes far less than a kilobyte, and so does the heading of a file's content.
	out := &watchedBuffer{watchdog: w, limit: g.limits.bytes + int64(g.limits.archiveFiles)<<10}
	said := &watchedBuffer{watchdog: w, limit: MaxBytes}
	command := g.command(w.ctx, args)
	command.Stdin, command.Stdout, command.Stderr = input, out, said
	err := command.Run()
	switch {
	case w.verdict() != nil:
		return nil, w.verdict()
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // ssh may leave a master connection behind
		return out.text.Bytes(), nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("it needs the git program, which is not on the PATH")
	}
	return nil, g.explain(said.text.String() + "\n" + err.Error())
}

// watchDownload counts growth as a sign of life, for git shows no progress within a large file.
func (g *git) watchDownload(w *watchdog) {
	ticker := time.NewTicker(g.limits.silence / 20)
	defer ticker.Stop()
	for last := g.size(); ; {
		select {
		case <-w.ctx.Done():
			return
		case <-ticker.C:
		}
		size := g.size()
		if size > g.limits.archiveBytes {
			w.cancel(tooLarge("the download", g.limits.archiveBytes))
		}
		if size != last {
			w.heard()
		}
		last = size
	}
}

func (g *git) size() (total int64) {
	_ = filepath.Walk(g.dir, func(_ string, info fs.FileInfo, _ error) error {
		if info != nil { // files come and go meanwhile
			total += info.Size()
		}
		return nil
	})
	return total
}

// explain gives the first things that git said, which are the cause.
func (g *git) explain(said string) error {
	switch {
	case strings.Contains(said, "not our ref"), strings.Contains(said, "couldn't find remote ref"):
		return errNoObject
	case strings.Contains(said, "unadvertised object"), strings.Contains(said, "does not support shallow"):
		return errNotShallow
	}
	var lines []string
	for _, line := range strings.FieldsFunc(g.withoutPassword(said), func(r rune) bool { return r < ' ' }) {
		if !progress.MatchString(line) {
			lines = append(lines, strings.TrimRight(strings.TrimPrefix(line, "fatal: "), ". "))
		}
	}
	cause := strings.Join(lines[:min(2, max(1, len(lines)-1))], "; ") // the last is only the exit status
	if denied.MatchString(said) {
		return fmt.Errorf("the server wants a login (%s): check the URL, and log in with a git credential helper or an ssh key, as snosim never prompts", cause)
	}
	return fmt.Errorf("git cannot fetch it: %s", cause)
}

func (g *git) withoutPassword(said string) string {
	said = withoutSecrets(said)
	u, err := url.Parse(g.url)
	if err != nil {
		return said
	}
	password, _ := u.User.Password()
	if password == "" && u.Scheme != "ssh" {
		password = u.User.Username()
	}
	if password == "" {
		return said
	}
	return strings.ReplaceAll(said, password, "…")
}

// watchedBuffer collects a program's output, which is a sign of life.
type watchedBuffer struct {
	text     bytes.Buffer
	watchdog *watchdog
	limit    int64
}

func (b *watchedBuffer) Write(p []byte) (int, error) {
	b.watchdog.heard()
	if int64(b.text.Len()+len(p)) > b.limit {
		b.watchdog.cancel(tooLarge("what git lists of it", b.limit))
		return 0, b.watchdog.verdict()
	}
	return b.text.Write(p)
}
