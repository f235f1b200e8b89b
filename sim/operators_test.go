package sim

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

// subscribing is a policy that enforces a Subscription and its OperatorGroup, and checks no status.
func subscribing(group, spec string) string {
	return policy{Name: "p", Enforce: true, Objects: []string{
		"{apiVersion: v1, kind: Namespace, metadata: {name: ops}}",
		"{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: g, namespace: ops}, spec: {" + group + "}}",
		"{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: s, namespace: ops}, spec: {source: redhat-operators, sourceNamespace: openshift-marketplace, " + spec + "}}",
	}}.String()
}

const ownNamespace = "targetNamespaces: [ops]"

func (f finished) subscription() string {
	return f.onSNO(api.Subscription.APIVersion, api.Subscription.Name, "ops", "s")
}

func TestARunWaitsForAnOperatorToFail(t *testing.T) {
	t.Parallel()
	const slow = "timings: {installPlan: 10m}"
	f := runText(t, subscribing("", "name: ptp-operator"), oneSNO, slow)
	if f.Verdict != result.Failed || f.Clusters.Converged != 1 {
		t.Fatalf("want an error beside a Compliant policy: %s", f)
	}
	testkit.Contains(t, f.Findings[0].Message, "ended Failed", "OperatorGroup ops/g", "AllNamespaces")
	runText(t, subscribing(ownNamespace, "name: ptp-operator"), oneSNO, slow).mustPass(t)
}

const radioIndex = `
kind: PackageManifest
status:
  packageName: radio
  defaultChannel: stable
  channels:
    - name: stable
      currentCSV: radio.v2.0.0
      currentCSVDesc: {version: 2.0.0, customresourcedefinitions: {owned: [{name: radios.example.com, version: v1, kind: Radio}]}}
`

func withRadioIndex(t *testing.T) string {
	t.Helper()
	return "catalogs: [{path: " + filepath.Join(testkit.Folder(t, "index.yaml", radioIndex), "index.yaml") + "}]"
}

func TestACatalogSaysNoBehindACompliantPolicy(t *testing.T) {
	t.Parallel()
	for spec, want := range map[string]string{
		"name: radio, channel: stabel":           `has no channel "stabel". Did you mean stable?`,
		"name: raido":                            `has no package "raido". Did you mean radio?`,
		"name: radio, startingCSV: radio.v1.0.0": `has no startingCSV "radio.v1.0.0"`,
	} {
		f := runText(t, subscribing("", spec), oneSNO, withRadioIndex(t))
		if f.Verdict != result.Failed {
			t.Fatalf("%s passes", spec)
		}
		testkit.Contains(t, f.Findings[0].Message+" "+f.Findings[0].Try, want)
	}
}

func TestACatalogsKindIsServedOnlyOnceItsOperatorIsInstalled(t *testing.T) {
	t.Parallel()
	radio := policy{Name: "radio", Enforce: true, Objects: one("{apiVersion: example.com/v1, kind: Radio, metadata: {name: r}}")}.String()
	f := runText(t, radio+subscribing("", "name: radio"), oneSNO, withRadioIndex(t)).mustPass(t)
	if len(f.Findings) != 0 || f.onSNO("example.com/v1", "Radio", "", "r") == "" {
		t.Errorf("want a cluster-scoped Radio and no finding: %s", f)
	}
	f = runText(t, radio, oneSNO, withRadioIndex(t))
	testkit.Contains(t, f.Findings[0].Message+f.Findings[0].Try, "needs the kind Radio", "radio brings it")
}

func TestATemplateMayNameACatalogsPackage(t *testing.T) {
	t.Parallel()
	const names = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: names, namespace: ztp}, data: {package: radio}}\n"
	f := runText(t, names+subscribing("", `name: '{{hub fromConfigMap "" "names" "package" hub}}'`), oneSNO, withRadioIndex(t)).mustPass(t)
	testkit.Contains(t, f.subscription(), `"installedCSV":"radio.v2.0.0"`)
}

