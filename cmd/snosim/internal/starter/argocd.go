package starter

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

// application is the spec of an Argo CD Application.
type application struct {
	Source      source   `json:"source"`
	Sources     []source `json:"sources"`
	Destination struct {
		Server    string `json:"server"`
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"destination"`
}

type source struct {
	RepoURL   string `json:"repoURL"`
	Path      string `json:"path"`
	Directory *struct {
		Recurse bool   `json:"recurse"`
		Include string `json:"include"`
		Exclude string `json:"exclude"`
	} `json:"directory"`
	Kustomize *kube.Part `json:"kustomize"`
	Plugin    *kube.Part `json:"plugin"`
}

// toHub reports whether the destination is surely the hub. Another URL may be its own too.
func (a *application) toHub() bool {
	to := a.Destination
	return strings.Contains(to.Server, "kubernetes.default") || to.Name == "in-cluster" || to.Name == "local-cluster" || to.Server+to.Name == ""
}

// follow adds the folders of this repository that Applications apply.
func (d *draft) follow(root string, applications []manifest.Manifest) {
	var elsewhere []string
	for _, m := range applications {
		specs, understood := specsOf(root, m)
		if !understood {
			d.leaveOut("the ApplicationSet %s at %s has generators other than git directories and lists: name its folders", m.Name, m.At)
		}
		for _, a := range specs {
			if !d.followSources(root, m, a) {
				elsewhere = append(elsewhere, fmt.Sprintf("%s (%s)", m.Name, m.At))
			}
		}
	}
	if elsewhere != nil {
		d.leaveOut("this repository lacks the path of the Applications %s", some(slices.Compact(elsewhere)))
	}
}

// followSources reports whether any of an Application's sources is here.
func (d *draft) followSources(root string, m manifest.Manifest, a *application) (isHere bool) {
	for _, s := range append([]source{a.Source}, a.Sources...) {
		dir := locate(root, s)
		if dir == "" {
			d.checkForSlip(root, m, s)
			continue
		}
		isHere = true
		u := &unit{paths: s.read(dir), namespace: a.Destination.Namespace, elsewhere: !a.toHub()}
		d.checkPlain(m, s, dir, u.paths)
		if len(u.paths) > 0 {
			d.add(root, u)
		}
		if u.matters() && len(s.Kustomize.Map())+len(s.Plugin.Map()) > 0 {
			d.leaveOut("the kustomize or plugin settings of the Application %s at %s are not applied", m.Name, m.At)
		}
	}
	return isHere
}

// roots returns the folders from which an Application's path may count: the one that was given, and those above it in its repository.
func roots(root string) []string {
	if !files.IsDir(root) {
		root = filepath.Dir(root)
	}
	above, inRepository := files.Above(root)
	if !inRepository {
		return above[:min(len(above), 3)]
	}
	return above
}

// locate returns the folder of a source, or "". A fork or a mirror has another URL, so the path decides, unless any repository has that.
func locate(root string, s source) string {
	if !filepath.IsLocal(s.Path) {
		return ""
	}
	repository := strings.TrimSuffix(filepath.Base(s.RepoURL), ".git")
	for _, from := range roots(root) {
		isOwnRoot := strings.HasPrefix(filepath.Base(manifest.Absolute(from)), repository)
		if dir := filepath.Join(from, s.Path); files.IsDir(dir) && (filepath.Clean(s.Path) != "." || isOwnRoot) {
			return dir
		}
	}
	return ""
}

func (s source) isBuilt(dir string) bool {
	return s.Directory == nil && (files.Kustomization(dir) != "" || files.IsChart(dir))
}

// read returns the paths that give what Argo CD reads in a source's folder.
func (s source) read(dir string) []string {
	if s.isBuilt(dir) {
		return []string{dir}
	}
	all, _ := files.Walk(dir, nil) // the build tells what is wrong with it
	taken := slices.DeleteFunc(slices.Clone(all), func(path string) bool {
		name, _ := filepath.Rel(dir, path) // it was walked from there
		return !s.takes(name) || files.Kustomization(filepath.Dir(path)) == path || bytes.Contains(textOf(path), []byte("+argocd:skip-file-rendering"))
	})
	if len(taken) == len(all) && len(all) > 0 {
		return []string{dir}
	}
	return taken
}

func (s source) takes(name string) bool {
	onTop := filepath.Dir(name) == "."
	if s.Directory == nil {
		return onTop
	}
	included := s.Directory.Include == "" || matchesGlob(s.Directory.Include, name)
	return (onTop || s.Directory.Recurse) && included && !matchesGlob(s.Directory.Exclude, name)
}

var globSyntax = strings.NewReplacer(`\*`, `.*`, `\?`, `.`, `\{`, `(`, `\}`, `)`, `,`, `|`)

// matchesGlob takes Argo CD's patterns, in which * crosses folders and braces hold alternatives.
func matchesGlob(glob, name string) bool {
	matched, _ := regexp.MatchString("^"+globSyntax.Replace(regexp.QuoteMeta(glob))+"$", name) // a bad pattern matches nothing
	return matched
}
