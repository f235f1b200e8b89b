package scenarios

import (
	"fmt"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func ruled(spec string) string {
	return edited(testkit.Policy{}, "spec: {}}\n---", "spec: "+spec+"}\n---")
}

func TestReferencesThatLeadNowhere(t *testing.T) {
	object := func(apiVersion, kind, name, spec string) string {
		return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: ztp}, spec: %s}\n", apiVersion, kind, name, spec)
	}
	setBinding := func(name, set string) string {
		return object("cluster.open-cluster-management.io/v1beta2", "ManagedClusterSetBinding", name, "{clusterSet: "+set+"}")
	}
	placement := object("cluster.open-cluster-management.io/v1beta1", "Placement", "a", "{clusterSets: [global]}")
	tolerating := object("cluster.open-cluster-management.io/v1beta1", "Placement", "a", "{tolerations: [{key: example.com/busy, operator: Exists}]}")
	forbidding := func(namespace string) string {
		return edited(testkit.Policy{Objects: []string{testkit.ConfigMap("a", "")}}, "musthave", "mustnothave", "namespace: default", "namespace: "+namespace)
	}
	depending := func(kind, name string) string {
		return edited(testkit.Policy{Spec: fmt.Sprintf("dependencies: [{apiVersion: policy.open-cluster-management.io/v1, kind: %s, name: %s, compliance: Compliant}]", kind, name)}) +
			testkit.Policy{Name: "first"}.String()
	}
	checkSayings(t, map[string]saying{
		"subject":                  says(asPolicies, edited(testkit.Policy{}, "kind: Policy, name: p", "kind: Policy, name: q"), "warning reference p.yaml:13:", `no Policy "q" in the namespace ztp`),
		"subject, applied":         says(asPolicies+"\ntimeline: [{at: 1h, apply: "+object("policy.open-cluster-management.io/v1beta1", "PolicySet", "p", "{policies: [p]}")[4:]+" }]", edited(testkit.Policy{}, "kind: Policy, name: p", "kind: PolicySet, name: p")),
		"placement's group":        says(asPolicies, edited(testkit.Policy{}, "apiGroup: apps", "apiGroup: cluster"), "error reference p.yaml:12:", "Set it to apps.open-cluster-management.io."),
		"member of a set":          says(asPolicies, object("policy.open-cluster-management.io/v1beta1", "PolicySet", "a", "{policies: [gone]}"), `no Policy "gone"`),
		"unbound set":              says(asPolicies, placement, `no ManagedClusterSetBinding "global"`),
		"taint":                    says(asPolicies, tolerating, `no taint "example.com/busy"`),
		"taint, set later":         says(asPolicies+"\ntimeline: [{at: 1h, patch: "+object("cluster.open-cluster-management.io/v1", "ManagedCluster", "sno00001", "{taints: [{key: example.com/busy, effect: NoSelect}]}")[4:]+" }]", tolerating),
		"bound set":                says(asPolicies, placement+setBinding("global", "global")),
		"missing set":              says(asPolicies, setBinding("globl", "globl"), `no ManagedClusterSet "globl"`, `Did you mean "global"?`),
		"binding's name":           says(asPolicies, setBinding("all", "global"), "refused", "a binding has the name of the set"),
		"dependency":               says(asPolicies, depending("Policy", "frist"), `Policy "ztp.frist"`, `Did you mean "ztp.first"?`),
		"dependency, sound":        says(asPolicies, depending("Policy", "first")),
		"dotted dependency":        says(asPolicies, depending("Policy", "ztp.first")),
		"on a template":            says(asPolicies, depending("ConfigurationPolicy", "first-config")),
		"namespace":                says(asPolicies, "{apiVersion: v1, kind: Namespace, metadata: {name: ztps}}\n"+cgu(""), "The input uses Namespace ztp,", `Did you mean "ztps"?`),
		"idle namespace":           says(asPolicies, "{apiVersion: v1, kind: Namespace, metadata: {name: elsewhere}}\n"+cgu(""), "The input uses Namespace ztp,", `Did you mean "elsewhere"?`),
		"forbidden nowhere":        says(asPolicies, forbidding("dfeault"), "warning reference", `the namespace "dfeault"`, `Did you mean "default"?`),
		"forbidden":                says(asPolicies, forbidding("default")),
		"forbidden in OpenShift's": says(asPolicies, forbidding("openshift-insights")),
		"too new an action":        says(asPolicies+"\nrelease: acm-2.7", cgu("actions: {beforeEnable: {removeClusterLabels: [a]}}"), "error rejected", "removeClusterLabels is not in acm-2.7 yet"),
		"action":                   says(asPolicies, cgu("actions: {beforeEnable: {removeClusterLabels: [a]}}")),
		"wave":                     says(asPolicies, edited(testkit.Policy{Wave: "ten"}), "warning reference p.yaml:4:", `The wave "ten" of Policy ztp/p is not an integer`),
		"late step":                says("deadline: 30m\n"+asApplied, cgu(""), "warning scenario", "comes after the deadline."),
		"unquoted":                 says(asPolicies, ruled("{clusterSelector: {matchLabels: {common: true}}}"), "warning rejected p.yaml:7:", "a real hub refuses it"),
	})
}

