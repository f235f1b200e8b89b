package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/scenarios"
)

// isSuite tells a folder of scenarios from a built-in scenario whose run folder has its name.
func isSuite(name string) bool {
	return manifest.Files{}.IsDir(name) && !slices.ContainsFunc(scenarios.Catalog(), func(e scenarios.Entry) bool { return e.Name == name })
}

// A file that extends another inherits its apiVersion and kind.
var looksLikeScenario = regexp.MustCompile(`(?im)snosim/v\d|^\s*"?kind"?\s*:\s*["']?scenario\b|^(\{(.*,)?\s*)?"?extends"?\s*:`)

// scenarioFiles returns the scenarios under a folder, and names each other YAML file on standard error.
// It goes by their text, so that a broken one is not passed over.
func (p Process) scenarioFiles(dir string) (paths []string, err error) {
	var files manifest.Files
	isOutput := func(path string) bool {
		return path != dir && (holdsRun(path) || exists(filepath.Join(path, suiteFile)))
	}
	walked, err := files.Walk(dir, isOutput)
	if err != nil {
		return nil, err
	}
	for _, path := range walked {
		content, err := files.Bytes(path)
		switch {
		case files.IsDir(path):
			p.say("left out: %s, which holds the results of a run", path)
		case err == nil && !looksLikeScenario.Match(yamlfile.Text(content)):
			p.say("left out: %s, which has no \"kind: Scenario\"", path)
		default:
			paths = append(paths, path)
		}
	}
	for _, path := range unwalked(dir, walked) {
		p.say("left out: %s, which is hidden, or another name for a file of the suite", path)
	}
	return paths, nil
}

// unwalked returns the YAML files that a walk passes over.
func unwalked(dir string, walked []string) (paths []string) {
	seen := map[string]bool{}
	for _, path := range walked {
		seen[path] = true
	}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error { // it ends no walk
		path, extension := filepath.Join(dir, name), strings.ToLower(filepath.Ext(name))
		switch {
		case err != nil, entry.IsDir() && (seen[path] || entry.Name() == ".git"):
			return fs.SkipDir
		case !entry.IsDir() && !seen[path] && (extension == ".yaml" || extension == ".yml"):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// nameIn returns a file's path within the suite, less its extension.
func nameIn(suite, path string) string {
	relative, _ := filepath.Rel(suite, path) // it is under it
	return strings.TrimSuffix(relative, filepath.Ext(relative))
}

// skipNames returns the names by which --skip knows a file.
func skipNames(suite, path string) []string {
	name := nameIn(suite, path)
	return []string{filepath.Base(name), filepath.Base(path), name, name + filepath.Ext(path), path}
}

// unskipped returns the paths that --skip leaves, of which there must be one.
func (p Process) unskipped(suite string, paths, skip []string) (kept []string, err error) {
	var known, bare []string
	for _, path := range paths {
		names := skipNames(suite, path)
		known, bare = append(known, names...), append(bare, names[0])
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(skip, name) }) {
			p.say("left out: %s, by --skip", path)
		} else {
			kept = append(kept, path)
		}
	}
	for _, name := range skip {
		if !slices.Contains(known, name) {
			p.say("warning: %s", yamlfile.Problem{Cause: fmt.Sprintf("--skip %q matches no scenario file", name), Hint: yamlfile.Suggest(name, bare)})
		}
	}
	if kept == nil {
		return nil, fmt.Errorf("nothing to run: --skip leaves out every scenario of %s", suite)
	}
	return kept, nil
}