func TestAChannelFromASecretStaysWithheld(t *testing.T) {
	t.Parallel()
	const secret = "timeline: [{at: 3m, clusters: all, apply: {apiVersion: v1, kind: Secret, metadata: {name: c, namespace: default}, stringData: {channel: quiet}}}]"
	policies := subscribing("", `name: radio, channel: '{{ fromSecret "default" "c" "channel" | base64dec }}'`)
	f := runText(t, policies, oneSNO, secret, withRadioIndex(t))
	if text := f.String(); !strings.Contains(text, "has no channel") || strings.Contains(text, "quiet") {
		t.Errorf("got %s", text)
	}
}

// Each plan is one hop. The heads are those of the corpus's own table, and the hops were counted from the files.
func TestCorpusCatalogsInstallAndUpgrade(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		pkg, group, head, from string
		hops                   int
	}{
		{"aws-neuron-operator", "", "v1.2.0", "v0.0.1", 11},
		{"ecr-secret-operator", "", "v0.5.0", "v0.3.2", 1},
		{"gatekeeper-operator-product", "", "v3.21.0", "v3.17.0", 1},
		{"kueue-operator", "", "v1.4.1", "v1.4.0", 1},
		{"lvms-operator", ownNamespace, "v0.0.1", "v0.0.1", 0},
	} {
		t.Run(c.pkg, func(t *testing.T) {
			t.Parallel()
			given := []string{oneSNO, "catalogs: [{path: " + testkit.Corpus(t, "catalogs", c.pkg) + "}]", "crds: [" + testkit.Corpus(t, "crds-sno") + "]"}
			for start, plans := range map[string]int{"": 1, ", startingCSV: " + c.pkg + "." + c.from: 1 + c.hops} {
				f := runText(t, subscribing(c.group, "name: "+c.pkg+start), given...).mustPass(t)
				testkit.Contains(t, f.subscription(), `"installedCSV":"`+c.pkg+"."+c.head+`"`, fmt.Sprintf(`"installPlanGeneration":%d`, plans), "AtLatestKnown")
				testkit.Contains(t, f.onSNO(api.CSV.APIVersion, api.CSV.Name, "ops", c.pkg+"."+c.head), `"phase":"Succeeded"`)
				if len(f.Findings) != 0 {
					t.Errorf("%s", f)
				}
			}
		})
	}
}

func TestAnUpgradeThatNobodyApprovesIsToldOfUnlessItIsPinned(t *testing.T) {
	t.Parallel()
	const older = "catalogs: [{path: %s}]"
	index := strings.Replace(radioIndex, "      currentCSVDesc", "      entries: [{name: radio.v1.0.0, version: 1.0.0}]\n      currentCSVDesc", 1) +
		"    - {name: fast, currentCSV: radio.v3.0.0, currentCSVDesc: {version: 3.0.0}}\n"
	catalogs := fmt.Sprintf(older, filepath.Join(testkit.Folder(t, "index.yaml", index), "index.yaml"))
	pinned := func(channel string) string {
		return policy{Name: "p", Enforce: true, Template: "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: radio}, " +
			"spec: {complianceType: musthave, upgradeApproval: None, subscription: {name: radio, startingCSV: radio.v1.0.0, channel: " + channel + "}}}"}.String()
	}
	if f := runText(t, pinned("stable"), oneSNO, catalogs).mustPass(t); len(f.Findings) != 0 {
		t.Errorf("pinned: %s", f)
	}
	moved := "timeline: [{at: 1h, policies: [" + filepath.Join(testkit.Folder(t, "v2.yaml", pinned("fast")), "v2.yaml") + "]}]"
	testkit.Contains(t, runText(t, pinned("stable"), oneSNO, catalogs, moved).mustPass(t).String(), "stays at radio.v1.0.0", "nobody approved its upgrade")
}

func TestSRIOVDoesNothingWithoutItsConfig(t *testing.T) {
	t.Parallel()
	const version = "apiVersion: sriovnetwork.openshift.io/v1, "
	policies := subscribing(ownNamespace, "name: sriov-network-operator") +
		policy{Name: "nic", Enforce: true, Objects: one("{" + version + "kind: SriovNetworkNodePolicy, metadata: {name: du, namespace: ops}, spec: {resourceName: du, numVfs: 2, nicSelector: {vendor: '8086'}}}")}.String() +
		policy{Name: "state", Objects: one("{" + version + "kind: SriovNetworkNodeState, metadata: {namespace: ops}}")}.String()
	f := runText(t, policies, oneSNO)
	testkit.Contains(t, f.Findings[0].Message, "makes only once SriovOperatorConfig default exists")
	testkit.Contains(t, f.String(), "without which the SR-IOV operator does nothing")
	if f = runText(t, policies, "fleet: [{name: sno, count: 1, install: preinstalled, version: 4.14.3}]").mustPass(t); len(f.Findings) != 0 {
		t.Errorf("before 4.16: %s", f)
	}
}

