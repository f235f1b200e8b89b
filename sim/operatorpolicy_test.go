package sim

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

const (
	ptpSubscription = "name: ptp-operator, namespace: openshift-ptp, channel: stable, source: redhat-operators, sourceNamespace: openshift-marketplace"
	ptpConfig       = "{apiVersion: ptp.openshift.io/v1, kind: PtpConfig, metadata: {name: slave, namespace: openshift-ptp}}"
	olmVersion      = "operators.coreos.com/v1alpha1"
)

// installs returns an OperatorPolicy with the fields of its subscription, and more of its spec.
func installs(subscription, spec string) string {
	return "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: ptp}, spec: {complianceType: musthave, upgradeApproval: None, " +
		"operatorGroup: {name: g, targetNamespaces: [openshift-ptp]}, subscription: {" + subscription + "}, " + spec + "}}"
}

func enforcedInstall(subscription, spec string) string {
	return testkit.Policy{Name: "install", Enforce: true, Template: installs(subscription, spec)}.String()
}

// mustFailFirstWith checks the first finding, and that it is of all the clusters.
func (f finished) mustFailFirstWith(t *testing.T, class string, parts ...string) {
	t.Helper()
	if f.Verdict != result.Failed || f.Findings[0].Class != class || f.Findings[0].Clusters != f.Clusters.Total {
		t.Fatalf("want an error of class %s on every cluster, got %s", class, f)
	}
	testkit.Contains(t, f.Findings[0].Message+" "+f.Findings[0].Try, parts...)
}

func TestAnOperatorPolicyInstallsWhatALaterPolicyNeeds(t *testing.T) {
	t.Parallel()
	config := testkit.Policy{Name: "config", Wave: "10", Objects: []string{ptpConfig}}.String()
	for name, subscription := range map[string]string{"in full": ptpSubscription, "by defaults": "name: ptp-operator, namespace: openshift-ptp"} {
		f := runText(t, enforcedInstall(subscription, "")+config).mustPass(t)
		testkit.Contains(t, f.onSNO(olmVersion, "Subscription", "openshift-ptp", "ptp-operator"), `"installPlanApproval":"Manual"`, `"installedCSV":"ptp-operator.`)
		if len(f.Findings) > 0 {
			t.Errorf("%s: %s", name, f)
		}
	}
}

func TestAPolicyThatNeedsItsKindWaitsBehindAnInvalidOperatorPolicy(t *testing.T) {
	t.Parallel()
	config := testkit.Policy{Name: "config", Wave: "10", Objects: []string{ptpConfig}}.String()
	f := runText(t, enforcedInstall(ptpSubscription+", installPlanApproval: Manual", "")+config)
	f.mustFailFirstWith(t, result.ClassRejected, "installPlanApproval is prohibited")
	testkit.Contains(t, f.String(), "ztp.config waits behind it.")
}

func TestVersionsDecideHowFarAnOperatorPolicyUpgrades(t *testing.T) {
	t.Parallel()
	index := `{"schema": "olm.package", "name": "ptp-operator", "defaultChannel": "stable"}
		{"schema": "olm.channel", "package": "ptp-operator", "name": "stable", "entries": [{"name": "ptp.v1"}, {"name": "ptp.v2", "replaces": "ptp.v1"}, {"name": "ptp.v3", "replaces": "ptp.v2"}]}`
	for version := 1; version <= 3; version++ {
		index += fmt.Sprintf(`{"schema": "olm.bundle", "package": "ptp-operator", "name": "ptp.v%d", "image": "example.com/ptp:%[1]d",
			"properties": [{"type": "olm.package", "value": {"packageName": "ptp-operator", "version": "%[1]d.0.0"}}]}`, version)
	}
	runWith := func(subscription, spec string) finished {
		policy := strings.Replace(enforcedInstall(subscription, spec), "upgradeApproval: None", "upgradeApproval: Automatic", 1)
		dir := testkit.Folder(t, "p.yaml", policy, "index.json", index, "s.yaml", testkit.Scenario("policies: [p.yaml]", "catalogs: [{path: index.json}]"))
		return runNamed(t, filepath.Join(dir, "s.yaml"), scenarios.Options{}, Options{})
	}
	f := runWith(ptpSubscription+", startingCSV: ptp.v1", "versions: [ptp.v2]").mustPass(t)
	testkit.Contains(t, f.onSNO(olmVersion, "Subscription", "openshift-ptp", "ptp-operator"), `"installedCSV":"ptp.v2"`, `"currentCSV":"ptp.v3"`)
	runWith(ptpSubscription, "versions: [ptp.v2]").mustFailFirstWith(t, result.ClassUnmet, "withholds its approval", "approval for [ptp.v3] is required")
}

func TestTALMTakesNoInformPolicyWithAnOperatorPolicy(t *testing.T) {
	t.Parallel()
	other := testkit.Policy{Name: "other", Wave: "1", Objects: []string{testkit.ConfigMap("m", "v")}}.String()
	f := runText(t, other+testkit.Policy{Name: "install", Wave: "2", Template: installs(ptpSubscription, "")}.String())
	f.mustFailFirstWith(t, result.ClassRejected, "Invalid managed policies: [install]", "Set remediationAction: enforce on ztp.install", "no wave")
	if f.onSNO("v1", "ConfigMap", "default", "m") != "" {
		t.Error("the CGU enforced its other policy")
	}
	runText(t, other+testkit.Policy{Name: "install", Wave: "2", Enforce: true, Template: installs(ptpSubscription, "")}.String()).mustPass(t)
}

