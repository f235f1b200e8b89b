package stock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/kube"
)

// The installer's networks, for a cluster that names none.
var (
	PodsIPv4 = PodNetwork{"10.128.0.0/14", 23}
	PodsIPv6 = PodNetwork{"fd01::/48", 64}
)

// The like for Services.
const (
	ServicesIPv4 = "172.30.0.0/16"
	ServicesIPv6 = "fd02::/112"
)

// platformClaims holds the claim for each platform that is not claimed under its own name.
var platformClaims = map[string]string{"None": "BareMetal", "External": "Other"}

func (s *Settings) version() string { return cmp.Or(s.Version, Version) }

// stockObjects returns the stock objects that these settings leave, with only each SNO's own placeholders in them.
func (s *Settings) stockObjects() (objects []*kube.Object) {
	all := slices.Concat(templates(), s.clusterOperators(), s.catalogs())
	if s.PartitionsCPUs {
		for _, tree := range load().Partitioning {
			all = append(all, fromTree(tree))
		}
	}
	values := s.values()
	for _, o := range all {
		if s.Off.OfObject(o.APIVersion, o.Kind, o.Key()) == "" {
			objects = append(objects, s.adjusted(filled(o, values)))
		}
	}
	return objects
}

func (s *Settings) catalogs() (objects []*kube.Object) {
	var ready api.CatalogStatus
	ready.ConnectionState.LastObservedState = api.CatalogReady
	for _, source := range operators.DefaultCatalogs(api.MinorOf(s.version())) {
		objects = append(objects, stored(source.WithStatus(kube.Of(ready))))
	}
	return objects
}

func (s *Settings) clusterOperators() (objects []*kube.Object) {
	names := slices.Clone(load().Operators)
	for _, c := range load().Capabilities {
		if !c.New || c.optionalIn(s.version()) {
			names = append(names, c.Operators...)
		}
	}
	blank := filled(fromTree(load().Operator), s.values())
	for _, name := range names {
		o := blank.Copy()
		o.Name = name
		objects = append(objects, stored(o))
	}
	return objects
}

// values fills the placeholders that follow from the settings. One in quotes stands for a whole map or list.
func (s *Settings) values() *strings.Replacer {
	version, platform := s.version(), cmp.Or(s.Platform, "None")
	partitioning := "None"
	if s.PartitionsCPUs {
		partitioning = "AllNodes"
	}
	pods, services := s.Network.Pods, s.Network.Services
	if pods == nil {
		pods = []PodNetwork{PodsIPv4}
	}
	if services == nil {
		services = []string{ServicesIPv4}
	}
	known := KnownCapabilities(version)
	enabled := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return slices.Contains(s.Off, name) })
	type capabilities struct {
		Enabled []string `json:"enabledCapabilities,omitempty"`
		Known   []string `json:"knownCapabilities,omitempty"`
	}
	proxy := kube.With[any](kube.Of(s.Network.Proxy).Map(), "trustedCA", map[string]any{"name": ""})
	return strings.NewReplacer(
		"${version}", version, "${minor}", api.MinorOf(version), "${kubernetes}", kubernetesOf(version),
		"${image}", escaped(cmp.Or(s.Image, ReleaseImage(version))),
		"${platform}", escaped(platform), "${platformClaim}", escaped(cmp.Or(platformClaims[platform], platform)),
		"${topology}", cmp.Or(s.Topology, "SingleReplica"), "${architecture}", cmp.Or(s.Architecture, "amd64"),
		"${cpuPartitioning}", partitioning, "${networkType}", escaped(cmp.Or(s.Network.Type, "OVNKubernetes")),
		`"${clusterNetwork}"`, asJSON(pods), `"${serviceNetwork}"`, asJSON(services),
		`"${proxySpec}"`, asJSON(proxy), `"${proxyStatus}"`, asJSON(s.Network.Proxy),
		`"${askedCapabilities}"`, asJSON(s.Asked), `"${capabilities}"`, asJSON(capabilities{enabled, known}),
	)
}

// adjusted makes the changes that no placeholder can.
func (s *Settings) adjusted(o *kube.Object) *kube.Object {
	if kube.GroupOf(o.APIVersion) != "config.openshift.io" {
		return o
	}
	switch {
	case o.Kind == "ClusterVersion" && s.Asked.Baseline == "" && s.Asked.Additional == nil:
		return o.WithSpec(kube.OfTree(kube.Without(o.Spec.Map(), "capabilities")))
	case o.Kind == "Console" && slices.Contains(s.Off, "Console"):
		return o.WithStatus(nil)
	case o.Kind == "Network" && s.Network.Services == nil:
		return o.WithAnnotations(map[string]string{api.AssumedServiceNetwork: ServicesIPv4})
	}
	return o
}

func asJSON[T any](value T) string { return string(kube.Of(value).JSON()) }

// escaped returns a text as it stands within a JSON string.
func escaped(text string) string {
	quoted := asJSON(text)
	return quoted[1 : len(quoted)-1]
}
