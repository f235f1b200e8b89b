package sitegen

import (
	"fmt"
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/clusterinstance"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/result"
)

// The fields that a ClusterInstance has under the same name.
var (
	siteFields    = []string{"baseDomain", "pullSecretRef", "sshPublicKey", "clusterImageSetNameRef"}
	clusterFields = []string{
		"additionalNTPSources", "apiVIPs", "clusterImageSetNameRef", "clusterName", "clusterNetwork", "cpuArchitecture", "cpuPartitioningMode",
		"holdInstallation", "ignitionConfigOverride", "ingressVIPs", "installConfigOverrides", "machineNetwork", "platformType", "proxy",
	}
	nodeFields = []string{
		"automatedCleaningMode", "bmcAddress", "bmcCredentialsName", "bootMACAddress", "bootMode", "cpuArchitecture", "hostName",
		"ignitionConfigOverride", "installerArgs", "nodeLabels", "role", "rootDeviceHints",
	}
)

func (c *conversion) instanceSpec() *yamlfile.Node {
	at := c.written.Locate("clusterName")
	spec := yamlfile.NewMap(at)
	take(spec, c.written, clusterFields...)
	take(spec, c.site, siteFields...)
	c.setNetwork(spec)
	clusterType := "HighlyAvailable"
	if c.ClusterType == singleNode {
		clusterType = "SNO"
	}
	spec.Set("clusterType", yamlfile.NewText(at, clusterType))
	spec.Set("templateRefs", templateRefs(at, "ai-cluster-templates-v1"))
	spec.Set("extraManifestsRefs", yamlfile.NewList(at, textMap(at, map[string]string{"name": c.ClusterName})))
	setPart(spec, c.written, "diskEncryption", "type", "tang")

	overrides := c.overrides()
	labels := yamlfile.NewMap(c.written.Locate("clusterLabels"))
	labels.Set(api.ManagedCluster.Name, c.labels(overrides[api.ManagedCluster.Name]))
	spec.Set("extraLabels", labels)
	if added := c.annotations(); len(added.Fields) > 0 {
		spec.Set("extraAnnotations", added)
	}
	if suppressed := c.suppressed(overrides[api.KlusterletAddonConfig.Name]); suppressed != nil {
		spec.Set("suppressedManifests", yamlfile.NewList(suppressed[0].Position, suppressed...))
	}

	nodes := yamlfile.NewList(c.written.Locate("nodes"))
	for _, written := range c.written.List("nodes") {
		nodes.Items = append(nodes.Items, nodeSpec(written))
	}
	spec.Set("nodes", nodes)
	return spec
}

// otherNetworkTypes are those that the installer takes and a ClusterInstance cannot name.
var otherNetworkTypes = []string{"Calico", "Cilium", "CiscoACI", "None"}

func (c *conversion) setNetwork(spec *yamlfile.Node) {
	if !slices.Contains(otherNetworkTypes, c.NetworkType) {
		take(spec, c.written, "networkType")
	}
	for _, field := range [...]string{"apiVIP", "ingressVIP"} {
		if one := c.written.Get(field); one.Text() != "" && spec.Get(field+"s") == nil {
			spec.Set(field+"s", yamlfile.NewList(one.Position, one))
		}
	}
	services := yamlfile.NewList(c.written.Locate("serviceNetwork"))
	for _, cidr := range c.written.List("serviceNetwork") {
		services.Items = append(services.Items, textMap(cidr.Position, map[string]string{"cidr": cidr.Value}))
	}
	if services.Items != nil {
		spec.Set("serviceNetwork", services)
	}
}

// labels returns the ManagedCluster's labels. override is its entry of crTemplates, or nil.
func (c *conversion) labels(override *yamlfile.Node) *yamlfile.Node {
	labels := yamlfile.NewMap(c.written.Locate("clusterLabels"))
	given := c.written.Get("clusterLabels")
	if override != nil {
		given = c.overriddenLabels(override)
	}
	if given != nil {
		labels.Fields = slices.Clone(given.Fields)
	}
	const accelerated = "accelerated-ztp"
	if mode := labels.Text(accelerated); mode == "full" || mode == "partial" {
		message := fmt.Sprintf("The label %s has policies applied during the install. In the run they are applied after it.", accelerated)
		c.note(result.ClassUnmodelled, labels.Locate(accelerated), message, "")
	}
	return labels
}

// annotations returns what crAnnotations adds, by kind. A cluster's entry for a kind is used in place of the site's.
func (c *conversion) annotations() *yamlfile.Node {
	added := yamlfile.NewMap(c.written.Locate("crAnnotations"))
	added.Fields = inherited("add", c.site.Get("crAnnotations"), c.written.Get("crAnnotations"))
	return added
}

// suppressed returns the kinds that are not made. A cluster's crSuppression does not reach the kinds of its nodes.
func (c *conversion) suppressed(addOns *yamlfile.Node) (kinds []*yamlfile.Node) {
	for _, kind := range c.written.List("crSuppression") {
		if !slices.Contains(nodeKinds, kind.Value) {
			kinds = append(kinds, kind)
		}
	}
	if addOns != nil && addOns.Get("spec", "policyController", "enabled").Tree() != true { // no policy reaches the cluster either way
		kinds = append(kinds, yamlfile.NewText(addOns.Position, api.KlusterletAddonConfig.Name))
	}
	return kinds
}

func nodeSpec(written *yamlfile.Node) *yamlfile.Node {
	spec := yamlfile.NewMap(written.Position)
	take(spec, written, nodeFields...)
	setPart(spec, written, "nodeNetwork", "config", "interfaces")
	if written.Text("ironicInspect") == "disabled" {
		take(spec, written, "ironicInspect")
	}
	if added := written.Get("crAnnotations", "add"); added != nil {
		spec.Set("extraAnnotations", added)
	}
	suppressed := slices.DeleteFunc(slices.Clone(written.List("crSuppression")), func(kind *yamlfile.Node) bool { return kind.Value == api.InfraEnv.Name })
	if len(suppressed) > 0 {
		spec.Set("suppressedManifests", yamlfile.NewList(suppressed[0].Position, suppressed...))
	}
	spec.Set("templateRefs", templateRefs(written.Position, "ai-node-templates-v1"))
	return spec
}

// setPart copies a map with only some of its fields, if any of those is given.
func setPart(into, from *yamlfile.Node, key string, fields ...string) {
	part := yamlfile.NewMap(from.Locate(key))
	take(part, from.Get(key), fields...)
	if part.Fields != nil {
		into.Set(key, part)
	}
}

func templateRefs(at yamlfile.Position, name string) *yamlfile.Node {
	return yamlfile.NewList(at, textMap(at, map[string]string{"name": name, "namespace": clusterinstance.OperatorNamespace}))
}
