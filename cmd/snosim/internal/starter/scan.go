package starter

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
)

// scanned is what lies under a folder.
type scanned struct {
	applications []manifest.Manifest
	// kustomizations are folders. loose are the files of policies and sites that lie in none of those.
	kustomizations, loose []string
}

// notOurs are folders that hold no Application and are no Application's.
var notOurs = []string{"vendor", "node_modules", "source-crs"}

func scan(root string) (*scanned, error) {
	paths, err := files.Walk(root, func(dir string) bool {
		return dir != root && (slices.Contains(notOurs, filepath.Base(dir)) || files.IsChart(dir))
	})
	if err != nil {
		return nil, err
	}
	found := &scanned{}
	for _, path := range paths {
		content := textOf(path)
		if files.Kustomization(filepath.Dir(path)) == path {
			found.kustomizations = append(found.kustomizations, filepath.Dir(path))
		} else if rolloutKind.Match(content) {
			found.loose = append(found.loose, path)
		}
		if bytes.Contains(content, []byte(manifest.ArgoGroup)) {
			all, _ := files.Read(path) // a template, or a file that no Application reads, need not be valid
			found.applications = append(found.applications, slices.DeleteFunc(all, func(m manifest.Manifest) bool { return !m.IsApplication() })...)
		}
	}
	return found, nil
}

// textOf returns nothing for a folder, or a file that cannot be read.
func textOf(path string) []byte {
	content, _ := files.Bytes(path)
	return yamlfile.Text(content)
}

var (
	// rolloutKind matches the kind of a document or of an item of a list, and not one that an Application or a project names.
	rolloutKind = regexp.MustCompile(`(?m)(^|^\{.*|^  - \{.*|^  "|^- )kind"?: *["']?(Policy|PolicyGen\w*|SiteConfig|ClusterInstance)\b`)
	rolloutWord = regexp.MustCompile(`(?i)polic|site|ztp`)
)

// mayHoldRollout reports whether something that cannot be built must not be taken for a bystander.
// Of a file that is missing, nobody knows what it holds.
func mayHoldRollout(path string) bool {
	listed, remote := listing(path)
	isMissing := func(file string) bool { return files.Stat(file) == nil }
	hasContent := len(listed)+len(remote) > 0 || files.IsChart(path)
	return mentionsRollout(path) || hasContent && rolloutWord.MatchString(filepath.Base(path)) || slices.ContainsFunc(listed, isMissing)
}

// mentionsRollout reports whether a file, or one in a folder or its kustomization, has policies or sites.
func mentionsRollout(path string) bool {
	beneath, _ := files.Walk(path, nil) // what cannot be listed shows nothing
	listed, _ := listing(path)
	return slices.ContainsFunc(slices.Concat(beneath, listed), func(file string) bool { return rolloutKind.Match(textOf(file)) })
}

func isBeneath(path, dir string) bool {
	return path != dir && (dir == "." || strings.HasPrefix(path, dir+string(filepath.Separator)))
}

// outermost returns the kustomizations that no other one uses, and the loose files that lie outside them all.
// Those that lie beneath another of them are nested.
func (s *scanned) outermost() (paths, nested []string) {
	var used []string
	for _, dir := range s.kustomizations {
		l := &lister{}
		l.visit(dir)
		used = append(used, l.folders[1:]...)
	}
	for _, dir := range s.kustomizations {
		switch {
		case slices.Contains(used, dir) || !mayHoldRollout(dir):
		case slices.ContainsFunc(paths, func(outer string) bool { return isBeneath(dir, outer) }):
			nested = append(nested, dir)
		default:
			paths = append(paths, dir)
		}
	}
	for _, file := range s.loose {
		holds := func(dir string) bool { return isBeneath(file, dir) }
		if !slices.ContainsFunc(s.kustomizations, holds) && !slices.Contains(used, file) {
			paths = append(paths, s.widest(file))
		}
	}
	return slices.Compact(paths), nested
}

// widest returns a loose file's folder, for what lies beside it, unless a kustomization lies there too.
func (s *scanned) widest(file string) string {
	dir := filepath.Dir(file)
	beneath := func(other string) bool { return isBeneath(other, dir) }
	if slices.ContainsFunc(s.kustomizations, beneath) {
		return file
	}
	return dir
}

// listing returns the files that a folder's kustomization lists, at any depth, and its remote bases.
func listing(dir string) (listed, remote []string) {
	l := &lister{}
	l.visit(dir)
	return l.files, l.remote
}

type lister struct{ folders, files, remote []string }

func (l *lister) visit(dir string) {
	path := files.Kustomization(dir)
	if path == "" || slices.Contains(l.folders, dir) {
		return
	}
	l.folders = append(l.folders, dir)
	documents, _, _ := yamlfile.ParseWithRepeats(path, textOf(path)) // the build tells what is wrong with it
	for _, k := range documents {
		for _, entry := range slices.Concat(k.List("resources"), k.List("bases"), k.List("components"), k.List("generators")) {
			switch path := filepath.Join(dir, entry.Text()); {
			case manifest.IsRemote(entry.Text()):
				l.remote = append(l.remote, entry.Text())
			case files.IsDir(path):
				l.visit(path)
			default:
				l.files = append(l.files, path)
			}
		}
	}
}
