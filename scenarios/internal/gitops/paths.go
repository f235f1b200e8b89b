package gitops

import (
	"path/filepath"
	"slices"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// resolved returns an absolute path without links.
func resolved(path string) string {
	target, err := filepath.EvalSymlinks(inView(path))
	if err != nil { // it is built in
		return inView(path)
	}
	return target
}

// within reports whether a path lies below a folder, once links are followed.
func within(dir, path string) bool {
	relative, err := filepath.Rel(resolved(dir), resolved(path))
	return err == nil && filepath.IsLocal(relative)
}

// followed returns a folder that was reached from dir. If a link led there it returns the target, from which ".." counts.
func followed(dir, path string) string {
	relative, err := filepath.Rel(inView(dir), inView(path))
	if err != nil || filepath.Join(resolved(dir), relative) == resolved(path) {
		return path
	}
	return resolved(path)
}

// absent is the problem of a path that does not exist.
func (j *job) absent(at yamlfile.Position, path string) error {
	files, folders, _ := j.Files.Entries(filepath.Dir(path)) // without them there is no hint
	var names []string
	for _, sibling := range slices.Concat(files, folders) {
		names = append(names, filepath.Base(sibling))
	}
	problem := yamlfile.Problem{Position: at, Cause: path + " does not exist"}
	if meant := yamlfile.SlipOf(filepath.Base(path), names); meant != "" {
		problem.Hint = yamlfile.Suggest(meant, names)
	}
	return yamlfile.Problems{problem}
}
