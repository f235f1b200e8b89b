package fetch

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	gitPrefix = "git+"
	gitForm   = "git+URL#REF:PATH"
)

var (
	gitSchemes = []string{"https", "http", "ssh", "git", "file"}
	// shortSSH is [user@]host:path. It cannot be an option, nor TRANSPORT::ADDRESS.
	shortSSH = regexp.MustCompile(`^(\w[\w.-]*@)?\w[\w.-]*:[\w~/][^\s:]*$`)
	// refName cannot be an option, a pattern or a refspec.
	refName     = regexp.MustCompile(`^[^-+\x00-\x20~^:?*\[\\][^\x00-\x20~^:?*\[\\]*$`)
	fullCommit  = regexp.MustCompile(`^([[:xdigit:]]{40}|[[:xdigit:]]{64})$`)
	shortCommit = regexp.MustCompile(`^[[:xdigit:]]{7,39}$`)
)

// repository is a folder at a branch, a tag or a commit of a git repository.
type repository struct {
	url, ref, path string
	limits         limits
}

func parseRepository(address string, l limits) (source, error) {
	location, fragment, _ := strings.Cut(strings.TrimPrefix(address, gitPrefix), "#")
	ref, folder, _ := strings.Cut(fragment, ":")
	r := &repository{url: location, ref: ref, path: path.Clean(strings.TrimLeft(folder, "/")), limits: l}
	var fault string
	switch {
	case !isGitURL(location):
		fault = "the URL is no https://, ssh:// or file:// URL"
	case ref == "":
		fault = "it names no branch, tag or commit"
	case !refName.MatchString(ref):
		fault = "REF is no name of a branch, tag or commit"
	case folder == "":
		fault = "it names no folder (the top one is .)"
	case !filepath.IsLocal(r.path):
		fault = "PATH leads out of the repository"
	default:
		return r, nil
	}
	return nil, fmt.Errorf("%s: write %s, as in git+https://example.com/team/reference.git#release-4.20:configuration/source-crs", fault, gitForm)
}

func isGitURL(text string) bool {
	if !strings.Contains(text, "://") {
		return path.IsAbs(text) || shortSSH.MatchString(text)
	}
	u, err := url.Parse(text)
	if err != nil || !slices.Contains(gitSchemes, u.Scheme) {
		return false
	}
	if strings.HasPrefix(u.Host, "-") || strings.HasPrefix(u.User.Username(), "-") {
		return false
	}
	return u.Host != "" || u.Scheme == "file"
}

func (r *repository) pinned() string {
	if fullCommit.MatchString(r.ref) {
		return strings.ToLower(r.ref)
	}
	return ""
}

func (r *repository) pinnedTo(commit string) string {
	return Shown(gitPrefix + r.url + "#" + commit + ":" + r.path)
}

func (r *repository) key(commit string) string { return "git/" + commit + "-" + hashed(r.path) }

func (r *repository) fetch(c cache) (string, error) {
	dir, err := c.scratch()
	if err != nil {
		return "", err
	}
	defer remove(dir)
	g := &git{dir: dir, url: r.url, limits: r.limits}
	wanted, commit, err := r.resolve(g)
	if err != nil {
		return "", err
	}
	if commit != "" && c.has(r.key(commit)) {
		return commit, nil
	}
	commit, err = r.download(g, wanted, len(commit))
	if err != nil {
		return "", err
	}
	files, err := g.folder(commit, r.path)
	if err != nil {
		return "", err
	}
	return commit, c.store(r.key(commit), files)
}

// resolve returns what to ask the server for, and the commit that it is now. Both are empty for an abbreviated commit.
func (r *repository) resolve(g *git) (wanted, commit string, err error) {
	if r.pinned() != "" {
		return r.pinned(), r.pinned(), nil
	}
	listing, err := g.ask("ls-remote", "--", r.url, r.ref, r.ref+"^{}")
	if err != nil {
		return "", "", err
	}
	commits := map[string]string{}
	for line := range strings.Lines(listing) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if fullCommit.MatchString(id) {
			commits[strings.TrimSuffix(name, "^{}")] = id // an annotated tag's commit comes after the tag
		}
	}
	for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/"} { // git's own order
		if commit := commits[prefix+r.ref]; commit != "" {
			return prefix + r.ref, commit, nil
		}
	}
	if shortCommit.MatchString(r.ref) {
		return "", "", nil
	}
	return "", "", r.noSuchRef()
}

func (r *repository) noSuchRef() error {
	return fmt.Errorf("the repository has no branch, tag or commit %s", r.ref)
}

// download returns the commit that it got, which is another than was listed if the branch has just moved.
func (r *repository) download(g *git, wanted string, idLength int) (string, error) {
	format := "sha1"
	if idLength == 64 {
		format = "sha256"
	}
	if _, err := g.run(nil, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return "", err
	}
	fetch := []string{"fetch", "--progress", "--no-tags", "--no-recurse-submodules"}
	revision := "FETCH_HEAD"
	var err error
	if wanted != "" {
		_, err = g.ask(append(fetch, "--depth=1", "--", r.url, wanted)...)
	}
	// No server looks up an abbreviated commit, and an old one hands out none by its name. Those must be found in the history.
	if wanted == "" || errors.Is(err, errNotShallow) {
		revision = r.ref
		_, err = g.ask(append(fetch, "--", r.url, "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")...)
	}
	if errors.Is(err, errNoObject) {
		return "", r.noSuchRef()
	}
	if err != nil {
		return "", err
	}
	commit, err := g.run(nil, "rev-parse", "--verify", revision+"^{commit}")
	if err != nil {
		return "", r.noSuchRef()
	}
	return strings.TrimSpace(string(commit)), nil
}
