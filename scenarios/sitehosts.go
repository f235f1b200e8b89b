package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/fields"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// The hub takes a ClusterInstance with any of these faults. Where the run shows the host's failure, the remark is a warning that gives the line.

func (l *loader) reviewHosts(site manifest.Manifest) {
	for i, node := range kube.List(kube.At(site.Spec.Tree(), "nodes")) {
		address := kube.Text(node, "bmcAddress")
		scheme, _, hasScheme := strings.Cut(address, "://")
		if !hasScheme {
			scheme = "ipmi"
		}
		if api.CheckBMCAddress(address) != nil {
			r := remark{
				class: result.ClassRejected, path: fields.Path{"spec", "nodes", i, "bmcAddress"}, try: "Write it as SCHEME://HOST/PATH.",
				before: "The baremetal operator cannot read the bmcAddress of ", after: ".",
			}
			if !slices.Contains(api.BMCSchemes(), strings.ToLower(scheme)) {
				r.before = fmt.Sprintf("The baremetal operator knows no BMC scheme %.100q, which is used in ", scheme)
				r.try = suggestion(scheme, api.BMCSchemes())
			}
			l.remark(site, r)
		}
		if api.CheckMAC(kube.Text(node, "bootMACAddress")) != nil {
			l.remark(site, remark{
				class: result.ClassRejected, fails: true, path: fields.Path{"spec", "nodes", i, "bootMACAddress"}, try: "Write six pairs of hexadecimal digits, parted by colons.",
				before: "A hub refuses the host of ", after: ": its bootMACAddress is not a MAC address.",
			})
		}
		if kube.Text(node, "bootMode") == "UEFISecureBoot" && api.LacksSecureBoot(scheme) {
			l.remark(site, remark{
				class: result.ClassRejected, fails: true, path: fields.Path{"spec", "nodes", i, "bootMode"}, try: "Use a Redfish address, or the bootMode UEFI.",
				before: "A hub refuses the host of ", after: ": the BMC driver " + scheme + " does not support secure boot.",
			})
		}
	}
}

// hardware holds where each MAC and each BMC was first named.
type hardware map[string]firstUse

type firstUse struct {
	cluster string
	node    int
	at      yamlfile.Position
}

func (l *loader) reviewRepeats(site manifest.Manifest, seen hardware) {
	for i, node := range kube.List(kube.At(site.Spec.Tree(), "nodes")) {
		repeats := func(field, value string, r remark) {
			r.path = fields.Path{"spec", "nodes", i, field}
			first, used := seen[value]
			if !used {
				seen[value] = firstUse{clusterOf(site), i, site.Locate(r.path...)}
			} else if first.cluster != clusterOf(site) || first.node != i {
				r.before = "An earlier host has the " + field + " of "
				r.try = fmt.Sprintf("Give each host its own. That of %s is at %s.", first.cluster, first.at)
				l.remark(site, r)
			}
		}
		repeats("bootMACAddress", strings.ToLower(kube.Text(node, "bootMACAddress")), remark{
			class: result.ClassRejected, after: ". The baremetal operator registers only one of them.",
		})
		// No controller notices this one, and no run can show it: each install overwrites the other.
		repeats("bmcAddress", machineOf(kube.Text(node, "bmcAddress")), remark{
			class: result.ClassConflict, fails: true, after: ". They are one machine, which can hold only one cluster.",
		})
	}
}

// reviewLeftOut tells of a site that is not run and has the hardware of one that is. A real hub gets both.
func (l *loader) reviewLeftOut(seen hardware) {
	for _, site := range l.otherSites {
		for i, node := range kube.List(kube.At(site.Spec.Tree(), "nodes")) {
			values := map[string]string{"bootMACAddress": strings.ToLower(kube.Text(node, "bootMACAddress")), "bmcAddress": machineOf(kube.Text(node, "bmcAddress"))}
			for _, field := range kube.Keys(values) {
				if first, used := seen[values[field]]; used {
					l.remark(site, remark{
						class: result.ClassConflict, path: fields.Path{"spec", "nodes", i, field}, try: fmt.Sprintf("Give each host its own. That of %s is at %s.", first.cluster, first.at),
						before: "A host of the fleet has the " + field + " of ", after: ", which this run leaves out. A hub that gets both cannot install both.",
					})
				}
			}
		}
	}
}

// machineOf leaves out of a BMC's address what does not tell one machine from another.
func machineOf(address string) string {
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = rest
	}
	return "//" + strings.TrimSuffix(address, "/")
}