func TestALaterVersionThatNoListedHopLeadsToIsToldOf(t *testing.T) {
	t.Parallel()
	index := strings.Replace(radioIndex, "      currentCSVDesc", "      entries: [{name: radio.v1.0.0, version: 1.0.0}]\n      currentCSVDesc", 1)
	catalogs := "catalogs: [{path: " + filepath.Join(testkit.Folder(t, "index.yaml", index), "index.yaml") + "}]"
	listing := func(versions string) finished {
		return runText(t, policy{Name: "p", Enforce: true, Template: "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: radio}, " +
			"spec: {complianceType: musthave, upgradeApproval: Automatic, subscription: {name: radio, startingCSV: radio.v1.0.0}, versions: [" + versions + "]}}"}.String(), oneSNO, catalogs)
	}
	for _, versions := range []string{"radio.v1.0.0", "radio.v0.9.0, radio.v1.0.0", "radio.v1.0.0, radio.v2.0.0"} {
		if f := listing(versions).mustPass(t); len(f.Findings) != 0 {
			t.Errorf("%s: %s", versions, f)
		}
	}
	for _, versions := range []string{"radio.v1.0.0, radio.v20.0", "radio.v3.0.0"} {
		f := listing(versions)
		if len(f.Findings) != 1 {
			t.Fatalf("%s: %s", versions, f)
		}
		testkit.Contains(t, f.Findings[0].Try, "only through radio.v2.0.0")
	}
}

func TestAWrongVersionOfAnOperatorsKindIsNamed(t *testing.T) {
	t.Parallel()
	network := policy{Name: "net", Enforce: true, Objects: one("{apiVersion: sriovnetwork.openshift.io/v1beta1, kind: SriovNetwork, metadata: {name: fh, namespace: ops}}")}.String()
	f := runText(t, network+subscribing(ownNamespace, "name: sriov-network-operator"), oneSNO, "deadline: 1h")
	if len(f.Findings) != 2 {
		t.Fatalf("got %s", f)
	}
	testkit.Contains(t, f.Findings[0].Message, "and the cluster serves it in sriovnetwork.openshift.io/v1.")
	testkit.Contains(t, f.Findings[1].Try, "sriovnetwork.openshift.io/v1 SriovNetwork?")
}

func mirrorCatalog(image string) []string {
	return one("{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: mirror, namespace: openshift-marketplace}, spec: {sourceType: grpc, image: " + image + "}}")
}

func TestACatalogsPlaceholderImageFailsTheRun(t *testing.T) {
	t.Parallel()
	f := runText(t, policy{Name: "catalog", Enforce: true, Objects: mirrorCatalog("$imageUrl")}.String(), oneSNO)
	if f.Verdict != result.Failed || len(f.Findings) != 1 {
		t.Fatalf("got %s", f)
	}
	testkit.Contains(t, f.Findings[0].Message+f.Findings[0].Source, "not a valid image reference", "policies.yaml:")
}

func TestACatalogInALaterWaveIsAnOrderingFault(t *testing.T) {
	t.Parallel()
	const subscription = "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: s, namespace: openshift-operators}, " +
		"spec: {name: metallb-operator, source: mirror, sourceNamespace: openshift-marketplace}, status: {state: AtLatestKnown}}"
	withCatalogIn := func(wave string) finished {
		catalog := policy{Name: "catalog", Wave: wave, Objects: mirrorCatalog("registry.example.com/index:v1")}
		return runText(t, policy{Name: "operator", Wave: "2", Objects: one(subscription)}.String()+catalog.String(), oneSNO)
	}
	withCatalogIn("1").mustPass(t)
	first := withCatalogIn("3").Findings[0]
	testkit.Contains(t, first.Class+": "+first.Message, "ordering: ", "which only the later policy ztp.catalog makes")
}
