package fetch

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	// maxHops is how many links one path may pass, as on Linux.
	maxHops = 40
	// maxPath is the longest name that an archive may hold, likewise.
	maxPath = 4096
)

// entry is a file, a folder or a symbolic link of an archive.
type entry struct {
	// children is nil unless it is a folder, and target empty unless it is a link.
	children map[string]*entry
	target   string
	// blob says where in the archive a file's content is. That is loaded only if it is needed.
	blob    string
	size    int64
	content []byte
}

func newFolder() *entry { return &entry{children: map[string]*entry{}} }

func (e *entry) isFolder() bool { return e.children != nil }

func (e *entry) names() []string { return slices.Sorted(maps.Keys(e.children)) }

// tree lists an archive in memory. Links are followed here and never on the disk, so none can lead out of the archive.
type tree struct {
	root   *entry
	limits limits
	count  int
	// wholeSystem: the root is /, so an absolute link stays inside.
	wholeSystem bool
}

// split returns the parts of a name in an archive, which counts from the archive's root even if it is absolute.
func split(name string) ([]string, error) {
	parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." })
	if slices.Contains(parts, "..") {
		return nil, fmt.Errorf("it holds the name %q, which may lead out of it", name)
	}
	if len(name) > maxPath {
		return nil, fmt.Errorf("it holds a name of more than %d bytes", maxPath)
	}
	return parts, nil
}

// put adds an entry, and the folders above it. It replaces what was there, unless both are folders.
func (t *tree) put(parts []string, e *entry) error {
	folder := t.root
	for i, name := range parts {
		next := e
		if i < len(parts)-1 {
			next = newFolder()
		}
		if old := folder.children[name]; old != nil && old.isFolder() && next.isFolder() {
			folder = old
			continue
		}
		t.count++
		folder.children[name] = next
		folder = next
	}
	if t.count > t.limits.archiveFiles {
		return tooMany("it", t.limits.archiveFiles)
	}
	return nil
}

// at returns the entry of exactly this name, following no link, or nil.
func (t *tree) at(parts []string) *entry {
	e := t.root
	for _, name := range parts {
		e = e.children[name]
		if e == nil {
			return nil
		}
	}
	return e
}

// follow returns the file or folder that a path leads to, and its own name. It returns nil
// if there is none, or if a link on the way leaves the archive or goes round in a circle.
func (t *tree) follow(name string) (*entry, string) {
	var here []string
	ahead := strings.Split(name, "/")
	for hops := 0; len(ahead) > 0; {
		part := ahead[0]
		ahead = ahead[1:]
		switch {
		case part == "" || part == ".":
			continue
		case part == ".." && len(here) == 0 && !t.wholeSystem:
			return nil, ""
		case part == "..":
			here = here[:max(0, len(here)-1)]
			continue
		}
		e := t.at(here).children[part]
		if e == nil {
			return nil, ""
		}
		if e.target == "" {
			here = append(here, part)
			continue
		}
		hops++
		if hops > maxHops || path.IsAbs(e.target) && !t.wholeSystem {
			return nil, ""
		}
		if path.IsAbs(e.target) {
			here = nil
		}
		ahead = append(strings.Split(e.target, "/"), ahead...)
	}
	return t.at(here), strings.Join(here, "/")
}

// placed is a file or a folder, and its path in the cache.
type placed struct {
	*entry
	path string
}

// selection is what will be unpacked of a tree, each folder before what it holds.
type selection struct {
	tree  *tree
	files []placed
	bytes int64
}

// add selects what a name leads to, to be written at another path. A link that leads nowhere
// is left out, and so is one to a folder that it lies in: above lists those.
func (s *selection) add(name, to string, above ...*entry) error {
	e, ownName := s.tree.follow(name)
	if e == nil || slices.Contains(above, e) {
		return nil
	}
	s.files = append(s.files, placed{e, to})
	s.bytes += e.size
	if len(s.files) > s.tree.limits.files {
		return tooMany(sourceCRs, s.tree.limits.files)
	}
	if s.bytes > s.tree.limits.bytes {
		return tooLarge(sourceCRs, s.tree.limits.bytes)
	}
	for _, child := range e.names() {
		if err := s.add(path.Join(ownName, child), path.Join(to, child), append(above, e)...); err != nil {
			return err
		}
	}
	return nil
}

// unloaded returns the selected files whose content is yet to be read, each once.
func (s *selection) unloaded() (files []*entry) {
	seen := map[*entry]bool{}
	for _, f := range s.files {
		if f.size > 0 && f.content == nil && !seen[f.entry] {
			seen[f.entry] = true
			files = append(files, f.entry)
		}
	}
	return files
}
