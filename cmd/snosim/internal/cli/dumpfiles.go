package cli

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/history"
)

// dumpsIn returns the files that --dump wrote for the run in a folder. Users keep objects in folders
// of that name too, and copy dumps there, so a file must have its heading and be one that the run names.
func dumpsIn(dir string) (paths []string) {
	if !isPlainFolder(filepath.Join(dir, history.DumpFolder)) {
		return nil
	}
	saved, err := history.Open(dir)
	for _, path := range filesIn(filepath.Join(dir, history.DumpFolder), func(file string) bool { return strings.HasSuffix(file, ".yaml") }) {
		cluster := strings.TrimSuffix(filepath.Base(path), ".yaml")
		named := err != nil || slices.Contains(saved.Header.Dump, cluster) // without a history, the heading must do
		if named && firstLine(path) == history.DumpHeading(cluster) {
			paths = append(paths, path)
		}
	}
	return paths
}

// checkDumpPlaces refuses to dump clusters over anything but the old run's files.
func checkDumpPlaces(dir string, clusters, old []string) error {
	for _, cluster := range clusters {
		path := history.DumpPath(dir, cluster)
		if _, err := os.Lstat(filepath.Dir(path)); err == nil && !isPlainFolder(filepath.Dir(path)) {
			return fmt.Errorf("--dump needs the folder %s, which is a file or a link: choose another --out", filepath.Dir(path))
		}
		if _, err := os.Lstat(path); err == nil && !slices.Contains(old, path) {
			return fmt.Errorf("%s was not saved by the run in that folder, and would be replaced: choose another --out", path)
		}
	}
	return nil
}

// isReadFrom reports whether a file is an input, or a dump in a folder that is one.
func isReadFrom(input, file string) bool {
	folder := filepath.Dir(file)
	return sameFile(input, file) || filepath.Base(folder) == history.DumpFolder && sameFile(input, folder)
}

func isPlainFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// firstLine returns "" for a file that cannot be read.
func firstLine(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	line, _ := bufio.NewReader(file).ReadString('\n')
	return line
}
