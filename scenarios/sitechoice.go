package scenarios

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/scenarios/internal/gitops"
)

func isSite(m manifest.Manifest) bool { return m.Kind == api.ClusterInstance.Name }

// clusterOf returns the name by which a site is chosen.
func clusterOf(site manifest.Manifest) string {
	return cmp.Or(kube.Text(site.Spec.Tree(), "clusterName"), site.Name)
}

// sitesOf builds a path, and returns the sites that the group takes, and all the objects beside them.
func (l *loader) sitesOf(g *plan.Group, path plan.Path) (taken []manifest.Manifest, beside shelf) {
	found, err := l.render(gitops.Root{Path: path.Beside(), At: path.At})
	l.problems.Take(path.At, err)
	l.sites = append(l.sites, found...)
	if err != nil {
		return nil, nil
	}
	var names []string
	only, except := sortedNames(g.Only), sortedNames(g.Except)
	for _, m := range found {
		if !isSite(m) {
			continue
		}
		name := clusterOf(m)
		names = append(names, name)
		if (g.Only == nil || only.Has(name)) && !except.Has(name) {
			taken = append(taken, m)
		}
	}
	switch {
	case names == nil:
		l.problems.Add(path.At, path.Text+" holds no ClusterInstance and no SiteConfig", "")
	case !l.checkChoice(g, path, sortedNames(names)):
		return nil, nil
	case taken == nil:
		l.problems.Add(g.At, "only and except leave none of the sites in "+path.Text, "")
	}
	return slices.DeleteFunc(taken, func(site manifest.Manifest) bool { return !l.checkUsable(site) }), shelfOf(found)
}

func sortedNames(names []string) plan.Names { return slices.Sorted(slices.Values(names)) }

// checkChoice reports whether only and except name nothing but sites.
func (l *loader) checkChoice(g *plan.Group, path plan.Path, names plan.Names) bool {
	sound := true
	groups := l.document.List("fleet")
	for field, chosen := range map[string][]string{"only": g.Only, "except": g.Except} {
		for i, name := range chosen {
			if names.Has(name) {
				continue
			}
			at := g.At
			if index := slices.IndexFunc(groups, func(n *yamlfile.Node) bool { return n.Position == g.At }); index >= 0 {
				at = groups[index].Locate(field, i)
			}
			l.problems.Add(at, fmt.Sprintf("%s names %.100q, and %s has no such site", field, name, path.Text), yamlfile.Suggest(name, names))
			sound = false
		}
	}
	return sound
}

func (l *loader) checkUsable(site manifest.Manifest) bool {
	spec := site.Spec.Tree()
	name := kube.Text(spec, "clusterName")
	switch {
	case name == "" || kube.List(kube.At(spec, "nodes")) == nil:
		l.problems.Add(site.At, "a ClusterInstance needs a valid spec.clusterName and spec.nodes", "")
	case validation.IsDNS1123Label(name) != nil:
		l.problems.Add(site.Locate("spec", "clusterName"), fmt.Sprintf("%.100q is not a valid spec.clusterName", name), "use at most 63 lower-case letters, digits and hyphens")
	default:
		return true
	}
	return false
}

// patternOf returns the one site that a group copies, followed by the objects of its files that are copied with it.
func (l *loader) patternOf(g *plan.Group, path plan.Path) *writtenSite {
	sites, beside := l.sitesOf(g, path)
	if len(sites) > 1 {
		var names []string
		for _, site := range sites {
			names = append(names, clusterOf(site))
		}
		l.problems.Add(path.At, "a pattern is one site, and this has "+some(names, 3), fmt.Sprintf("add only: [%s], or use sites", names[0]))
	}
	if len(sites) != 1 {
		return nil
	}
	return &writtenSite{sites[0], slices.Concat(beside.needsOf(sites[0]), beside.dataOf(sites[0]))}
}
