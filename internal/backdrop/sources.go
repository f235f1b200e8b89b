package backdrop

import (
	"path/filepath"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/result"
)

// Sources finds the files that a result names. Users' paths are from the working folder, as the run had them.
func Sources(r *result.Result, dir string, files manifest.Files) map[string]result.SourceFile {
	sources := map[string]result.SourceFile{}
	add := func(source string) {
		path, _ := result.SplitSource(source)
		if _, known := sources[path]; known || path == "" {
			return
		}
		if file, found := locate(path, dir, files); found {
			sources[path] = file
		}
	}
	for _, f := range r.Findings {
		add(f.Source)
	}
	for _, a := range r.Assumptions {
		add(a.Source)
	}
	return sources
}

func locate(path, dir string, files manifest.Files) (_ result.SourceFile, found bool) {
	if strings.HasPrefix(path, manifest.BuiltinFolder) {
		text, err := files.Bytes(path)
		return result.SourceFile{Text: string(text)}, err == nil
	}
	relative, err := filepath.Rel(manifest.Absolute(dir), manifest.Absolute(path))
	return result.SourceFile{Path: filepath.ToSlash(relative)}, err == nil && files.Stat(path) != nil
}
