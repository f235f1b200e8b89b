package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/fetch"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
)

const gitRevision = "git:"

// revision is one side of a change: where its policies, source-crs and sites lie.
type revision struct {
	// role is "old" or "new", and given what the user wrote for it.
	role  string
	given []string

	policies, sourceCRs, sites []plan.Path
	assumptions, unrehearsed   []string

	// For git:REF, checkout is a temporary copy of the repository whose work tree is at top.
	top, checkout string
}

// name is the revision as the user knows it.
func (r *revision) name() string {
	return cmp.Or(strings.Join(r.given, ", "), result.OwnPolicies)
}

// open finds the revision's files, given the scenario as it is written.
func (r *revision) open(spec *plan.Spec) error {
	r.policies, r.sourceCRs, r.sites = spec.Policies, spec.SourceCRs, sitesOf(spec.Fleet)
	inGit := slices.ContainsFunc(r.given, func(text string) bool { return strings.HasPrefix(text, gitRevision) })
	switch {
	case slices.Contains(r.given, ""):
		return errors.New("give a path, or git:REF")
	case inGit && len(r.given) > 1:
		return errors.New("git:REF stands for all the scenario's policies, so give it alone")
	case inGit:
		return r.checkOut(strings.TrimPrefix(r.given[0], gitRevision))
	case r.given != nil:
		r.policies = nil
		for _, path := range r.given {
			r.policies = append(r.policies, plan.Path{At: commandLine, Text: path})
		}
	}
	return nil
}

func (r *revision) checkOut(ref string) (err error) {
	r.top = repositoryOf(r.policies)
	if r.top == "" {
		return errors.New("none of the scenario's policies lie in a git repository (name them in the scenario, or with --policies)")
	}
	r.checkout, err = os.MkdirTemp("", "snosim-revision-")
	if err != nil {
		return err
	}
	r.checkout = linkless(r.checkout)
	lacking, err := fetch.Checkout(r.top, ref, r.checkout)
	if err != nil {
		return err
	}
	if lacking != nil {
		r.unrehearsed = append(r.unrehearsed, fmt.Sprintf("The commits that %s has for the submodules %s are not at hand, so those were read as empty.", r.name(), some(lacking, 3)))
	}
	// The search for source-crs ends at a repository's root.
	if err := os.MkdirAll(filepath.Join(r.checkout, ".git"), 0o755); err != nil {
		return err
	}
	r.sourceCRs, r.sites = r.movedIfThere(r.sourceCRs), r.movedIfThere(r.sites)
	return r.movePolicies()
}

// repositoryOf returns the work tree that holds the first of the paths to lie in one, or "".
func repositoryOf(paths []plan.Path) string {
	for _, path := range paths {
		if isShipped(path) {
			continue
		}
		if above, found := files.Above(linkless(path.Beside())); found {
			return above[len(above)-1]
		}
	}
	return ""
}

func isShipped(path plan.Path) bool {
	located, _ := locatePolicies(path) // one that the work tree lacks is not shipped
	return strings.HasPrefix(located, manifest.BuiltinFolder)
}

// linkless returns an absolute path without links, as far as it exists.
func linkless(path string) string {
	path = manifest.Absolute(path)
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return cmp.Or(target, path)
	}
	return filepath.Join(linkless(filepath.Dir(path)), filepath.Base(path))
}

// moved returns where a path of the work tree lies in the checkout, or "" for one outside the repository.
func (r *revision) moved(path plan.Path) string {
	if isShipped(path) || fetch.IsAddress(path.Text) {
		return ""
	}
	// A link of the repository's own is followed in the checkout, where it may lead elsewhere.
	for _, spelt := range []string{manifest.Absolute(path.Beside()), linkless(path.Beside())} {
		if inside, err := filepath.Rel(r.top, spelt); err == nil && filepath.IsLocal(inside) {
			return filepath.Join(r.checkout, inside)
		}
	}
	return ""
}

// movedIfThere keeps to the work tree for what the revision lacks, such as source-crs that are not committed.
func (r *revision) movedIfThere(paths []plan.Path) []plan.Path {
	paths = slices.Clone(paths)
	for i, path := range paths {
		switch moved := r.moved(path); {
		case moved == "":
		case files.Stat(moved) == nil:
			r.assume("%s is not in %s, and was read from the work tree.", path.Beside(), r.name())
		default:
			paths[i].Text = moved
		}
	}
	return paths
}

// movePolicies lets a revision lack some of the paths, as when a change adds or drops a folder.
func (r *revision) movePolicies() error {
	var kept []plan.Path
	var absent []string
	found := false
	for _, path := range r.policies {
		switch moved := r.moved(path); {
		case moved == "":
			r.assume("%s is not part of the repository, so %s has it as it is now.", path.Text, r.name())
			kept = append(kept, path)
		case files.Stat(moved) == nil:
			absent = append(absent, path.Beside())
		default:
			kept = append(kept, plan.Path{At: path.At, Text: moved})
			found = true
		}
	}
	if !found {
		return fmt.Errorf("it has no %s", some(absent, 3))
	}
	if absent != nil {
		r.assume("%s has no %s, and so none of the policies there.", r.name(), some(absent, 3))
	}
	r.policies = kept
	return nil
}

func (r *revision) assume(format string, args ...any) {
	r.assumptions = append(r.assumptions, fmt.Sprintf(format, args...))
}

// writeInto makes the revision a scenario's own.
func (r *revision) writeInto(document *yamlfile.Node) {
	list := func(field string, paths []plan.Path) {
		if paths == nil {
			return
		}
		n := yamlfile.NewList(paths[0].At)
		for _, path := range paths {
			n.Items = append(n.Items, yamlfile.NewText(path.At, path.Text))
		}
		document.Set(field, n)
	}
	list("policies", r.policies)
	list("sourceCRs", r.sourceCRs)
	sites := r.sites
	for _, group := range document.List("fleet") {
		for _, field := range []string{"sites", "pattern"} {
			if group.Text(field) != "" {
				group.Set(field, yamlfile.NewText(sites[0].At, sites[0].Text))
				sites = sites[1:]
			}
		}
	}
}

// roots returns the paths of its policies, as messages have them.
func (r *revision) roots() (roots []string) {
	for _, path := range r.policies {
		roots = append(roots, r.shown(path.Beside()))
	}
	return roots
}

func (r *revision) discard() {
	if r.checkout != "" {
		_ = os.RemoveAll(r.checkout) // what stays is in the temporary folder
	}
}
