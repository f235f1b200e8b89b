package scenarios

import (
	"strings"
	"testing"
)

func TestSlipsInSitesThatAHubWouldShow(t *testing.T) {
	const rule = `---
{apiVersion: apps.open-cluster-management.io/v1, kind: PlacementRule, metadata: {name: r, namespace: ztp}, spec: {clusterSelector: {matchLabels: {group-du-sno: latest}}}}
`
	labelled := func(name, number, label string) string {
		return namedSite(t, name, number, "  nodes:", "  extraLabels: {ManagedCluster: {"+label+"}}\n  nodes:")
	}
	addressed := func(ip string) string {
		return namedSite(t, "a", "0a", "      role: master", "      nodeNetwork: {interfaces: [{name: e, macAddress: '00:00:5e:00:53:0a'}], config: {interfaces: [{name: e, ipv4: {enabled: true, address: [{ip: "+ip+"}]}}]}}")
	}
	sdn := func(imageSet string) string {
		return namedSite(t, "a", "0a", "Ref: openshift", "Ref: "+imageSet+"\n  networkType: OpenShiftSDN")
	}
	good := labelled("a", "0a", "group-du-sno: latest")
	checkSayings(t, map[string]saying{
		"a key":                  says(asSites, good+labelled("b", "0b", "group-du-sn0: latest")+rule, "warning reference", "label group-du-sn0 of ClusterInstance b/b", "Did you mean group-du-sno?"),
		"a value":                says(asSites, good+labelled("b", "0b", "group-du-sno: lates")+rule, "warning reference", "Did you mean group-du-sno=latest?"),
		"another label":          says(asSites, good+labelled("b", "0b", "group-cu: latest")+rule),
		"manifests elsewhere":    says(asSites, namedSite(t, "a", "0a", "  nodes:", withExtras)+plainObject("ConfigMap", "other", "day0", ""), "error reference", "ConfigMap other/day0", "Put it in the namespace a."),
		"a Secret elsewhere":     says(asSites, namedSite(t, "a", "0a")+plainObject("Secret", "other", "bmc-secret", ""), "warning reference", "Secret other/bmc-secret"),
		"the hub's own Secret":   says(asSites, namedSite(t, "a", "0a")+plainObject("Secret", "openshift-config", "pull-secret", "")),
		"a MAC of a site beside": says("fleet: [{name: a, sites: p.yaml, except: [b]}]", namedSite(t, "a", "0a")+strings.Replace(namedSite(t, "b", "0b"), "53:0b", "53:0a", 1), "warning conflict", "bootMACAddress of ClusterInstance b/b"),
		"a domain to fill in":    says(asSites, namedSite(t, "a", "0a", "baseDomain: example.com", "baseDomain: <yours>"), "error rejected", "baseDomain is not a DNS name"),
		"SDN too late":           says(asSites, sdn("openshift-4.15"), "error rejected", "OpenShiftSDN only up to 4.14"),
		"SDN in time":            says(asSites, sdn("openshift-4.14")),
		"an address outside":     says(asSites, addressed("198.51.100.7"), "warning rejected", "No static address"),
		"an address inside":      says(asSites, addressed("192.0.2.7")),
	})
}

func TestAPasswordInASitesURLIsASecret(t *testing.T) {
	p := loadSites(t, asSites, namedSite(t, "a", "0a", "https://bmc", "https://root:Zq7-not-shown@bmc"))
	if got := p.Scrub.Replace("redfsh://root:Zq7-not-shown@bmc"); strings.Contains(got, "Zq7") {
		t.Errorf("got %s", got)
	}
}

func TestAnAssertCannotLookAtFewerClustersThanItSeemsTo(t *testing.T) {
	const fleet = "fleet: [{name: a, names: [west, east]}]\n"
	const object = `assert: {apiVersion: v1, kind: Namespace, metadata: {name: "${cluster}"}}`
	checkSayings(t, map[string]saying{
		"no clusters":     says(fleet+"timeline: [{at: 1h, "+object+"}]", "", "refused", "uses ${cluster}, so it needs clusters"),
		"an unknown name": says(fleet+"timeline: [{at: 1h, clusters: {names: [west, eats]}, "+object+"}]", "", "refused", `names "eats"`, `did you mean "east"?`),
		"a wildcard":      says(fleet+"timeline: [{at: 1h, clusters: {names: [west, 'n*']}, "+object+"}]", ""),
	})
}
