package fetch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// MaxCheckoutBytes limits the files of one commit of the user's own repository.
const MaxCheckoutBytes = 1 << 30

// Checkout writes the files of a revision of the repository whose work tree is at top into an empty folder.
// It only reads the repository: no hook or filter runs. It returns the submodules whose commits are not at hand.
func Checkout(top, revision, dir string) (lacking []string, err error) {
	g := &git{dir: filepath.Join(top, ".git"), limits: usualLimits}
	g.workDir, g.limits.bytes = top, MaxCheckoutBytes
	commit, err := g.commitOf(revision)
	if err != nil {
		return nil, err
	}
	t, submodules, err := g.list(commit)
	if err != nil {
		return nil, err
	}
	if err := g.unpack(t, dir); err != nil {
		return nil, err
	}
	for _, name := range submodules {
		inner, err := g.checkoutSubmodule(commit, name, dir)
		if err != nil {
			inner = []string{""}
		}
		for _, below := range inner {
			lacking = append(lacking, filepath.Join(name, below))
		}
	}
	return lacking, nil
}

func (g *git) commitOf(revision string) (string, error) {
	if _, err := g.run(nil, "rev-parse", "--git-dir"); err != nil {
		return "", fmt.Errorf("cannot read the repository: %s", strings.TrimPrefix(err.Error(), "git cannot fetch it: "))
	}
	commit, err := g.run(nil, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("unknown revision: the repository has no branch, tag or commit %q (a shallow clone must fetch it first)", revision)
	}
	return strings.TrimSpace(string(commit)), nil
}

func (g *git) checkoutSubmodule(commit, name, dir string) (lacking []string, err error) {
	if !filepath.IsLocal(name) {
		return nil, errors.New("it lies outside the repository")
	}
	pinned, err := g.run(nil, "rev-parse", "--verify", commit+":"+name)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(root.MkdirAll(name, 0o755), root.Close()); err != nil {
		return nil, err
	}
	return Checkout(filepath.Join(g.workDir, name), strings.TrimSpace(string(pinned)), filepath.Join(dir, name))
}

// unpack keeps links as links, since ".." counts from where they lead.
func (g *git) unpack(t *tree, dir string) error {
	all := everything(t.root, ".")
	var files []*entry
	var size int64
	for _, p := range all {
		if p.size > 0 && p.content == nil {
			files = append(files, p.entry)
			size += p.size
		}
	}
	if size > g.limits.bytes {
		return tooLarge("the commit", g.limits.bytes)
	}
	if err := g.load(files); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }() // it is only a handle
	for _, p := range all {
		switch {
		case p.isFolder():
			err = root.Mkdir(p.path, 0o755)
		case p.target != "":
			err = root.Symlink(p.target, p.path)
		default:
			err = root.WriteFile(p.path, p.content, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// everything lists what lies below a folder, each folder before what it holds.
func everything(folder *entry, folderName string) (all []placed) {
	for _, name := range folder.names() {
		child := placed{folder.children[name], filepath.Join(folderName, name)}
		all = append(append(all, child), everything(child.entry, child.path)...)
	}
	return all
}