func TestOperatorPoliciesGoDownWithConfigPolicy(t *testing.T) {
	t.Parallel()
	f := runText(t, enforcedInstall(ptpSubscription, ""), "deadline: 1h", "faults: [{type: restart, agent: config-policy, at: 0s, for: 2h}]")
	f.mustFailFirstWith(t, result.ClassStaleStatus, "blank from the first hop, its OperatorPolicy", "Check that config-policy runs")
}

func TestAnOperatorPolicyThatMissesAChangeIsNotBelieved(t *testing.T) {
	t.Parallel()
	f := runText(t, enforcedInstall(ptpSubscription, ""), "deadline: 2h", "faults: [{type: watch-lost, agent: config-policy, at: 50m, for: 2h}]",
		"timeline: [{at: 1h, clusters: all, delete: {apiVersion: "+olmVersion+", kind: Subscription, metadata: {name: ptp-operator, namespace: openshift-ptp}}}]")
	f.mustFailFirstWith(t, result.ClassFalseSuccess, "says Compliant, and the cluster does not meet it", "Subscription openshift-ptp/ptp-operator")
}

func TestAnOperatorPolicyThatIsEditedAndNotEvaluatedIsNotBelieved(t *testing.T) {
	t.Parallel()
	edited := filepath.Join(testkit.Folder(t, "v2.yaml", enforcedInstall(ptpSubscription, "severity: high")), "v2.yaml")
	f := runText(t, enforcedInstall(ptpSubscription, ""), "faults: [{type: restart, agent: config-policy, at: 20m, for: 100h}]", "timeline: [{at: 30m, policies: ["+edited+"]}]", "deadline: 2h")
	f.mustFailFirstWith(t, result.ClassStaleStatus, "ztp.install")
}

func TestTheOperatorGroupThatAnOperatorPolicyMakesIsOneFinding(t *testing.T) {
	t.Parallel()
	withoutGroup := strings.Replace(enforcedInstall(ptpSubscription, ""), "operatorGroup: {name: g, targetNamespaces: [openshift-ptp]}, ", "", 1)
	runText(t, withoutGroup).mustFailFirstWith(t, result.ClassLifecycle, "ended Failed", "the generated OperatorGroup in openshift-ptp", "spec.operatorGroup")
}

func TestAReleaseWithoutOperatorPolicyDoesNotServeIt(t *testing.T) {
	t.Parallel()
	runText(t, enforcedInstall(ptpSubscription, ""), "release: acm-2.7").mustFailFirstWith(t, result.ClassReference, `no matches for kind "OperatorPolicy"`, "release")
}

func TestARuleStandsInForTheOperatorPolicyController(t *testing.T) {
	t.Parallel()
	f := runText(t, enforcedInstall(ptpSubscription, ""),
		"operators: [{rules: [{when: {apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy}, status: {compliant: Compliant}}]}]").mustPass(t)
	testkit.Contains(t, f.String(), "tests the rule, and not the cluster")
	if made := f.onSNO(olmVersion, "Subscription", "openshift-ptp", "ptp-operator"); made != "" {
		t.Errorf("the model acted too: %s", made)
	}
}

func TestAnOperatorPolicyShowsNothingFromASecret(t *testing.T) {
	t.Parallel()
	secret := testkit.Policy{Name: "secret", Enforce: true, Objects: []string{"{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default}, stringData: {k: qz7x}}"}}.String()
	const value = `'{{ fromSecret "default" "s" "k" | base64dec }}'`
	for _, subscription := range []string{
		strings.Replace(ptpSubscription, "redhat-operators", value, 1),
		ptpSubscription + ", startingCSV: " + value,
		ptpSubscription + ", config: {env: [{name: TOKEN, value: " + value + "}]}",
	} {
		dir := testkit.Folder(t, "p.yaml", secret+enforcedInstall(subscription, ""), "s.yaml", testkit.Scenario("policies: [p.yaml]", "deadline: 20m"))
		f := runNamed(t, filepath.Join(dir, "s.yaml"), scenarios.Options{}, Options{Out: dir, Dump: []string{"sno00001"}})
		shown := f.String() + testkit.Read(t, dir, "objects", "sno00001.yaml")
		if !strings.Contains(f.onSNO(olmVersion, "Subscription", "openshift-ptp", "ptp-operator"), "qz7x") || strings.Contains(shown, "qz7x") {
			t.Errorf("with %s, the value did not arrive, or is shown", subscription)
		}
	}
}

func TestAnUnmodelledKindIsNeverBlamedOnStatusSync(t *testing.T) {
	t.Parallel()
	const certificates = "{apiVersion: policy.open-cluster-management.io/v1, kind: CertificatePolicy, metadata: {name: c}}"
	beside := certificates + "}, {objectDefinition: {apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, metadata: {name: m}, spec: {}}"
	for _, template := range []string{certificates, beside} {
		for _, p := range []testkit.Policy{{}, {Wave: "1"}, {Enforce: true}, {Enforce: true, Wave: "1"}} {
			p.Name, p.Template = "p", template
			f := runText(t, p.String(), "deadline: 30m")
			first := f.Findings[0]
			unmodelled := first.Class == result.ClassUnmodelled || slices.ContainsFunc(first.Effects, func(e result.Effect) bool { return e.Class == result.ClassUnmodelled })
			if f.Verdict != result.Failed || !unmodelled || strings.Contains(f.String(), fmt.Sprintf("%q", result.ClassStaleStatus)) {
				t.Errorf("%s\ngot %s", p, f)
			}
		}
	}
}
