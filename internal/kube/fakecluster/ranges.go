package fakecluster

import (
	"fmt"
	"net"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/core/service/ipallocator"
	"k8s.io/kubernetes/pkg/registry/core/service/portallocator"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// A real server draws addresses and ports at random, sparing the low ones for those who ask for them.
// These ranges give out the highest that is free, so that a run can be repeated.

const firstNodePort, lastNodePort = 30000, 32767

// openShiftServices is the installer's default.
var openShiftServices = netip.MustParsePrefix("172.30.0.0/16")

func (c *Cluster) inUse(services *kube.Kind) (addresses map[netip.Addr]bool, ports portRange) {
	addresses, ports.used = map[netip.Addr]bool{}, map[int]bool{}
	for _, service := range c.List(services, "") {
		spec := kube.As[corev1.ServiceSpec](service.Spec)
		for _, text := range spec.ClusterIPs {
			if address, err := netip.ParseAddr(text); err == nil {
				addresses[address] = true
			}
		}
		ports.used[int(spec.HealthCheckNodePort)] = true
		for _, port := range spec.Ports {
			ports.used[int(port.NodePort)] = true
		}
	}
	return addresses, ports
}

// serviceNetworks returns the ranges that OpenShift's Network object gives, the primary first.
// A cluster that does not say is taken to be IPv4 only, and any address to be in its range.
func (c *Cluster) serviceNetworks(used map[netip.Addr]bool) (networks []addressRange) {
	var given []any
	assumed := ""
	if kind := c.Lookup("config.openshift.io/v1", "Network"); kind != nil {
		if network := c.Get(kind, kube.Key{Name: "cluster"}); network != nil {
			given = kube.List(kube.At(network.Spec.Tree(), "serviceNetwork"))
			assumed = network.Annotations[api.AssumedServiceNetwork]
		}
	}
	for _, text := range given {
		if prefix, err := netip.ParsePrefix(kube.Text(text)); err == nil {
			networks = append(networks, addressRange{prefix: prefix.Masked(), known: kube.Text(text) != assumed, used: used})
		}
	}
	if networks == nil {
		return []addressRange{{prefix: openShiftServices, used: used}}
	}
	return networks
}

// addressRange has only the methods that the Service hooks call.
type addressRange struct {
	ipallocator.Interface
	prefix netip.Prefix
	known  bool
	used   map[netip.Addr]bool
}

func (r addressRange) DryRun() ipallocator.Interface { return r }
func (r addressRange) Release(net.IP) error          { return nil }

func (r addressRange) IPFamily() core.IPFamily {
	if r.prefix.Addr().Is4() {
		return core.IPv4Protocol
	}
	return core.IPv6Protocol
}

func (r addressRange) Allocate(ip net.IP) error {
	address, _ := netip.AddrFromSlice(ip) // the hook has parsed it
	address = address.Unmap()
	switch {
	case r.known && !r.prefix.Contains(address):
		return ipallocator.ErrMismatchedNetwork
	case r.used[address]:
		return ipallocator.ErrAllocated
	}
	return nil
}

func (r addressRange) AllocateNext() (net.IP, error) {
	bytes := r.prefix.Addr().AsSlice()
	for bit := r.prefix.Bits(); bit < 8*len(bytes); bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	broadcast, _ := netip.AddrFromSlice(bytes)
	for address := broadcast.Prev(); address.Compare(r.prefix.Addr()) > 0; address = address.Prev() {
		if !r.used[address] {
			return address.AsSlice(), nil
		}
	}
	return nil, ipallocator.ErrFull
}

// portRange has only the methods that the Service hooks call.
type portRange struct {
	portallocator.Interface
	used map[int]bool
}

func (r portRange) Has(port int) bool { return r.used[port] }
func (r portRange) Release(int) error { return nil }

func (r portRange) Allocate(port int) error {
	switch {
	case port < firstNodePort || port > lastNodePort:
		return &portallocator.ErrNotInRange{ValidPorts: fmt.Sprint(firstNodePort, "-", lastNodePort)}
	case r.used[port]:
		return portallocator.ErrAllocated
	}
	r.used[port] = true
	return nil
}

func (r portRange) AllocateNext() (int, error) {
	for port := lastNodePort; port >= firstNodePort; port-- {
		if r.Allocate(port) == nil {
			return port, nil
		}
	}
	return 0, portallocator.ErrFull
}
