package scenarios

import (
	"fmt"
	"net/netip"

	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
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
