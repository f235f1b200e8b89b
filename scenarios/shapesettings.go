package scenarios

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
)

// siteSpec is what a ClusterInstance says of the cluster that it installs.
type siteSpec struct {
	BaseDomain      string             `json:"baseDomain"`
	ImageSet        string             `json:"clusterImageSetNameRef"`
	Overrides       string             `json:"installConfigOverrides"`
	CPUPartitioning string             `json:"cpuPartitioningMode"`
	Platform        string             `json:"platformType"`
	Architecture    string             `json:"cpuArchitecture"`
	NetworkType     string             `json:"networkType"`
	Pods            []stock.PodNetwork `json:"clusterNetwork"`
	Services        []addressRange     `json:"serviceNetwork"`
	Machines        []addressRange     `json:"machineNetwork"`
	Proxy           stock.Proxy        `json:"proxy"`
	Manifests       []struct {
		Name string `json:"name"`
	} `json:"extraManifestsRefs"`
	Nodes []siteNode `json:"nodes"`

	written    manifest.Manifest
	needs      []manifest.Manifest
	imageBased bool
}

type addressRange struct {
	CIDR string `json:"cidr"`
}

type siteNode struct {
	HostName     string            `json:"hostName"`
	Role         string            `json:"role"`
	Architecture string            `json:"cpuArchitecture"`
	Labels       map[string]string `json:"nodeLabels"`
	Network      struct {
		Config struct {
			Interfaces []struct {
				IPv4 staticAddresses `json:"ipv4"`
				IPv6 staticAddresses `json:"ipv6"`
			} `json:"interfaces"`
		} `json:"config"`
	} `json:"nodeNetwork"`
}

type staticAddresses struct {
	Addresses []struct {
		IP string `json:"ip"`
	} `json:"address"`
}

func readSite(m *plan.Member) *siteSpec {
	site := &siteSpec{needs: m.Needs, imageBased: m.Install == history.ImageBased}
	_ = json.Unmarshal(m.Instance.Spec.JSON(), site) // a field of the wrong type is refused with the hub's own checks
	return site
}

// need returns the input's own object of those that the site names, or nil.
func (site *siteSpec) need(kind *kube.Kind, name string) *manifest.Manifest {
	for i, m := range site.needs {
		if m.Kind == kind.Name && m.Name == name {
			return &site.needs[i]
		}
	}
	return nil
}

func (site *siteSpec) masters() []siteNode {
	return slices.DeleteFunc(slices.Clone(site.Nodes), func(n siteNode) bool { return n.Role != "" && n.Role != "master" })
}

// node returns the one that is run.
func (site *siteSpec) node() siteNode { return append(site.masters(), siteNode{})[0] }

func (site *siteSpec) place() stock.Site {
	node := site.node()
	place := stock.Site{BaseDomain: site.BaseDomain, NodeLabels: node.Labels}
	if name := strings.ToLower(node.HostName); validation.IsDNS1123Subdomain(name) == nil {
		place.HostName = name
	}
	for _, network := range site.Machines {
		if prefix, err := netip.ParsePrefix(network.CIDR); err == nil {
			place.Addresses = append(place.Addresses, node.addressIn(prefix).String())
		}
	}
	return place
}

func (s *shaper) checkHostName(site *siteSpec) {
	if site.place().HostName == "" {
		s.supply(site.written, "No Node could have the hostName of ", ", so it is named for its cluster.")
	}
}

func (n siteNode) staticAddresses() (addresses []netip.Addr) {
	for _, link := range n.Network.Config.Interfaces {
		for _, static := range slices.Concat(link.IPv4.Addresses, link.IPv6.Addresses) {
			if address, err := netip.ParseAddr(static.IP); err == nil {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

// addressIn returns the node's static address in a network, or else one of the network's first.
func (n siteNode) addressIn(network netip.Prefix) netip.Addr {
	for _, address := range n.staticAddresses() {
		if network.Contains(address) {
			return address
		}
	}
	const leased = 10
	address := network.Masked().Addr()
	for i := 0; i < leased && network.Contains(address.Next().Next()); i++ {
		address = address.Next()
	}
	return address
}

// network fills in the installer's defaults, for each family of the machine networks.
func (site *siteSpec) network() stock.Network {
	network := stock.Network{Type: site.NetworkType, Pods: site.Pods, Proxy: site.Proxy}
	for _, services := range site.Services {
		network.Services = append(network.Services, services.CIDR)
	}
	var pods []stock.PodNetwork
	var services []string
	for _, machines := range site.Machines {
		pod, service := stock.PodsIPv4, stock.ServicesIPv4
		if strings.Contains(machines.CIDR, ":") {
			pod, service = stock.PodsIPv6, stock.ServicesIPv6
		}
		if !slices.Contains(pods, pod) {
			pods = append(pods, pod)
			services = append(services, service)
		}
	}
	if len(network.Pods) == 0 {
		network.Pods = pods
	}
	// An image brings its seed's range, which may be any.
	if network.Services == nil && (!site.imageBased || slices.Contains(services, stock.ServicesIPv6)) {
		network.Services = services
	}
	return network
}

func (s *shaper) settings(g *groupShape, site *siteSpec) stock.Settings {
	v := s.versionOf(g, site)
	settings := stock.Settings{Version: v.number, Image: v.image, Platform: site.Platform, Network: site.network()}
	if cmp.Or(site.node().Architecture, site.Architecture) == "aarch64" {
		settings.Architecture = "arm64"
	}
	if len(site.masters()) > 1 {
		settings.Topology = "HighlyAvailable"
		settings.Platform = cmp.Or(site.Platform, "BareMetal")
	}
	if site.imageBased {
		s.assumeSeed(g, site)
	} else {
		s.override(site, &settings)
	}
	if g.off != nil {
		settings.Off = g.off
	}
	return settings
}

func (s *shaper) assumeSeed(g *groupShape, site *siteSpec) {
	seed := "a stock SNO with every capability, no CPU partitioning and no operator installed"
	if g.objects != nil {
		seed = "a stock SNO with the group's objects"
	}
	s.supply(site.written, "The seed image decides what an image-based install gives, whatever installConfigOverrides and cpuPartitioningMode say. For ",
		fmt.Sprintf(" it is taken to be %s.", seed))
}
