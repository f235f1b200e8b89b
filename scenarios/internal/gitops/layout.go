package gitops

import (
	"path/filepath"
	"slices"
	"strings"
)

// layout is the files of a folder of source-crs.
type layout struct {
	dir string
	// names are relative to dir.
	names []string
	// byOperator: it has the subfolders that came with 4.20.
	byOperator bool
}

var (
	// operatorFolders came with 4.20.
	operatorFolders = []string{"ptp-operator", "sriov-operator", "node-tuning-operator", "cluster-logging", "cluster-tuning"}
	// olderFolders are all that 4.19 had.
	olderFolders = []string{".", "extra-manifest", "ibu", "optional-extra-manifest", "validatorCRs"}
)

func (j *job) layoutOf(dir string) *layout {
	if j.layouts[dir] != nil {
		return j.layouts[dir]
	}
	l := &layout{dir: dir}
	paths, _ := j.Files.Walk(dir, nil) // in a folder that cannot be listed, nothing is found
	for _, path := range paths {
		name, _ := filepath.Rel(dir, path) // it was walked from there
		l.names = append(l.names, name)
		l.byOperator = l.byOperator || slices.Contains(operatorFolders, filepath.Dir(name))
	}
	j.layouts[dir] = l
	return l
}

// alike returns the files that have a name's base name.
func (l *layout) alike(name string) (names []string) {
	for _, other := range l.names {
		if filepath.Base(other) == filepath.Base(name) {
			names = append(names, other)
		}
	}
	return names
}

// moved returns where a file of 4.19 lies from 4.20 on, or "". Of several, the one for x86 is meant.
func (l *layout) moved(name string) string {
	if !l.byOperator || !slices.Contains(olderFolders, filepath.Dir(name)) {
		return ""
	}
	found := l.alike(name)
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(name string) bool { return !strings.Contains(name, "x86") })
	}
	if len(found) != 1 {
		return ""
	}
	return filepath.Join(l.dir, found[0])
}
