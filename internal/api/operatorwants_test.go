package api_test

import (
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

var operatorRow = api.TemplateKindOf("OperatorPolicy")

func told(objects []api.ObjectTemplate) (lines []string) {
	for _, o := range objects {
		ref := o.Ref()
		lines = append(lines, string(o.ComplianceType)+" "+ref.Kind+" "+kube.Key{Namespace: ref.Namespace, Name: ref.Name}.String())
	}
	return lines
}

func TestOperatorPolicyWants(t *testing.T) {
	t.Parallel()
	const subscription = "subscription: {name: ptp, namespace: time}"
	for spec, want := range map[string][]string{
		subscription: {"musthave Namespace time", "musthave OperatorGroup time/", "musthave Subscription time/ptp"},
		"operatorGroup: {name: g}, subscription: {name: ptp}":                                    {"musthave OperatorGroup <templated>/g", "musthave Subscription <templated>/ptp"},
		"subscription: {name: 'p{{ 1 }}', namespace: 'n{{ 2 }}'}":                                {"musthave OperatorGroup <templated>/", "musthave Subscription <templated>/p<templated>"},
		subscription + ", complianceType: mustnothave":                                           {"mustnothave Subscription time/ptp"},
		subscription + ", complianceType: mustnothave, removalBehavior: {subscriptions: 'Keep'}": nil,
	} {
		objects, _ := operatorRow.Wants(partOf(t, spec))
		alike(t, spec, want, told(objects))
	}
	objects, _ := operatorRow.Wants(partOf(t, "subscription: {name: ptp, namespace: time, channel: stable}"))
	alike(t, "the Subscription's spec", any(map[string]any{"name": "ptp", "channel": "stable"}), objects[2].Definition.Map()["spec"])
}

func TestAWrappedOperatorPolicyWantsItsObjectsToo(t *testing.T) {
	t.Parallel()
	wanted := func(complianceType string) []string {
		return told(api.Wanted(api.Policy.New("ztp", "p").WithSpec(partOf(t, `policy-templates: [{objectDefinition: {kind: ConfigurationPolicy, spec: {object-templates: [
			{complianceType: `+complianceType+`, objectDefinition: {kind: OperatorPolicy, metadata: {name: o}, spec: {subscription: {name: ptp}}}}]}}}]`))))
	}
	alike(t, "made", []string{"musthave OperatorPolicy o", "musthave OperatorGroup <templated>/", "musthave Subscription <templated>/ptp"}, wanted("musthave"))
	alike(t, "forbidden", []string{"mustnothave OperatorPolicy o"}, wanted("mustnothave"))
}

func TestOperatorPolicyCheck(t *testing.T) {
	t.Parallel()
	alike(t, "sound", 0, len(operatorRow.Check(partOf(t, "removalBehavior: {operatorGroups: DeleteIfUnused, subscriptions: '{{hub .X hub}}'}"))))
	for spec, want := range map[string]string{
		"removalBehavior: {operatorGroups: Delete}":        `removalBehavior.operatorGroups "Delete"`,
		"removalBehavior: {subscriptions: DeleteIfUnused}": `removalBehavior.subscriptions "DeleteIfUnused"`,
		"versions: v1": "spec.versions cannot be a YAML string",
	} {
		objections := operatorRow.Check(partOf(t, spec))
		if len(objections) != 1 {
			t.Fatalf("%s: got %v", spec, objections)
		}
		testkit.Contains(t, objections[0].Message, want)
	}
}

func TestEvaluationLags(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind   *kube.Kind
		status string
		want   bool
	}{
		{api.OperatorPolicy, "observedGeneration: 1", true},
		{api.OperatorPolicy, "observedGeneration: 2", false},
		{api.OperatorPolicy, "compliant: Compliant", false},
		{api.ConfigurationPolicy, "lastEvaluatedGeneration: 1", true},
		{api.Policy, "observedGeneration: 1", false},
	} {
		template := c.kind.New("sno1", "t").WithStatus(partOf(t, c.status))
		template.Generation = 2
		alike(t, c.kind.Name+" with "+c.status, c.want, api.EvaluationLags(template))
	}
}
