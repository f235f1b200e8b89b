// Package manifest reads Kubernetes objects from users' files, as people save them.
package manifest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/yamlfile"
)

// BuiltinFolder is the first element of the paths of shipped files.
const BuiltinFolder = "(built-in)"

// MaxFiles is how many files one folder may hold, at any depth.
const MaxFiles = 50_000

// Files reads the disk and, under BuiltinFolder, the shipped files.
type Files struct{ Builtin fs.FS }

func (f Files) locate(path string) (fs.FS, string) {
	if rest, shipped := strings.CutPrefix(filepath.ToSlash(path), BuiltinFolder); shipped && f.Builtin != nil {
		return f.Builtin, filepath.Join(".", rest)
	}
	return os.DirFS("/"), filepath.Join(".", Absolute(path))
}

// Stat describes a path, or returns nil if there is nothing there.
func (f Files) Stat(path string) fs.FileInfo {
	info, err := fs.Stat(f.locate(path))
	if err != nil {
		return nil
	}
	return info
}

// IsDir reports whether the path is a folder.
func (f Files) IsDir(path string) bool {
	info := f.Stat(path)
	return info != nil && info.IsDir()
}

// Bytes returns a file's content.
func (f Files) Bytes(path string) ([]byte, error) {
	content, err := yamlfile.Load(f.locate(path))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return content, nil
}

// Documents returns a file's documents, with the items of a List in its place.
func (f Files) Documents(path string) ([]*yamlfile.Node, error) {
	content, err := f.Bytes(path)
	if err != nil {
		return nil, err
	}
	documents, err := yamlfile.Parse(path, content)
	return Flatten(documents), err
}

// Flatten puts the items of each List in its place.
func Flatten(documents []*yamlfile.Node) (flat []*yamlfile.Node) {
	for _, document := range documents {
		if strings.HasSuffix(document.Text("kind"), "List") && document.Get("items") != nil {
			flat = append(flat, Flatten(document.List("items"))...)
		} else {
			flat = append(flat, document)
		}
	}
	return flat
}

// Entries returns a folder's YAML and JSON files and its subfolders, in name order, less hidden ones.
func (f Files) Entries(dir string) (files, folders []string, err error) {
	entries, err := fs.ReadDir(f.locate(dir))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read %s: %w", dir, err)
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case f.IsDir(path):
			folders = append(folders, path)
		case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			files = append(files, path)
		}
	}
	return files, folders, nil
}

// Walk returns a file, or the files under a folder. A folder for which whole is true is returned
// itself in place of its content. Links are followed, each folder once.
func (f Files) Walk(path string, whole func(dir string) bool) (paths []string, err error) {
	seen := map[string]bool{}
	for queue := []string{path}; len(queue) > 0; {
		path, queue = queue[0], queue[1:]
		target, linkErr := filepath.EvalSymlinks(path)
		if linkErr == nil && seen[target] {
			continue
		}
		if seen[target] = true; !f.IsDir(path) || whole != nil && whole(path) {
			paths = append(paths, path)
			continue
		}
		files, folders, err := f.Entries(path)
		if err != nil {
			return nil, err
		}
		if paths, queue = append(paths, files...), append(folders, queue...); len(paths)+len(seen) > MaxFiles {
			return nil, fmt.Errorf("the folder holds more than %d files", MaxFiles)
		}
	}
	return paths, nil
}

// Read returns the objects of a file, or of all files under a folder, as they are written.
func (f Files) Read(path string) (manifests []Manifest, err error) {
	paths, err := f.Walk(path, nil)
	var problems yamlfile.Problems
	problems.Take(yamlfile.Position{}, err)
	for _, file := range paths {
		documents, err := f.Documents(file)
		problems.Take(yamlfile.Position{}, err)
		for _, document := range documents {
			m, err := Of(document)
			if problems.Take(document.Position, err); err == nil {
				manifests = append(manifests, m)
			}
		}
	}
	return manifests, problems.Err()
}
