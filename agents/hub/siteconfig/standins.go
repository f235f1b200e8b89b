package siteconfig

import (
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// StandIns returns empty stand-ins for the ClusterImageSet, Secrets and manifest ConfigMaps that
// a ClusterInstance names. The image set's release has the version, if one is given.
func StandIns(instance *kube.Object, version string) (objects []*kube.Object) {
	for _, n := range needsOf(instance) {
		switch {
		case n.key.Name == "": // validation tells of it
		case n.kind.Is(api.ClusterImageSet) && version != "":
			objects = append(objects, imageSetOf(n.key.Name, version+"-x86_64"))
		case n.kind.Is(api.ClusterImageSet):
			objects = append(objects, ImageSet(n.key.Name))
		default:
			objects = append(objects, n.kind.New(n.key.Namespace, n.key.Name))
		}
	}
	return objects
}

// ImageSet returns a ClusterImageSet of no particular version.
func ImageSet(name string) *kube.Object { return imageSetOf(name, "latest") }

func imageSetOf(name, tag string) *kube.Object {
	return api.ClusterImageSet.New("", name).WithSpec(kube.OfTree(map[string]any{"releaseImage": "registry.example.com/release:" + tag}))
}
