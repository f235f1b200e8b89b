package starter

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/snosim/snosim/internal/input/fetch"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/kube"
)

//go:embed scenario.tmpl
var scenarioText string

var scenarioTemplate = template.Must(template.New("").Funcs(template.FuncMap{"quote": strconv.Quote, "list": list, "line": oneLine}).Parse(scenarioText))

// page is what the template shows.
type page struct {
	Name, Release, WhyRelease, Namespace string
	Groups                               []string
	Policies, SourceCRs                  []string
	Supplied, Assumptions, Unmet         []string
	// Scaled is a group of 270 copies of a site. FromPlacements: the groups were made up.
	Scaled         string
	FromPlacements bool
	// NeedsPolicies: a build that gives no policy must not pass.
	NeedsPolicies bool
}

func (d *draft) text() string {
	p := page{Name: d.Name, Namespace: d.namespace, Policies: d.relative(d.policyPaths), SourceCRs: d.relative(d.SourceCRs), Assumptions: d.assumptions(), Unmet: d.unmet}
	p.NeedsPolicies = slices.ContainsFunc(d.policies, isPolicy) || slices.ContainsFunc(d.policyPaths, mentionsRollout)
	p.Release, p.WhyRelease = d.release()
	for _, g := range d.groups {
		p.Groups = append(p.Groups, d.entry(g))
	}
	first := d.groups[0]
	p.FromPlacements = d.fromPlacements()
	if first.sites != "" {
		p.Scaled = fmt.Sprintf("{name: sno, count: 270, pattern: %q, only: %s}", d.fromScenario(first.sites), list(first.names[:1]))
	}
	for _, o := range d.supplied {
		p.Supplied = append(p.Supplied, string(kube.OfTree(o.Tree()).JSON()))
	}
	var text strings.Builder
	_ = scenarioTemplate.Execute(&text, p) // it reads only fields of page
	return text.String()
}

func (d *draft) fromPlacements() bool { return d.groups[0].sites == "" && !d.groups[0].isHub }

func (d *draft) entry(g *group) string {
	lines := []string{"name: " + strconv.Quote(g.name)}
	switch {
	case g.isHub:
		lines = append(lines, "install: hub             # the hub manages itself, and some policies select it")
	case g.sites != "":
		lines = append(lines, fmt.Sprintf("sites: %q  # %s", d.fromScenario(g.sites), oneLine(some(g.names))))
	case g.names != nil:
		lines = append(lines, "names: "+list(g.names)+"  # the policies know these clusters by name")
	default:
		lines = append(lines, "count: "+strconv.Itoa(g.count))
	}
	if g.except != nil {
		lines = append(lines, "except: "+list(g.except))
	}
	if g.version != "" {
		lines = append(lines, "version: "+strconv.Quote(g.version))
	}
	isRole := g.sites == "" && !g.isHub
	if isRole {
		lines = append(lines, "install: assisted        # or image-based, preinstalled, pool")
	}
	if isRole || len(g.labels) > 0 {
		var pairs []string
		for _, key := range kube.Keys(g.labels) {
			pairs = append(pairs, key+": "+strconv.Quote(g.labels[key]))
		}
		lines = append(lines, "labels: {"+strings.Join(pairs, ", ")+"}")
	}
	return strings.Join(lines, "\n    ")
}

func list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// oneLine keeps a user's text inside a comment.
func oneLine(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

func (d *draft) relative(paths []string) (seen []string) {
	for _, path := range paths {
		seen = append(seen, d.fromScenario(path))
	}
	return seen
}

// fromScenario returns a path as the scenario's file sees it.
func (d *draft) fromScenario(path string) string {
	if fetch.IsAddress(path) {
		return fetch.Shown(path)
	}
	relative, err := filepath.Rel(manifest.Absolute(d.Dir), manifest.Absolute(path))
	if err != nil || filepath.IsAbs(path) || files.Stat(path) == nil {
		return path
	}
	return relative
}
