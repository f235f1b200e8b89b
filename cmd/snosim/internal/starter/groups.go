package starter

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// The sizes of a group that stands for a role.
const (
	soleCount = 20
	oneOfMany = 5
)

// group is an entry of the fleet.
type group struct {
	name  string
	count int
	// names are the clusters of a role that has its own, or the SNOs of sites.
	names   []string
	labels  labels.Set
	version string
	// sites is a path, and except those of its clusters that are left out.
	sites  string
	except []string
	isHub  bool
}

// addSites makes a group of each folder or file of sites.
func (d *draft) addSites() {
	d.sites = map[string]yamlfile.Position{}
	for _, u := range d.units {
		byPath := map[string]*group{}
		for _, m := range u.objects {
			if !isSite(m) {
				continue
			}
			path := u.paths[0]
			if len(u.paths) > 1 {
				path = m.At.File
			}
			byPath[path] = cmp.Or(byPath[path], &group{sites: path})
			d.addSite(byPath[path], m)
		}
		for _, path := range kube.Keys(byPath) {
			if g := byPath[path]; g.names != nil {
				g.name = d.freeName(strings.TrimSuffix(filepath.Base(manifest.Absolute(path)), ".yaml"))
				d.groups = append(d.groups, g)
			}
		}
	}
}

func (d *draft) addSite(g *group, m manifest.Manifest) {
	name := kube.Text(m.Spec.Tree(), "clusterName")
	nodes := len(kube.List(kube.At(m.Spec.Tree(), "nodes")))
	first, repeated := d.sites[name]
	repeated = repeated && !slices.Contains(g.names, name) // within one folder, that is a fault for the run to find
	switch {
	case repeated && first != m.At:
		d.unmet = append(d.unmet, fmt.Sprintf("the site %s at %s, whose name the one at %s has", name, m.At, first))
	case repeated: // two folders list it
	case nodes > 1:
		own := kube.As[labels.Set](kube.OfTree(kube.At(m.Spec.Tree(), "extraLabels", api.ManagedCluster.Name)))
		d.larger = append(d.larger, identity{labels: *own, name: name}.seen())
		d.unmet = append(d.unmet, fmt.Sprintf("the site %s, which has %d nodes", name, nodes))
	default:
		d.sites[name] = m.At
		g.names = append(g.names, name)
		return
	}
	g.except = append(g.except, name)
}

func (d *draft) addRole(r *role, sole bool) {
	g := &group{count: oneOfMany, labels: r.labels, version: r.version}
	values := d.keyedValues(r)
	for _, label := range kube.Keys(values) {
		if label != nameLabel && g.labels[label] == "" && len(values[label]) > 0 {
			g.labels[label] = values[label][0]
		}
	}
	switch free := slices.DeleteFunc(values[nameLabel], d.isTaken); {
	case r.name != "" && !d.isTaken(r.name):
		g.names = []string{r.name}
	case len(free) > 0:
		g.names = free[:min(len(free), oneOfMany)]
	case r.demands[0].reach == ofSite:
		g.count = 1
	case sole:
		g.count = soleCount
	}
	g.name = "sno"
	if !sole {
		g.name = d.freeName(r.demands[0].title())
	}
	d.groups = append(d.groups, g)
}

// title returns the label that says most about a demand.
func (d *demand) title() string {
	for _, key := range kube.Keys(d.labels) {
		value := d.labels[key]
		switch {
		case grade.MatchString(key) || everyCluster.MatchString(key):
		case oneSite.MatchString(key):
			return value
		case value == "" || value == "true":
			return filepath.Base(key)
		default:
			return filepath.Base(key) + "-" + value
		}
	}
	return d.name
}

func (d *draft) isTaken(cluster string) bool {
	return slices.ContainsFunc(d.groups, func(g *group) bool { return slices.Contains(g.names, cluster) })
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// freeName returns a name for a group that is near the wish, and that no other group has.
func (d *draft) freeName(wish string) string {
	const longest = 40
	wish = notInName.ReplaceAllString(strings.ToLower(wish), "-")
	wish = cmp.Or(strings.Trim(wish[:min(len(wish), longest)], "-"), "sno")
	name := wish
	for n := 2; name == api.LocalCluster || slices.ContainsFunc(d.groups, func(g *group) bool { return g.name == name }); n++ {
		name = fmt.Sprintf("%s-%d", wish, n)
	}
	return name
}