func TestLabelsThatNoClusterHas(t *testing.T) {
	expression := func(term string) string { return ruled("{clusterSelector: {matchExpressions: [" + term + "]}}") }
	const relabel = "\ntimeline: [{at: 1h, clusters: all, target: hub, patch: {apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: '${cluster}', labels: {ring: second}}}}]"
	checkSayings(t, map[string]saying{
		"slip of a key":     says(asPolicies, expression("{key: comon, operator: DoesNotExist}"), "warning reference", "No cluster has the label comon", "Did you mean common?"),
		"slip of a value":   says(asPolicies, expression("{key: common, operator: NotIn, values: [ture]}"), "Did you mean common=true?"),
		"selects none":      says(asPolicies, expression("{key: ring, operator: Exists}")),
		"excludes none":     says(asPolicies, expression("{key: ring, operator: NotIn, values: [second]}"), "A label that no cluster has", "The first is ring."),
		"given later":       says(asPolicies+relabel, expression("{key: ring, operator: NotIn, values: [second]}")),
		"given by the hub":  says(asPolicies, expression("{key: ztp-done, operator: DoesNotExist}, {key: local-cluster, operator: NotIn, values: ['true']}")),
		"one name of two":   says(asPolicies, ruled("{clusters: [{name: sno00001}, {name: sno00009}]}"), "A label that no cluster has", "name=sno00009"),
		"names of clusters": says(asPolicies, ruled("{clusters: [{name: sno00001}, {name: sno00002}]}")),
	})
}

func TestPoliciesForTheHubItselfFail(t *testing.T) {
	forHub := ruled("{clusterSelector: {matchLabels: {local-cluster: 'true'}}}")
	checkSayings(t, map[string]saying{
		"by label":   says(asPolicies, forHub, "error unmodelled", "The fleet lacks the hub's own cluster", "Policy ztp/p", "Add {name: local-cluster, install: hub}"),
		"by name":    says(asPolicies, ruled("{clusters: [{name: local-cluster}]}"), "error unmodelled", "Policy ztp/p"),
		"all but it": says(asPolicies, ruled("{clusterSelector: {matchExpressions: [{key: name, operator: NotIn, values: [local-cluster]}]}}")),
		"a stand-in": says(asPolicies+"\nfleet: [{name: hub, count: 1, install: preinstalled, labels: {local-cluster: 'true'}}]", forHub),
	})
}

func TestPoliciesThatAreAllDisabledFail(t *testing.T) {
	disabled := edited(testkit.Policy{}, "disabled: false", "disabled: true")
	const enable = "\ntimeline: [{at: 1h, patch: {apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: p, namespace: ztp}, spec: {disabled: false}}}]"
	checkSayings(t, map[string]saying{
		"all":           says(asPolicies, disabled, "error scenario p.yaml:5: Every policy is disabled"),
		"one of two":    says(asPolicies, disabled+testkit.Policy{Name: "q"}.String()),
		"enabled later": says(asPolicies+enable, disabled),
	})
}

func TestShippedScenariosDrawNoRemark(t *testing.T) {
	for _, entry := range Catalog() {
		p, err := load(t, Options{Clusters: 30}, "s.yaml", "{extends: "+entry.Name+"}")
		testkit.Check(t, err)
		if p.Remarks != nil {
			t.Errorf("%s: %v", entry.Name, p.Remarks)
		}
	}
}

func TestClustersOutOfPlace(t *testing.T) {
	const sets = `{apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSet, metadata: {name: radios}, spec: {%s}}
---
{apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSetBinding, metadata: {name: radios}, spec: {clusterSet: radios}}`
	fleet := func(labels string) string {
		return asPolicies + "\nfleet: [{name: a, count: 2, install: preinstalled, labels: {" + labels + "}}]"
	}
	checkSayings(t, map[string]saying{
		"in the set":      says(fleet("cluster.open-cluster-management.io/clusterset: radios"), fmt.Sprintf(sets, "")),
		"in another":      says(fleet("cluster.open-cluster-management.io/clusterset: radio"), fmt.Sprintf(sets, ""), "No Placement can select ManagedCluster a00001 and a00002"),
		"in by its label": says(fleet("kind: radio"), fmt.Sprintf(sets, "clusterSelector: {selectorType: LabelSelector, labelSelector: {matchLabels: {kind: radio}}}")),
		"site":            says(asSites, site(t, "namespace: site", "namespace: sites"), "warning reference p.yaml:4:", "The namespace is not the clusterName"),
		"pattern":         says(asPattern, site(t, "namespace: site", "namespace: sites")),
	})
}
