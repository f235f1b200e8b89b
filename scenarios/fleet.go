package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/agent/draw"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// scale shares a fleet size out among the counted groups, in their proportions.
func (l *loader) scale(clusters int) {
	total := 0
	for _, g := range l.Fleet {
		total += max(0, g.Count)
	}
	if clusters < 0 || clusters > 0 && total == 0 && l.problems == nil {
		l.problems.Add(commandLine, "--clusters needs a positive number, and a fleet with a count", "")
	}
	if clusters <= 0 || total == 0 {
		return
	}
	counted, given := 0, 0
	for i := range l.Fleet {
		if g := &l.Fleet[i]; g.Count > 0 {
			counted += g.Count
			g.Count = (min(clusters, plan.MaxClusters+1)*counted+total-1)/total - given
			given += g.Count
			count, _ := yamlfile.Parse(commandLine.File, []byte(strconv.Itoa(g.Count))) // a number parses
			l.document.List("fleet")[i].Set("count", count[0])
		}
	}
}

// muster names every cluster, and sets when it arrives.
func (l *loader) muster() {
	names := map[string]bool{}
	for i := range l.Fleet {
		g := &l.Fleet[i]
		if len(l.Members)+g.Count > plan.MaxClusters {
			l.problems.Add(g.At, fmt.Sprintf("the fleet is over the limit of %d clusters", plan.MaxClusters), "run a smaller fleet with several seeds")
			return
		}
		if !l.checkGroup(g, l.document.List("fleet")[i]) {
			continue
		}
		for _, m := range l.membersOf(g) {
			if names[m.Name] {
				l.problems.Add(g.At, "there is already a cluster named "+m.Name, "give each group its own name")
				break
			}
			if l.Arrival.Batch > 0 {
				m.Arrives = min(time.Duration(len(l.Members)/l.Arrival.Batch), yamlfile.MaxDuration/max(1, l.Arrival.Every.D())) * l.Arrival.Every.D()
			}
			m.NodeImages = g.NodeImages.Min + int(draw.Stream(*l.Seed).For(m.Name, "images").Float()*float64(g.NodeImages.Max-g.NodeImages.Min+1))
			names[m.Name], l.Members = true, append(l.Members, m)
		}
	}
	if l.Members == nil && l.problems == nil {
		l.problems.Add(l.at("fleet"), "the fleet has no cluster", "give a group a count")
	}
}

func (l *loader) checkGroup(g *plan.Group, written *yamlfile.Node) bool {
	before := len(l.problems)
	bad := func(field, cause, hint string) {
		l.problems.Add(cmp.Or(written.Get(field), written).Position, cause, hint)
	}
	if !written.IsMap() {
		return false
	}
	if problems := validation.IsDNS1123Label(g.Name + "00001"); g.Name == "" || problems != nil {
		bad("name", fmt.Sprintf("a group's name %q cannot begin a cluster's name", g.Name), "use at most 58 lower-case letters, digits and hyphens")
	}
	if (written.Get("count") == nil) == (g.Sites.Text == "") || g.Count < 0 {
		bad("count", "a group needs a positive count, or sites", "")
	}
	for _, key := range kube.Keys(g.Labels) {
		value := strings.ReplaceAll(g.Labels[key], "${cluster}", g.Name+"00001")
		if problems := append(validation.IsQualifiedName(key), validation.IsValidLabelValue(value)...); problems != nil {
			l.problems.Add(written.Get("labels", key).Position, fmt.Sprintf("label %s=%s: %.130s", key, value, problems[0]), "")
		}
	}
	onMetal := g.Install != history.Pool && g.Install != history.Preinstalled
	if !onMetal && (g.Pattern.Text+g.Sites.Text != "" || g.Inspection != nil) || g.Pattern.Text != "" && g.Sites.Text != "" {
		bad("install", "pattern, sites and inspection are for assisted and image-based installs, and pattern and sites exclude each other", "")
	}
	if g.Pool != (plan.Pool{}) && g.Install != history.Pool || min(g.Pool.Size, g.Pool.Running) < 0 || g.Pool.Size > plan.MaxClusters {
		bad("pool", fmt.Sprintf("pool needs install: pool, and a size from 1 to %d", plan.MaxClusters), "")
	}
	if r := g.NodeImages; r.Min < 0 || r.Max < r.Min || r.Max > 1000 {
		bad("nodeImages", "nodeImages needs 0 <= min <= max <= 1000", "")
	}
	return len(l.problems) == before
}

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
	found, err := files.Read(path.Beside())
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

// renamed returns the pattern, which may be nil, as another cluster.
func renamed(pattern *kube.Object, name string) *kube.Object {
	if pattern == nil {
		return nil
	}
	old := kube.Text(pattern.Spec.Tree(), "clusterName")
	spec := kube.MapText(pattern.Spec.Tree(), func(text string) string {
		if rest, found := strings.CutPrefix(text, old); found && (rest == "" || rest[0] == '.' || rest[0] == '-') {
			return name + rest
		}
		return text
	})
	instance := pattern.WithSpec(kube.OfTree(spec))
	instance.Namespace, instance.Name = name, name
	return instance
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
