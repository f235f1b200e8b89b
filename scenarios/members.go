package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// writtenSite is a site as it was written, and what its own files hold for it. The copies of a pattern share one.
type writtenSite struct {
	manifest.Manifest
	own []manifest.Manifest
}

// membersOf returns a group's clusters.
func (l *loader) membersOf(g *plan.Group) (members []plan.Member) {
	if !hasOwnSites(g) && len(g.Only)+len(g.Except) > 0 {
		l.problems.Add(g.At, "only and except choose among sites, so they need sites or pattern", "")
		return nil
	}
	if g.Sites.Text != "" {
		sites, beside := l.sitesOf(g, g.Sites)
		for _, site := range sites {
			m := l.member(g, clusterOf(site), site.Object)
			l.siteOf[m.Name] = &writtenSite{site, beside.needsOf(site)}
			members = append(members, m)
		}
		return members
	}
	var pattern *kube.Object
	var written *writtenSite
	if install := cmp.Or(string(g.Install), history.Assisted); g.Pattern.Text != "" || install == history.Assisted || install == history.ImageBased {
		written = l.patternOf(g, cmp.Or(g.Pattern, plan.Path{Text: manifest.BuiltinFolder + "/sites/" + install + ".yaml"}))
		if written == nil {
			return nil
		}
		pattern = written.Object
	}
	for _, name := range clusterNames(g) {
		l.siteOf[name] = written
		members = append(members, l.member(g, name, renamed(pattern, name)))
	}
	return members
}

func clusterNames(g *plan.Group) []string {
	if g.Names != nil {
		return g.Names
	}
	names := make([]string, g.Count)
	for i := range names {
		names[i] = fmt.Sprintf("%s%05d", g.Name, i+1)
	}
	return names
}

func (l *loader) member(g *plan.Group, name string, instance *kube.Object) plan.Member {
	m := plan.Member{Name: name, Group: g, Install: string(g.Install), Labels: map[string]string{}}
	if instance != nil {
		for key, value := range l.labelsOf(instance) {
			m.Labels[key] = fmt.Sprint(value)
		}
	}
	for key, value := range g.Labels {
		m.Labels[key] = strings.ReplaceAll(value, "${cluster}", name)
	}
	if instance == nil {
		return m
	}
	spec := kube.Map(kube.MergePatch(instance.Spec.Tree(), map[string]any{"clusterLabels": nil, "extraLabels": map[string]any{"ManagedCluster": kube.Of(m.Labels).Tree()}}))
	if g.Inspection != nil {
		inspect := "disabled"
		if *g.Inspection {
			inspect = ""
		}
		nodes := slices.Clone(kube.List(spec["nodes"]))
		for i := range nodes {
			nodes[i] = kube.With[any](kube.Map(nodes[i]), "ironicInspect", inspect)
		}
		spec["nodes"] = nodes
	}
	m.Instance = manifest.Fresh(instance.WithSpec(kube.OfText(kube.OfTree(spec).JSON())))
	m.Instance.Namespace = cmp.Or(m.Instance.Namespace, name)
	if m.Install == "" {
		m.Install = history.Assisted
		if isImageBased(spec) {
			m.Install = history.ImageBased
		}
	}
	return m
}

// labelsOf returns the labels that a site gives its ManagedCluster. The SiteConfig operator's API has no clusterLabels.
func (l *loader) labelsOf(instance *kube.Object) map[string]any {
	spec := instance.Spec.Tree()
	labels := kube.Map(kube.At(spec, "extraLabels", api.ManagedCluster.Name))
	if l.Behaviour.ClusterInstances {
		return labels
	}
	return kube.Union(kube.Map(kube.At(spec, "clusterLabels")), labels)
}

func isImageBased(spec any) bool {
	return slices.ContainsFunc(kube.List(kube.At(spec, "templateRefs")), func(ref any) bool { return strings.HasPrefix(kube.Text(ref, "name"), "ibi-") })
}
