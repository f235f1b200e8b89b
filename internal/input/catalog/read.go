package catalog

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	gitignore "github.com/monochromegane/go-gitignore"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// reader gathers the documents of one catalog, which may come in any order.
type reader struct {
	inUse    func(pkg string) bool
	problems yamlfile.Problems
	drafts   map[string]*draft
	index    Index
	// crds holds each CRD once, however many bundles have it, by a hash of its text.
	crds map[[32]byte]*kube.Object
}

// Read reads a file, or a folder less what its .indexignore files list. It holds one document at a
// time, and keeps the bundles only of the packages in use.
func Read(path string, inUse func(pkg string) bool) (*Index, error) {
	paths, err := Files(path)
	if err != nil {
		return nil, err
	}
	r := reader{inUse: inUse, drafts: map[string]*draft{}, index: Index{listed: map[string][]string{}}, crds: map[[32]byte]*kube.Object{}}
	for _, file := range paths {
		r.problems.Take(yamlfile.Position{File: file}, eachDocument(file, r.take))
	}
	if r.problems != nil { // what is missing then follows from those
		return nil, r.problems
	}
	for _, name := range kube.Keys(r.drafts) {
		r.finish(r.drafts[name])
	}
	if r.problems == nil && len(r.index.listed) == 0 {
		return nil, fmt.Errorf("%s holds no package: give the output of opm render, or of oc get packagemanifests -o yaml", path)
	}
	return &r.index, r.problems.Err()
}

// Files returns, in order, the files that Read reads.
func Files(path string) ([]string, error) {
	files := manifest.Files{}
	if info := files.Stat(path); info == nil || !info.IsDir() && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot read %s: there is no such file or folder", path)
	}
	paths, err := files.Walk(path, nil)
	return slices.DeleteFunc(paths, func(file string) bool { return isIgnored(path, file) }), err
}

func isIgnored(root, file string) bool {
	root = filepath.Clean(root)
	var below []string
	for path := file; path != root && path != filepath.Dir(path); path = filepath.Dir(path) {
		below = append(below, path)
		ignore, err := gitignore.NewGitIgnore(filepath.Join(filepath.Dir(path), ".indexignore"))
		if err == nil && slices.ContainsFunc(below, func(p string) bool { return ignore.Match(p, p != file) }) {
			return true
		}
	}
	return false
}

// heading is what tells one document from another.
type heading struct {
	Schema  string `json:"schema"`
	Package string `json:"package"`
	Name    string `json:"name"`
	Kind    string `json:"kind"`
}

func (r *reader) take(at place, document []byte) {
	var h heading
	if document[0] != '{' {
		r.fail(at, "this is not an object", "opm render prints one object after another, with no list around them")
		return
	}
	if err := jsonv2.Unmarshal(document, &h, lenient...); err != nil {
		r.decode(at, document, &h) // for its message
		return
	}
	switch {
	case h.Schema != "":
		r.takeBlob(at, h, document)
	case h.Kind == api.PackageManifest.Name:
		r.takeManifest(at, document)
	case strings.HasSuffix(h.Kind, "List"):
		r.takeList(at, document)
	default:
		r.fail(at, "this object has no schema, and is no PackageManifest", "list other files of a catalog's folder in its .indexignore")
	}
}

func (r *reader) takeList(at place, document []byte) {
	var list struct {
		Items []json.RawMessage `json:"items"`
	}
	if r.decode(at, document, &list) {
		for _, item := range list.Items {
			r.takeManifest(at, item)
		}
	}
}

// decode reports whether the document fits.
func (r *reader) decode(at place, document []byte, into any) bool {
	err := json.Unmarshal(document, into)
	var misfit *json.UnmarshalTypeError
	switch {
	case errors.As(err, &misfit) && misfit.Value == "number":
		r.fail(at, misfit.Field+" is a number", "a name or a version needs quotes")
	case errors.As(err, &misfit):
		r.fail(at, fmt.Sprintf("%s must not be of the type %s", misfit.Field, misfit.Value), "")
	case err != nil:
		r.fail(at, err.Error(), "")
	}
	return err == nil
}

func (r *reader) fail(at place, cause, hint string) {
	const enough = 10 // each may cost a reading of the file
	if len(r.problems) < enough {
		r.problems.Add(at.position(), cause, hint)
	}
}
