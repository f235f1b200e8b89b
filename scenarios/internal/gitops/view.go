package gitops

import (
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// view is what kustomize reads: the user's files, under those that a build has staged. Whatever it might write stays in memory.
type view struct {
	filesys.FileSystem
	files  manifest.Files
	staged map[string][]byte
}

func newView(files manifest.Files) *view {
	return &view{filesys.MakeFsInMemory(), files, map[string][]byte{}}
}

// inView returns the absolute path by which kustomize knows a file.
func inView(path string) string {
	if strings.HasPrefix(path, manifest.BuiltinFolder) {
		return "/" + path
	}
	return manifest.Absolute(path)
}

func outOfView(path string) string {
	if strings.HasPrefix(path, "/"+manifest.BuiltinFolder) {
		return path[1:]
	}
	return path
}

func (v *view) ReadFile(path string) ([]byte, error) {
	if content, isStaged := v.staged[path]; isStaged {
		return content, nil
	}
	content, err := v.files.Bytes(outOfView(path))
	return yamlfile.Text(content), err
}

func (v *view) IsDir(path string) bool { return v.files.IsDir(outOfView(path)) }

func (v *view) Exists(path string) bool {
	return v.staged[path] != nil || v.files.Stat(outOfView(path)) != nil
}

func (v *view) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if v.IsDir(path) {
		return filesys.ConfirmedDir(filepath.Clean(path)), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
}
