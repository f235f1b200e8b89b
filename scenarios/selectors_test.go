package scenarios

import (
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func ruledBy(terms string) string {
	return ruled("{clusterSelector: {matchExpressions: [" + terms + "]}}")
}

func TestMalformedSelectorsFail(t *testing.T) {
	const malformed = "a selector is malformed"
	const set = "{apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSet, metadata: {name: a},\n spec: {clusterSelector: {selectorType: LabelSelector,\n labelSelector: {matchExpressions: [{key: common, operator: In}]}}}}"
	const patch = "{apiVersion: apps.open-cluster-management.io/v1, kind: PlacementRule, metadata: {name: p, namespace: ztp}, spec: {clusterSelector: {matchExpressions: [{key: common, operator: NotIn}]}}}"
	checkSayings(t, map[string]saying{
		"operator":           says(asPolicies, ruledBy("{key: common, operator: Equals, values: ['true']}"), "error rejected p.yaml:7:", malformed, `"Equals"`),
		"Exists with values": says(asPolicies, ruledBy("{key: common, operator: Exists, values: ['true']}"), "error rejected", malformed),
		"In without":         says(asPolicies, ruledBy("{key: common, operator: In}"), "error rejected", malformed),
		"value":              says(asPolicies, ruled("{clusterSelector: {matchLabels: {common: 'a b'}}}"), "error rejected", malformed, `"a b"`),
		"set":                says(asPolicies, set, "error rejected p.yaml:3: In ManagedClusterSet a", malformed),
		"patch":              says(asPatch, patch, "error rejected", malformed),
		"sound":              says(asPolicies, ruledBy("{key: common, operator: Exists}")),
		"beside names":       says(asPolicies, ruled("{clusters: [{name: sno00001}], clusterSelector: {matchExpressions: [{key: common, operator: In}]}}")),
	})
	testkit.Contains(t, said(t, asPolicies, cgu("clusterSelector: [common==true]")), "error rejected p.yaml:7:", `"common==true" is not one label`)
}

func TestExpressionsThatErrOnEveryCluster(t *testing.T) {
	cel := func(text string) string { return predicate("celSelector: {celExpressions: ['" + text + "']}") }
	const annotate = "\ntimeline: [{at: 1h, patch: {apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: sno00001, annotations: {rack: a}}}}]"
	const twoGroups = "\nfleet: [{name: a, count: 1, install: preinstalled, labels: {zone: a}}, {name: b, count: 1, install: preinstalled}]"
	checkSayings(t, map[string]saying{
		"field":       says(asPolicies, cel(`managedCluster.metadata.lables["common"] == "true"`), "error rejected p.yaml:3:", "no such key: lables"),
		"in a claim":  says(asPolicies, cel(`managedCluster.status.clusterClaims.exists(c, c.naame == "a")`), "error rejected", "no such key: naame"),
		"type":        says(asPolicies, cel(`managedCluster.metadata.labels["common"] > 1`), "error rejected", "no such overload"),
		"no truth":    says(asPolicies, cel(`managedCluster.metadata.name`), "error rejected", "neither true nor false"),
		"label":       says(asPolicies, cel(`managedCluster.metadata.labels["zone"] != "a"`), "warning reference", "no such key: zone"),
		"annotation":  says(asPolicies, cel(`managedCluster.metadata.annotations["rack"] == "a"`), "warning reference", "no such key: rack"),
		"given later": says(asPolicies+annotate, cel(`managedCluster.metadata.annotations["rack"] == "a"`)),
		"on some":     says(asPolicies+twoGroups, cel(`managedCluster.metadata.labels["zone"] == "a"`)),
		"false":       says(asPolicies, cel(`"zone" in managedCluster.metadata.labels || "a" in managedCluster.metadata.annotations`)),
		"status": says(asPolicies, cel(`semver(managedCluster.status.version.kubernetes.substring(1)).major() > 0 && `+
			`quantity(managedCluster.status.allocatable.cpu).isInteger() && managedCluster.status.conditions.all(c, c.status == "True")`)),
	})
}

func TestClaimsThatNoClusterHas(t *testing.T) {
	claim := func(name, value string) string {
		return predicate("claimSelector: {matchExpressions: [{key: " + name + ", operator: NotIn, values: [" + value + "]}]}")
	}
	const platform = "platform.open-cluster-management.io"
	const rack = "{apiVersion: cluster.open-cluster-management.io/v1alpha1, kind: ClusterClaim, metadata: {name: rack}, spec: {value: a}}"
	checkSayings(t, map[string]saying{
		"slip of a name":  says(asPolicies, claim("platfoorm.open-cluster-management.io", "AWS"), "warning reference p.yaml:3: No cluster has the claim platfoorm.", "Did you mean "+platform+"?"),
		"slip of a value": says(asPolicies, claim(platform, "Baremetal"), "Did you mean "+platform+"=BareMetal?"),
		"another value":   says(asPolicies, claim(platform, "AWS")),
		"unknown":         says(asPolicies, claim("rack", "a"), "A claim that no cluster has", "The first is rack."),
		"by a policy":     says(asPolicies, claim("rack", "a")+edited(testkit.Policy{Objects: []string{rack}})),
		"by a step":       says(asPolicies+"\ntimeline: [{at: 1h, target: sno, clusters: all, apply: "+rack+"}]", claim("rack", "a")),
	})
}

func TestASlipIsLeftToTheRunOnlyWhereThatNamesIt(t *testing.T) {
	const slip, hint = "{key: comon, operator: Exists}", "Did you mean common?"
	const second = "---\n{apiVersion: policy.open-cluster-management.io/v1, kind: PlacementBinding, metadata: {name: b, namespace: ztp}," +
		" placementRef: {apiGroup: cluster.open-cluster-management.io, kind: Placement, name: a}, subjects: [{apiGroup: policy.open-cluster-management.io, kind: Policy, name: p}]}\n"
	checkSayings(t, map[string]saying{
		"the only route":  says(asPolicies, ruledBy(slip)),
		"of a value":      says(asPolicies, ruledBy("{key: common, operator: In, values: [truee]}")),
		"negative":        says(asPolicies, ruledBy("{key: comon, operator: DoesNotExist}"), hint),
		"another route":   says(asPolicies, ruledBy(slip)+placement("{}")+second, hint),
		"bound to none":   says(asPolicies, predicate("labelSelector: {matchExpressions: ["+slip+"]}"), hint),
		"in a revision":   says(asRevision, ruledBy(slip), hint),
		"a label to come": says(asPolicies, ruledBy("{key: ztp-don, operator: Exists}"), "Did you mean ztp-done?"),
	})
}
