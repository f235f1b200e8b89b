package manifest

import (
	"path/filepath"
	"regexp"
)

// KustomizationNames are the names that a kustomization may have.
var KustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// Kustomization returns the path of a folder's kustomization, or "".
func (f Files) Kustomization(dir string) string {
	for _, name := range KustomizationNames {
		if path := filepath.Join(dir, name); f.Stat(path) != nil {
			return path
		}
	}
	return ""
}

// IsChart reports whether a folder is a Helm chart.
func (f Files) IsChart(dir string) bool { return f.Stat(filepath.Join(dir, "Chart.yaml")) != nil }

var remote = regexp.MustCompile(`(?i)^(\w+::|[\w+]+://|https?:|[\w.-]+@[\w.-]+[:/]|github\.com[/:])`)

// IsRemote reports whether kustomize would fetch an entry of a kustomization.
func IsRemote(entry string) bool { return remote.MatchString(entry) }

// Above returns a folder and those above it, nearest first, and whether the last is the root of a git repository.
// They are relative if the folder is.
func (f Files) Above(dir string) (folders []string, inRepository bool) {
	for {
		folders = append(folders, dir)
		if f.Stat(filepath.Join(dir, ".git")) != nil {
			return folders, true
		}
		parent := filepath.Join(dir, "..")
		if Absolute(parent) == Absolute(dir) {
			return folders, false
		}
		dir = parent
	}
}

// Absolute returns a path from the root. Without a working folder it stays as it is, and reading it fails.
func Absolute(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return absolute
}

// PathFrom returns the path that a name stands for in a folder.
func PathFrom(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
