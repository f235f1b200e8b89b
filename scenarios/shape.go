package scenarios

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
)

// shaper works out what clusters are when they have been installed. It does once what they have in common.
type shaper struct {
	*loader
	// extras holds the extra manifests that have been read, by their text.
	extras map[string]*extraFile
	// crds are the user's CRDs, once they were needed.
	crds []*kube.Object
	// refused counts the sites that the installer refuses for each cause.
	refused map[string]int
}

// groupShape is what a group says of all its clusters.
type groupShape struct {
	*plan.Group
	version version
	objects []manifest.Manifest
	// off is nil unless a ClusterVersion among the objects lists the capabilities.
	off      stock.Off
	installs map[string]*stock.Install
}

// shapeMembers works out what each cluster is when it has been installed.
func (l *loader) shapeMembers() {
	s := &shaper{loader: l, extras: map[string]*extraFile{}, refused: map[string]int{}}
	groups := map[*plan.Group]*groupShape{}
	for i := range l.Fleet {
		groups[&l.Fleet[i]] = s.readGroup(i)
	}
	for i := range l.Members {
		m := &l.Members[i]
		var sibling *stock.Shape
		if i > 0 && l.Members[i-1].Group == m.Group && m.Group.Sites.Text == "" {
			sibling = l.Members[i-1].Shape
		}
		m.Shape = s.shape(m, groups[m.Group], sibling)
	}
	for i, p := range l.problems {
		if sites := s.refused[p.Cause]; sites > 1 {
			l.problems[i].Cause += fmt.Sprintf(", for this site and %d more", sites-1)
		}
	}
}

func (s *shaper) readGroup(i int) *groupShape {
	g := &groupShape{Group: &s.Fleet[i], installs: map[string]*stock.Install{}}
	written := s.document.List("fleet")[i]
	if g.Install == history.Pool {
		for _, field := range [...]string{"version", "objects"} {
			if n := written.Get(field); !n.IsNull() {
				s.problems.Add(n.Position, field+" means nothing to install: pool, whose clusters are claimed and never run", "leave it out")
			}
		}
		return g
	}
	g.version = s.statedVersion(g.Group, written.Get("version"))
	g.objects = s.readObjects(g.Group)
	s.followClusterVersion(g)
	return g
}

// shape returns nil for a stock SNO. sibling is the shape of an earlier copy of the same pattern, if there is one.
func (s *shaper) shape(m *plan.Member, g *groupShape, sibling *stock.Shape) *stock.Shape {
	if !hasOwnSites(g.Group) || m.Instance == nil {
		if sibling != nil || g.version.number == "" && g.objects == nil {
			return sibling
		}
		return &stock.Shape{Install: s.install(g, stock.Settings{Version: g.version.number, Off: g.off}, nil, false)}
	}
	site := readSite(m)
	if sibling != nil {
		return &stock.Shape{Install: sibling.Install, Site: site.place()}
	}
	site.written = s.siteOf[m.Name].Manifest
	s.checkHostName(site)
	return &stock.Shape{Install: s.install(g, s.settings(g, site), s.extraFiles(site), site.imageBased), Site: site.place()}
}

func hasOwnSites(g *plan.Group) bool { return g.Sites.Text+g.Pattern.Text != "" }

// install returns the same Install to all of a group's clusters that agree in it.
func (s *shaper) install(g *groupShape, settings stock.Settings, files []*extraFile, imageBased bool) *stock.Install {
	key := fmt.Sprint(string(kube.Of(settings).JSON()), imageBased)
	for _, f := range files {
		key += fmt.Sprint(" ", f.number)
	}
	if g.installs[key] == nil {
		var manifests []manifest.Manifest
		for _, f := range files {
			manifests = append(manifests, f.objects...)
		}
		g.installs[key] = s.furnish(settings, manifests, g.objects, imageBased)
	}
	return g.installs[key]
}

// installOf returns nil for a stock SNO.
func installOf(m *plan.Member) *stock.Install {
	if m.Shape == nil {
		return nil
	}
	return m.Shape.Install
}

// shapes returns one cluster for each Install, and one for the stock SNO if the fleet has any.
func (l *loader) shapes() (members []*plan.Member) {
	seen := map[*stock.Install]bool{}
	for i := range l.Members {
		if install := installOf(&l.Members[i]); !seen[install] {
			seen[install] = true
			members = append(members, &l.Members[i])
		}
	}
	return members
}

// installedObjects returns the extra manifests and the groups' objects, once each.
func (l *loader) installedObjects() (objects []*kube.Object) {
	seen := map[*kube.Object]bool{}
	for _, m := range l.shapes() {
		if m.Shape == nil {
			continue
		}
		for _, o := range slices.Concat(m.Shape.Manifests, m.Shape.Given) {
			if !seen[o] {
				seen[o] = true
				objects = append(objects, o)
			}
		}
	}
	return objects
}

// reviewShapes says what the clusters without a site of their own are taken to be. A site is told as it is read.
func (l *loader) reviewShapes() {
	groups := map[string][]*plan.Group{}
	for i := range l.Members {
		m := &l.Members[i]
		if i > 0 && l.Members[i-1].Group == m.Group || m.Install == history.Pool || hasOwnSites(m.Group) {
			continue
		}
		rest := " with every capability, on bare metal with IPv4 only."
		if m.Group.Objects != nil {
			rest = ", with the group's objects in place of its own."
		}
		format := "The clusters of %s start as a stock OpenShift " + m.Shape.Labels()["openshiftVersion"] + rest
		groups[format] = append(groups[format], m.Group)
	}
	for _, format := range kube.Keys(groups) {
		l.assumeOf(groups[format], format)
	}
}
