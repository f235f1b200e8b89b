package fetch

import (
	"bytes"
	"fmt"
	"path"
	"strconv"
	"strings"
)

// The modes of git's entries that are not files.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// folder returns the files of one folder of a commit, with their contents.
func (g *git) folder(commit, name string) ([]placed, error) {
	t, submodules, err := g.list(commit)
	if err != nil {
		return nil, err
	}
	for _, submodule := range submodules {
		if strings.HasPrefix(name+"/", submodule+"/") {
			return nil, fmt.Errorf("%s is a submodule, which is not fetched: name its own repository", submodule)
		}
	}
	e, _ := t.follow(name)
	if e == nil {
		return nil, fmt.Errorf("commit %.12s has no folder %s%s", commit, name, otherPlaces(t))
	}
	if !e.isFolder() {
		return nil, fmt.Errorf("%s is a file, and not a folder", name)
	}
	chosen := &selection{tree: t}
	if err := chosen.add(name, sourceCRs); err != nil {
		return nil, err
	}
	return chosen.files, g.load(chosen.unloaded())
}

func (g *git) list(commit string) (t *tree, submodules []string, err error) {
	listing, err := g.run(nil, "ls-tree", "-r", "-z", "--long", commit)
	if err != nil {
		return nil, nil, err
	}
	t = &tree{root: newFolder(), limits: g.limits}
	var links []*entry
	for line := range strings.SplitSeq(string(listing), "\x00") {
		heading, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(heading) // mode, type, object, size
		if len(fields) != 4 {
			continue
		}
		if fields[0] == submoduleMode {
			submodules = append(submodules, name)
			continue
		}
		e := &entry{blob: fields[2]}
		e.size, err = strconv.ParseInt(fields[3], 10, 64)
		if err != nil {
			return nil, nil, fmt.Errorf("the server did not send %s", name)
		}
		if fields[0] == linkMode {
			links = append(links, e)
		}
		parts, err := split(name)
		if err == nil {
			err = t.put(parts, e)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	err = g.load(links)
	for _, link := range links {
		link.target = string(link.content)
	}
	return t, submodules, err
}

// load reads the contents of files.
func (g *git) load(files []*entry) error {
	var blobs strings.Builder
	for _, f := range files {
		blobs.WriteString(f.blob + "\n")
	}
	out, err := g.run(strings.NewReader(blobs.String()), "cat-file", "--batch")
	if err != nil {
		return err
	}
	for _, f := range files {
		rest, found := bytes.CutPrefix(out, fmt.Appendf(nil, "%s blob %d\n", f.blob, f.size))
		if !found || int64(len(rest)) <= f.size {
			return fmt.Errorf("git cannot read the object %s", f.blob)
		}
		f.content = rest[:f.size]
		out = rest[f.size+1:]
	}
	return nil
}

// otherPlaces says where a commit does have source-crs, which moved between releases.
func otherPlaces(t *tree) string {
	const mostNamed = 3
	places := foldersNamed(sourceCRs, t.root, "")
	if places == nil {
		return ""
	}
	return "; it has " + strings.Join(places[:min(mostNamed, len(places))], ", ")
}

func foldersNamed(wanted string, folder *entry, folderName string) (found []string) {
	for _, name := range folder.names() {
		child := folder.children[name]
		if name == wanted && child.isFolder() {
			found = append(found, path.Join(folderName, name))
		}
		found = append(found, foldersNamed(wanted, child, path.Join(folderName, name))...)
	}
	return found
}
