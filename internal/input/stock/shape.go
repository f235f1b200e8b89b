package stock

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/admission"
	"github.com/snosim/snosim/internal/kube"
)

// Shape is how one SNO differs from the stock one when it has been installed. Nil is the stock one.
// It never changes, and its methods may run concurrently.
type Shape struct {
	*Install
	Site Site
}

// Install is what many SNOs have in common. Give them the same one, and they share its objects.
type Install struct {
	Settings
	// Manifests are the extra manifests, which are merged into stock objects of the same name. Given are the user's
	// other objects, which replace those, and in which ${cluster} stands for the name. The SNO must serve their kinds,
	// or get their CRDs here.
	Manifests, Given []*kube.Object
	// Admission tells which of them the machine-config controller refuses. Nil means the shipped rules.
	Admission *admission.Set

	building sync.Once
	built    contents
	limiting sync.Once
	kinds    kube.Kinds
}

// Settings are the choices of an install. The zero value of each is the stock SNO's.
type Settings struct {
	// Version is OpenShift's, with three numbers, and Image its release image.
	Version, Image string
	// Asked is what the install-config says, and Off what comes of it.
	Asked Capabilities
	Off   Off
	// Platform and Topology are as Infrastructure spells them, and Architecture as a Node does.
	Platform, Topology, Architecture string
	PartitionsCPUs                   bool
	Network                          Network
}

// Network is a cluster's own networks.
type Network struct {
	Type     string
	Pods     []PodNetwork
	Services []string
	Proxy    Proxy
}

// PodNetwork is an entry of clusterNetwork.
type PodNetwork struct {
	CIDR       string `json:"cidr"`
	HostPrefix int    `json:"hostPrefix,omitempty"`
}

// Proxy is the way out of a site.
type Proxy struct {
	HTTP    string `json:"httpProxy,omitempty"`
	HTTPS   string `json:"httpsProxy,omitempty"`
	NoProxy string `json:"noProxy,omitempty"`
}

// Site is what differs from one SNO to the next. The zero value of each field is the stock SNO's.
type Site struct {
	BaseDomain, HostName string
	Addresses            []string
	NodeLabels           map[string]string
}

var plain = &Shape{Install: &Install{}}

func (s *Shape) orPlain() *Shape { return cmp.Or(s, plain) }

// OpenShift returns the version that it is installed with.
func (s *Shape) OpenShift() string { return s.orPlain().version() }

// Lacks returns the capabilities that are off.
func (s *Shape) Lacks() Off { return s.orPlain().Off }

// Common returns the objects that all SNOs of the Install hold, to be read only. What differs by SNO is a placeholder in them.
func (s *Shape) Common() []*kube.Object { return s.orPlain().contents().all }

// Kinds returns those of a stock SNO's kinds that this one serves. Each call must be given the same ones.
func (s *Shape) Kinds(all kube.Kinds) kube.Kinds {
	if len(s.Lacks()) == 0 {
		return all
	}
	s.limiting.Do(func() {
		s.kinds = maps.Clone(all)
		maps.DeleteFunc(s.kinds, func(_ schema.GroupKind, kind *kube.Kind) bool { return s.Off.OfKind(kind.APIVersion, kind.Name) != "" })
	})
	return s.kinds
}

// Allowed returns the CRDs and namespaces that are meant for every SNO, less those that this one's capabilities rule out.
func (s *Shape) Allowed(objects []*kube.Object) []*kube.Object {
	if len(s.Lacks()) == 0 {
		return objects
	}
	return slices.DeleteFunc(slices.Clone(objects), func(o *kube.Object) bool {
		if o.Kind != api.CRD.Name {
			return s.Off.OfNamespace(o.Name) != ""
		}
		kind := api.Defined(o)
		return s.Off.OfKind(kind.APIVersion, kind.Name) != ""
	})
}

// Labels returns those that the hub detects alike for every SNO of the shape.
func (s *Shape) Labels() map[string]string {
	claims := s.orPlain().contents().claims
	labels := map[string]string{"vendor": claims[api.ProductClaim], "cloud": api.CloudOf(claims[api.PlatformClaim])}
	return kube.Union(labels, VersionLabels(claims[api.VersionClaim]))
}

// VersionLabels returns those that the hub derives from a full version, and none for "".
func VersionLabels(version string) map[string]string {
	if version == "" {
		return nil
	}
	major, _, _ := strings.Cut(version, ".")
	return map[string]string{"openshiftVersion": version, "openshiftVersion-major": major, "openshiftVersion-major-minor": api.MinorOf(version)}
}

// Labels returns those of the stock SNO.
func Labels() map[string]string { return plain.Labels() }

// Objects returns those of a stock SNO.
func Objects(cluster string, images int) []*kube.Object { return plain.Objects(cluster, images) }
