package starter

import (
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// checkForSlip refuses a path that does not exist and is nearly that of policies or sites. Any other may be another repository's.
func (d *draft) checkForSlip(root string, m manifest.Manifest, s source) {
	if !filepath.IsLocal(s.Path) || filepath.Clean(s.Path) == "." {
		return
	}
	for _, from := range roots(root) {
		parent := filepath.Join(from, filepath.Dir(filepath.Clean(s.Path)))
		_, folders, _ := files.Entries(parent) // without the parent, nothing is near
		var names []string
		for _, folder := range folders {
			names = append(names, filepath.Base(folder))
		}
		name := filepath.Base(s.Path)
		meant := yamlfile.Nearest(name, names)
		if meant != "" && isSlip(name, meant) && mentionsRollout(filepath.Join(parent, meant)) {
			cause := fmt.Sprintf("the Application %s has the path %s, which does not exist", m.Name, s.Path)
			d.problems.Add(m.Locate("spec", "source", "path"), cause, fmt.Sprintf("did you mean %q?", meant))
			return
		}
	}
}

// isSlip reports whether a name is a slip of another, or its singular or plural, and not the next of a series.
func isSlip(name, meant string) bool {
	isNear := yamlfile.SlipOf(name, []string{meant}) != "" || ending.ReplaceAllString(name, "") == ending.ReplaceAllString(meant, "")
	return isNear && yamlfile.SameDigits(name, meant)
}

var ending = regexp.MustCompile(`(ies|y|s)$`)

var generatorKind = regexp.MustCompile(`(?m)^kind: *["']?(PolicyGenerator|PolicyGenTemplate|SiteConfig)\b`)

// checkPlain refuses a generator in a folder that Argo CD reads file by file.
func (d *draft) checkPlain(m manifest.Manifest, s source, dir string, paths []string) {
	if s.isBuilt(dir) || s.Plugin != nil {
		return
	}
	for _, path := range paths {
		beneath, _ := files.Walk(path, nil) // the build tells what is wrong with it
		for _, file := range beneath {
			if match := generatorKind.FindSubmatch(textOf(file)); match != nil {
				cause := fmt.Sprintf("the Application %s applies %s without kustomize, so Argo CD never runs the %s in %s", m.Name, dir, match[1], file)
				d.problems.Add(m.Locate("spec", "source"), cause, "list it under generators in a kustomization, and give the source no directory")
				return
			}
		}
	}
}
