package scenarios

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
)

func operatorPolicy(metadata, spec, rest string) string {
	return "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: o, " + metadata + "}, " +
		"spec: {complianceType: musthave, upgradeApproval: None, " + spec + "}, " + rest + "}"
}

func TestOperatorPoliciesAreChecked(t *testing.T) {
	const subscription = "subscription: {name: ptp-operator, namespace: openshift-ptp}"
	holding := func(spec string) string { return edited(testkit.Policy{Template: operatorPolicy("", spec, "")}) }
	wrapping := func(rest string) string {
		return edited(testkit.Policy{Objects: []string{operatorPolicy("namespace: open-cluster-management-policies", subscription, rest)}})
	}
	checkSayings(t, map[string]saying{
		"sound":            says(asPolicies, holding(subscription+", severity: low, versions: [a]")),
		"for the run":      says(asPolicies, holding("subscription: {name: ptp-operator, chanel: stable}")),
		"removal":          says(asPolicies, holding(subscription+", removalBehavior: {operatorGroups: Delete}"), "refused", `removalBehavior.operatorGroups "Delete"`),
		"broken template":  says(asPolicies, holding(subscription+", versions: ['{{ nosuch }}']"), "refused", `function "nosuch" not defined`),
		"shared variable":  says(asPolicies, holding(`subscription: {name: ptp-operator, namespace: '{{ $n := "a" }}{{ $n }}', sourceNamespace: '{{ $n }}'}`)),
		"wrapped":          says(asPolicies, wrapping(""), "warning false-success", "Nothing checks the state of the OperatorPolicy"),
		"wrapped, checked": says(asPolicies, wrapping("status: {compliant: Compliant}")),
	})
}

func TestAStepMayNotAddATemplateThatNothingEvaluates(t *testing.T) {
	t.Parallel()
	const kind = "apiVersion: policy.open-cluster-management.io/v1, kind: CertificatePolicy"
	plain := testkit.Policy{Name: "p", Objects: []string{testkit.ConfigMap("m", "v")}}.String()
	silent := testkit.Policy{Name: "p", Template: "{" + kind + ", metadata: {name: c}}"}.String()
	for name, c := range map[string]struct {
		first, second, line string
		fails               bool
	}{
		"added":               {plain, silent, "", true},
		"there all along":     {silent, silent, "", false},
		"taken out":           {silent, plain, "", false},
		"a rule reports":      {plain, silent, "operators: [{rules: [{when: {" + kind + "}, status: {compliant: Compliant}}]}]", false},
		"the state goes away": {plain, silent, "release: acm-2.7", false},
	} {
		p, err := load(t, Options{}, "s.yaml", testkit.Scenario("policies: [first.yaml]", asRevision, c.line), "first.yaml", c.first, "p.yaml", c.second)
		testkit.Check(t, err)
		fails := false
		for _, r := range p.Remarks {
			fails = fails || r.Error && strings.Contains(r.Message, "A step adds a CertificatePolicy to Policy ztp/p")
		}
		if fails != c.fails {
			t.Errorf("%s: got %+v", name, p.Remarks)
		}
	}
}
