package scenarios

import (
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func placement(spec string) string {
	return "---\n{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: a, namespace: ztp},\n spec: " + spec + "}\n"
}

func predicate(selector string) string {
	return placement("{predicates: [{requiredClusterSelector: {" + selector + "}}]}")
}

func TestWhatAReleaseLacksIsRemarkedOn(t *testing.T) {
	const old = asPolicies + "\nrelease: acm-2.7"
	config := func(fields string) string { return edited(testkit.Policy{Config: fields}) }
	entry := func(fields string) string {
		return edited(testkit.Policy{Objects: []string{testkit.ConfigMap("a", "")}}, "complianceType:", fields+", complianceType:")
	}
	bound := func(fields string) string { return edited(testkit.Policy{}, "placementRef:", fields+"\nplacementRef:") }
	const raw = `object-templates-raw: "[{complianceType: musthave, objectSelector: {}, objectDefinition: {apiVersion: v1, kind: ConfigMap}}]"`
	const operator = "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: o}, spec: {complianceType: musthave, subscription: {}, upgradeApproval: None}}"
	for _, c := range []struct{ what, severity, file string }{
		{"bindingOverrides", "error", bound("bindingOverrides: {remediationAction: enforce}")},
		{"subFilter", "error", bound("subFilter: restricted")},
		{"spec.copyPolicyMetadata", "error", edited(testkit.Policy{Spec: "copyPolicyMetadata: false"})},
		{"spec.hubTemplateOptions", "error", edited(testkit.Policy{Spec: "hubTemplateOptions: {serviceAccountName: a}"}) + "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: ztp}}"},
		{"soak-seconds", "warning", edited(testkit.Policy{}, "annotations: {}", "annotations: {ran.openshift.io/soak-seconds: '30'}")},
		{"objectSelector", "error", entry("objectSelector: {}")},
		{"objectSelector", "error", config(raw)},
		{"recreateOption", "error", entry("recreateOption: Always")},
		{"the value watch of spec.evaluationInterval.compliant", "error", config("evaluationInterval: {compliant: watch}")},
		{"spec.customMessage", "warning", config("customMessage: {compliant: fine}")},
		{"the remediationAction informonly", "error", informing("InformOnly")},
		{"the kind OperatorPolicy", "error", edited(testkit.Policy{Template: operator})},
		{"celSelector", "error", predicate("celSelector: {celExpressions: ['true']}")},
		{"spec.decisionStrategy", "warning", placement("{decisionStrategy: {groupStrategy: {clustersPerDecisionGroup: 1}}}")},
		{"addClusterAnnotations", "warning", cgu("actions: {beforeEnable: {addClusterAnnotations: {a: b}}}")},
	} {
		checkSayings(t, map[string]saying{
			c.what + " then": says(old, c.file, c.severity+" rejected p.yaml:", c.what+" is not in acm-2.7 yet"),
			c.what + " now":  says(asPolicies, c.file),
		})
	}
	checkSayings(t, map[string]saying{
		"as without it":     says(old, edited(testkit.Policy{Spec: "copyPolicyMetadata: true"})),
		"at its default":    says(old, entry("recreateOption: None")),
		"an older interval": says(old, config("evaluationInterval: {compliant: never}")),
		"in a patch":        says(asPatch+"\nrelease: acm-2.7", cgu("actions: {beforeEnable: {removeClusterLabels: [a]}}"), "error rejected p.yaml:7:"),
	})
}

func informing(action string) string {
	return edited(testkit.Policy{Template: "{apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, metadata: {name: c}, spec: {remediationAction: " + action + "}}"})
}

func TestInformOnlyIsForTemplates(t *testing.T) {
	checkSayings(t, map[string]saying{
		"in a template": says(asPolicies, informing("informonly")),
		"misspelt":      says(asPolicies, informing("informonyl"), "refused", `unknown remediationAction "informonyl"`),
		"in a Policy":   says(asPolicies, ownInformOnly, "refused", `unknown remediationAction "informonly"`),
	})
}

const ownInformOnly = "{apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: p, namespace: ztp}, spec: {disabled: false, policy-templates: [], remediationAction: informonly}}"

func TestRootPoliciesInAClustersNamespaceFail(t *testing.T) {
	in := func(namespace string) string {
		return edited(testkit.Policy{Unplaced: true}, "namespace: ztp", "namespace: "+namespace)
	}
	checkSayings(t, map[string]saying{
		"of the fleet":   says(asPolicies, in("sno00001"), "error rejected p.yaml:4: The propagator deletes", "Policy sno00001/p"),
		"by a step":      says(asApplied, in("sno00002"), "error rejected", "Policy sno00002/p"),
		"of the hub":     says(asPolicies, in("local-cluster"), "error rejected", "Policy local-cluster/p"),
		"of no cluster":  says(asPolicies, in("sno00099")),
		"onto a replica": says(asPolicies+"\ntimeline: [{at: 1h, apply: {apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: ztp.p, namespace: sno00001}, spec: {disabled: false, policy-templates: []}}}]", in("ztp")),
	})
}
