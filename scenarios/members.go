package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

func (l *loader) membersOf(g *plan.Group) (members []plan.Member) {
	if g.Sites.Text != "" {
		for _, site := range l.instances(g.Sites) {
			members = append(members, member(g, kube.Text(site.Spec.Tree(), "clusterName"), site.Object))
		}
		return members
	}
	var pattern *kube.Object
	if install := cmp.Or(string(g.Install), history.Assisted); g.Pattern.Text != "" || install == history.Assisted || install == history.ImageBased {
		found := l.instances(cmp.Or(g.Pattern, plan.Path{Text: manifest.BuiltinFolder + "/sites/" + install + ".yaml"}))
		if len(found) != 1 {
			if len(found) > 1 {
				l.problems.Add(g.Pattern.At, "a pattern holds one ClusterInstance", "for several, use sites")
			}
			return nil
		}
		pattern = found[0].Object
	}
	for i := range g.Count {
		name := fmt.Sprintf("%s%05d", g.Name, i+1)
		members = append(members, member(g, name, renamed(pattern, name)))
	}
	return members
}

func (l *loader) instances(path plan.Path) []manifest.Manifest {
	found, err := l.renderer().Render(path.Beside())
	l.problems.Take(path.At, err)
	l.sites = append(l.sites, found...)
	found = slices.DeleteFunc(found, func(m manifest.Manifest) bool {
		name := kube.Text(m.Spec.Tree(), "clusterName")
		usable := validation.IsDNS1123Label(name) == nil && kube.List(kube.At(m.Spec.Tree(), "nodes")) != nil
		if m.Kind == api.ClusterInstance.Name && !usable {
			l.problems.Add(m.At, "a ClusterInstance needs a valid spec.clusterName and spec.nodes", "")
		}
		return m.Kind != api.ClusterInstance.Name || !usable
	})
	if err == nil && len(found) == 0 {
		l.problems.Add(path.At, path.Text+" holds no ClusterInstance", "the older SiteConfig kind has to be converted first")
	}
	return found
}

func member(g *plan.Group, name string, instance *kube.Object) plan.Member {
	m := plan.Member{Name: name, Group: g, Install: string(g.Install), Labels: map[string]string{}}
	if instance != nil {
		spec := instance.Spec.Tree()
		// Older ClusterInstances have their labels in clusterLabels.
		for key, value := range kube.Union(kube.Map(kube.At(spec, "clusterLabels")), kube.Map(kube.At(spec, "extraLabels", "ManagedCluster"))) {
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
		nodes := slices.Clone(kube.List(spec["nodes"]))
		for i := range nodes {
			nodes[i] = kube.With[any](kube.Map(nodes[i]), "ironicInspect", map[bool]string{false: "disabled"}[*g.Inspection])
		}
		spec["nodes"] = nodes
	}
	m.Instance = manifest.Fresh(instance.WithSpec(kube.OfText(kube.OfTree(spec).JSON())))
	m.Instance.Namespace = cmp.Or(m.Instance.Namespace, name)
	if m.Install == "" {
		m.Install = history.Assisted
		if slices.ContainsFunc(kube.List(spec["templateRefs"]), func(ref any) bool { return strings.HasPrefix(kube.Text(ref, "name"), "ibi-") }) {
			m.Install = history.ImageBased
		}
	}
	return m
}
