package scenarios

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	versions "k8s.io/apimachinery/pkg/util/version"

	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// reviewNetworks makes the installers' checks of a site's CIDRs. An image-based install takes the other networks from its seed.
func (l *loader) reviewNetworks(site manifest.Manifest) {
	type network struct {
		netip.Prefix
		field string
	}
	spec := site.Spec.Tree()
	names := []string{"machineNetwork", "clusterNetwork", "serviceNetwork"}
	if isImageBased(spec) {
		names = names[:1]
	}
	var earlier []network
	for _, field := range names {
		for i, entry := range kube.List(kube.At(spec, field)) {
			refuse := func(key, cause, try string) {
				l.remark(site, remark{
					class: result.ClassRejected, fails: true, path: fields.Path{"spec", field, i, key}, try: try,
					before: "A real install of ", after: " never starts: " + cause + ".",
				})
			}
			cidr := kube.Text(entry, "cidr")
			prefix, err := netip.ParsePrefix(cidr)
			if err != nil {
				refuse("cidr", "an entry of "+field+" is not a CIDR", fmt.Sprintf("Write %.100q like 192.0.2.0/24.", cidr))
				continue
			}
			if isImageBased(spec) {
				continue
			}
			if prefix != prefix.Masked() {
				refuse("cidr", "an entry of "+field+" is a host's address, and not its network's", fmt.Sprintf("Write %s as %s.", prefix, prefix.Masked()))
			}
			hostPrefix := kube.As[podNetwork](kube.OfTree(entry)).HostPrefix
			if hostPrefix != 0 && (hostPrefix < prefix.Bits() || hostPrefix > prefix.Addr().BitLen()-hostBits) {
				refuse("hostPrefix", "a hostPrefix does not fit its "+field, fmt.Sprintf("For %s, give one from %d to %d.", prefix, prefix.Bits(), prefix.Addr().BitLen()-hostBits))
			}
			for _, other := range earlier {
				if other.Overlaps(prefix) {
					refuse("cidr", "its "+field+" overlaps its "+other.field, fmt.Sprintf("Part %s from %s.", prefix, other.Prefix))
				}
			}
			earlier = append(earlier, network{prefix, field})
		}
	}
}

type podNetwork struct {
	HostPrefix int `json:"hostPrefix"`
}

// hostBits leaves a node the 128 pod addresses that the assisted installer asks for.
const hostBits = 7

func (l *loader) reviewDomain(site manifest.Manifest) {
	domain := kube.Text(site.Spec.Tree(), "baseDomain")
	if domain != "" && validation.IsDNS1123Subdomain(strings.ToLower(strings.TrimSuffix(domain, "."))) != nil {
		l.remark(site, remark{
			class: result.ClassRejected, fails: true, path: fields.Path{"spec", "baseDomain"}, try: "Write it like example.com.",
			before: "A real install of ", after: " never starts: its baseDomain is not a DNS name.",
		})
	}
}

// lastWithSDN is the last minor version of OpenShift 4 that installs with OpenShiftSDN.
const lastWithSDN = 14

// reviewInstalled checks what depends on the cluster that a site gives.
func (l *loader) reviewInstalled(site manifest.Manifest, m *plan.Member) {
	spec := site.Spec.Tree()
	if isImageBased(spec) {
		return
	}
	if v, err := versions.ParseGeneric(m.Shape.Version); err == nil && v.Minor() > lastWithSDN && kube.Text(spec, "networkType") == "OpenShiftSDN" {
		l.remark(site, remark{
			class: result.ClassRejected, fails: true, path: fields.Path{"spec", "networkType"}, try: "Use OVNKubernetes.",
			before: "A real install of ", after: " never starts: OpenShift installs with OpenShiftSDN only up to 4.14.",
		})
	}
	if readSite(m).isOutsideItsNetworks() {
		l.remark(site, remark{
			class: result.ClassRejected, path: fields.Path{"spec", "machineNetwork"}, try: "Mend the one or the other.",
			before: "No static address of the host lies in the machineNetwork of ", after: ". Unless DHCP gives it one there, a real install never starts.",
		})
	}
}

func (site *siteSpec) isOutsideItsNetworks() bool {
	if len(site.Nodes) != 1 || len(site.Machines) == 0 {
		return false
	}
	addresses := site.Nodes[0].staticAddresses()
	for _, network := range site.Machines {
		prefix, err := netip.ParsePrefix(network.CIDR)
		if err != nil || slices.ContainsFunc(addresses, prefix.Contains) {
			return false
		}
	}
	return addresses != nil
}
