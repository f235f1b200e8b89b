package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
)

// version is a cluster's version of OpenShift.
type version struct {
	// number has three numbers, or is empty where nothing tells. written may have only two.
	number, written string
	// image is the release image, where the input has it.
	image string
}

func (s *shaper) statedVersion(g *plan.Group, written *yamlfile.Node) version {
	if g.Version == "" {
		return version{}
	}
	written.KeepAsTyped() // or the saved scenario would have 4.2 for 4.20
	v := version{number: stock.FullVersion(g.Version), written: strings.TrimPrefix(g.Version, "v")}
	if v.number == "" {
		s.problems.Add(written.Position, fmt.Sprintf("%.60q is not a version of OpenShift", g.Version), "write it as 4.20.8, or 4.20")
	}
	return v
}

// followClusterVersion takes the group's version and capabilities from a ClusterVersion among its objects.
func (s *shaper) followClusterVersion(g *groupShape) {
	for _, m := range g.objects {
		if kube.GroupOf(m.APIVersion) != "config.openshift.io" || m.Kind != "ClusterVersion" || m.Status == nil {
			continue
		}
		shown := cmp.Or(api.CompletedVersion(m.Object), kube.Text(m.Status.Tree(), "desired", "version"))
		switch stated := g.version.written; {
		case shown == "":
		case stock.FullVersion(shown) != shown:
			s.problems.Add(m.Locate("status"), fmt.Sprintf("the ClusterVersion is at %.60q, which is not a version of OpenShift", shown), "write it as 4.20.8")
		case stated != "" && shown != stated && !strings.HasPrefix(shown, stated+"."):
			s.problems.Add(m.Locate("status"), fmt.Sprintf("the ClusterVersion is at %s, and the group %s has the version %s", shown, g.Name, stated),
				"leave out the group's version, or this object")
		default:
			g.version = version{number: shown, written: shown}
		}
		if listed := kube.Map(kube.At(m.Status.Tree(), "capabilities")); len(listed) > 0 {
			g.off = stock.Off{}
			for _, name := range stock.KnownCapabilities(cmp.Or(g.version.number, stock.Version)) {
				if !slices.Contains(kube.List(listed["enabledCapabilities"]), any(name)) {
					g.off = append(g.off, name)
				}
			}
		}
	}
	if g.version.number != "" && g.version.number != g.version.written {
		s.assumeThat(g.At, "The version %s of %s is taken for %s.", g.version.written, g.Name, g.version.number)
	}
	if len(g.off) > 0 {
		s.assumeThat(g.At, "As the ClusterVersion among their objects says, the clusters of %s lack the capabilities %s.", g.Name, some(g.off, len(g.off)))
	}
}

// versionOf returns the group's version, or else that of the site's image set.
func (s *shaper) versionOf(g *groupShape, site *siteSpec) version {
	v, from := imageSetVersion(site)
	switch {
	case g.version.number != "" && v.number != "" && !strings.HasPrefix(g.version.number+".", v.written+"."):
		s.supply(site.written, fmt.Sprintf("The group %s runs OpenShift %s, and not the %s of the image set that is named by ", g.Name, g.version.number, v.written), ".")
		return g.version
	case g.version.number != "":
		return g.version
	case v.number == "":
		s.supply(site.written, "No version shows in the image set of ", ", so OpenShift "+stock.Version+" is assumed. Set the group's version.")
	case v.number != v.written:
		s.supply(site.written, fmt.Sprintf("OpenShift %s is assumed for ", v.number), fmt.Sprintf(", because the image set's %s shows %s.", from, v.written))
	case from == "name":
		s.supply(site.written, fmt.Sprintf("OpenShift %s is assumed for ", v.number), ", because the image set's name shows it.")
	}
	return v
}

// imageSetVersion also returns what showed the version.
func imageSetVersion(site *siteSpec) (v version, from string) {
	if set := site.need(api.ClusterImageSet, site.ImageSet); set != nil {
		v.image = kube.Text(set.Spec.Tree(), "releaseImage")
	}
	v.written, from = stock.VersionIn(v.image), "releaseImage"
	if v.written == "" {
		v.written, from = stock.VersionIn(site.ImageSet), "name"
	}
	v.number = stock.FullVersion(v.written)
	return v, from
}
