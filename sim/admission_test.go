package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
)

const soundProfile = `{apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {name: du}, spec: {
  cpu: {reserved: "0-1", isolated: "2-7"}, nodeSelector: {node-role.kubernetes.io/master: ""},
  hugepages: {defaultHugepagesSize: 1G, pages: [{size: 1G, count: 4}]}}}`

func duPolicy(objects ...string) string {
	return testkit.Policy{Name: "du", Enforce: true, Objects: objects}.String()
}

func profileWith(from, to string) string { return strings.Replace(soundProfile, from, to, 1) }

// bySeverity returns the messages of the findings of one severity.
func (f finished) bySeverity(severity string) (found []string) {
	for _, finding := range f.Findings {
		if finding.Severity == severity {
			found = append(found, finding.Message)
		}
	}
	return found
}

func (f finished) firstError(t *testing.T) string {
	t.Helper()
	errors := f.bySeverity(result.Error)
	if len(errors) == 0 || f.Verdict != result.Failed {
		t.Fatalf("the run did not fail: %s", f)
	}
	return errors[0]
}

func TestABadPerformanceProfileIsCaughtWithoutItsCRD(t *testing.T) {
	t.Parallel()
	if f := runText(t, duPolicy(soundProfile)).mustPass(t); f.bySeverity(result.Warning) != nil {
		t.Errorf("the sound one gets %s", f)
	}
	for _, c := range [][3]string{
		{`"0-1"`, `"0-3"`, "spec.cpu: Forbidden: reserved and isolated cpus overlap: [2 3]"},
		{`"0-1"`, `""`, `spec.cpu.reserved: Invalid value: "": reserved CPUs can not be empty`},
		{"{size: 1G", "{size: 1Gb", `spec.hugepages.pages: Invalid value: "1Gb": The compatible huge page sizes`},
		{"defaultHugepagesSize", "defaultHugePagesSize", `unknown field "spec.hugepages.defaultHugePagesSize" (did you mean "defaultHugepagesSize"?)`},
		{"count: 4", "count: '4'", "spec.hugepages.pages[0].count in body must be of type integer"},
	} {
		f := runText(t, duPolicy(profileWith(c[0], c[1])))
		testkit.Contains(t, f.firstError(t), "the SNO refused config-policy's create of PerformanceProfile du", c[2])
		if errors := f.bySeverity(result.Error); len(errors) != 1 {
			t.Errorf("one mistake gives %q", errors)
		}
	}
}

func TestABadRevisionOfAProfileIsRefused(t *testing.T) {
	t.Parallel()
	const fleet = "fleet: [{name: sno, count: 1, install: preinstalled, objects: [objects.yaml]}]"
	f := runFleet(t, fleet, []string{profileWith(`"0-1"`, `"0-2"`)}, "objects.yaml", soundProfile)
	testkit.Contains(t, f.firstError(t), "update of PerformanceProfile du", "reserved and isolated cpus overlap: [2]")
}

// fromTemplate has the fields of hugepages come from a template, where loading cannot see them.
func fromTemplate(fields string) string {
	return duPolicy(profileWith("{defaultHugepagesSize: 1G, pages: [{size: 1G, count: 4}]}", `'{{ "{`+strings.ReplaceAll(fields, `"`, `\"`)+`}" | toLiteral }}'`))
}

func TestFieldsThatComeFromATemplateAreChecked(t *testing.T) {
	t.Parallel()
	slip := fromTemplate(`"defaultHugePagesSize": "1G"`)
	testkit.Contains(t, runText(t, slip).firstError(t), `"spec.hugepages.defaultHugePagesSize" (did you mean "defaultHugepagesSize"?)`)

	warnings := runText(t, fromTemplate(`"transparent": true`)).mustPass(t).bySeverity(result.Warning)
	testkit.Contains(t, strings.Join(warnings, "\n"), `An SNO takes PerformanceProfile du with the unknown field "spec.hugepages.transparent"`)
}

func TestAnEarlierReleasePrunesAMisspeltField(t *testing.T) {
	t.Parallel()
	f := runText(t, duPolicy(profileWith("cpu:", "realtimeKernel: {enabled: true}, cpu:")), "release: acm-2.7")
	testkit.Contains(t, f.firstError(t), "realtimeKernel")
	testkit.Contains(t, f.String(), "The server dropped part of the PerformanceProfile", `did you mean \"realTimeKernel\"?`)
	if stored := f.onSNO("performance.openshift.io/v2", "PerformanceProfile", "", "du"); stored == "" || strings.Contains(stored, "realtimeKernel") {
		t.Errorf("the SNO has %q", stored)
	}
}

func TestAFieldOfAnotherReleaseIsOneWarning(t *testing.T) {
	t.Parallel()
	warnings := runText(t, duPolicy(profileWith("cpu: {", `cpu: {ovsDpdk: "8", `))).mustPass(t).bySeverity(result.Warning)
	if len(warnings) != 1 {
		t.Fatalf("got the warnings %q", warnings)
	}
	testkit.Contains(t, warnings[0], `unknown field "spec.cpu.ovsDpdk"`, "unless it is of a release that has it")
}

func TestAMisspeltFieldThatNoWriteShowsIsStillAnError(t *testing.T) {
	t.Parallel()
	policy := strings.Replace(duPolicy(profileWith("nodeSelector", "nodeselector")), "musthave", "mustnothave", 1)
	testkit.Contains(t, runText(t, policy).firstError(t), `unknown field "spec.nodeselector"`, `did you mean "nodeSelector"?`)

	elsewhere := strings.Replace(policy, "spec: {}}", "spec: {clusterSelector: {matchLabels: {common: other}}}}", 1)
	f := runText(t, elsewhere+testkit.Policy{Name: "other", Enforce: true, Objects: []string{soundProfile}}.String()).mustPass(t)
	testkit.Contains(t, f.String(), "spec.nodeselector")
}

// sriov serves the operator's kinds from the start.
func sriov(t *testing.T, webhookOn bool, resource string) finished {
	const group, where = "{apiVersion: sriovnetwork.openshift.io/v1, kind: ", "namespace: openshift-sriov-network-operator"
	config := fmt.Sprintf(group+"SriovOperatorConfig, metadata: {name: default, %s}, spec: {enableOperatorWebhook: %t}}", where, webhookOn)
	policy := fmt.Sprintf(group+"SriovNetworkNodePolicy, metadata: {name: %%s, %s}, spec: {resourceName: %%s, numVfs: 8, nicSelector: {pfNames: [%%[1]s]}}}", where)
	return runFleet(t, "fleet: [{name: sno, count: 2, install: preinstalled, objects: [objects.yaml]}]",
		[]string{fmt.Sprintf(policy, "ens1", resource)}, "objects.yaml", config+"\n---\n"+fmt.Sprintf(policy, "ens2", "du_mh"))
}

func TestABadSRIOVPolicyIsRefusedOrWarnedOf(t *testing.T) {
	t.Parallel()
	const cause = `resource name "du-fh" contains invalid characters`
	testkit.Contains(t, sriov(t, true, "du-fh").firstError(t), "SriovNetworkNodePolicy openshift-sriov-network-operator/ens1", cause)

	f := sriov(t, false, "du-fh").mustPass(t)
	at := slices.IndexFunc(f.Findings, func(finding result.Finding) bool { return strings.Contains(finding.Message, cause) })
	if at < 0 || f.Findings[at].Severity != result.Warning {
		t.Fatalf("there is no warning: %s", f)
	}
	testkit.Contains(t, f.Findings[at].Message, "enableOperatorWebhook", "spec.resourceName")
	testkit.Contains(t, f.Findings[at].Source, "policies.yaml:")
	if f := sriov(t, false, "du_fh").mustPass(t); f.bySeverity(result.Warning) != nil {
		t.Errorf("the sound one gets %s", f)
	}
}

const siteRule = `admission:
  - apiVersion: v1
    kind: ConfigMap
    rules:
      - when: object.metadata.name == 'site'
        require: size(object.data.key) == 3
        field: data.key
        message: it has ${size(object.data.key)} letters from ${object.data.key.substring(1)} on`

func TestAScenariosOwnRuleRefusesAWrite(t *testing.T) {
	t.Parallel()
	runText(t, duPolicy(testkit.ConfigMap("site", "bos")), siteRule).mustPass(t)
	f := runText(t, duPolicy(testkit.ConfigMap("site", "boston")), siteRule)
	testkit.Contains(t, f.firstError(t), `ConfigMap "site" is invalid: data.key: Invalid value: "boston": it has 6 letters from oston on`)
}

func TestARefusalShowsNothingThatCameFromASecret(t *testing.T) {
	t.Parallel()
	const secret = "---\n{apiVersion: v1, kind: Secret, metadata: {name: pin, namespace: %s}, stringData: {pin: zqxjv}}\n"
	onHub := duPolicy(testkit.ConfigMap("site", `{{hub fromSecret "" "pin" "pin" | base64dec hub}}`)) + fmt.Sprintf(secret, "ztp")
	onSNO := duPolicy(testkit.ConfigMap("site", `{{ fromSecret "default" "pin" "pin" | base64dec }}`)) +
		testkit.Policy{Name: "pin", Enforce: true, Objects: []string{strings.TrimSpace(fmt.Sprintf(secret, "default")[4:])}}.String()
	for _, policies := range []string{onHub, onSNO} {
		f := runText(t, policies, siteRule)
		if testkit.Contains(t, f.firstError(t), "letters from"); strings.Contains(f.String(), "qxjv") {
			t.Errorf("the Secret shows: %s", f)
		}
	}
}

func TestARefusedWriteIsTriedAgainOnceTheOtherObjectIsGone(t *testing.T) {
	t.Parallel()
	const old = "{apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {name: old}}"
	fleet := "fleet: [{name: sno, count: 1, install: preinstalled, objects: [objects.yaml]}]\ntimeline: [{at: 1h, clusters: all, delete: " + old + "}]"
	f := runFleet(t, fleet, []string{soundProfile}, "objects.yaml", profileWith("name: du", "name: old")).mustPass(t)
	if f.API.SpokeRejected == 0 {
		t.Error("the second profile was never refused")
	}
}

func TestACreationThatAWebhookForbadeIsTriedAgainToo(t *testing.T) {
	t.Parallel()
	const rule = "admission: [{apiVersion: v1, kind: ConfigMap, rules: [{require: \"!others.exists(o, o.metadata.name == 'lock') || object.metadata.name != 'a'\", message: locked}]}]"
	steps := fmt.Sprintf("timeline: [{at: 1h, clusters: all, delete: %s}]", configMap("lock", "1"))
	f := runFleet(t, "fleet: [{name: sno, count: 1, install: preinstalled, objects: [objects.yaml]}]\n"+rule+"\n"+steps, one(configMap("a", "1")), "objects.yaml", configMap("lock", "1")).mustPass(t)
	if f.API.SpokeRejected == 0 {
		t.Error("the ConfigMap was never refused")
	}
}

// Upstream's example reserves the CPUs 52 and 53, and isolates 34 to 63.
func TestCorpusCurrentProfileOverlapsItsCPUs(t *testing.T) {
	t.Parallel()
	f := runText(t, "", "policies: ["+testkit.Corpus(t, "profiles/du-current/source/acmpolicygenerator")+"]",
		`fleet: [{name: sno, count: 1, labels: {common: true, du-profile: latest, group-du-sno: "", group-du-sno-zone: zone-1, hardware-type: hw-type-platform-1}}]`)
	testkit.Contains(t, strings.Join(f.bySeverity(result.Error), "\n"), "reserved and isolated cpus overlap: [52 53]")
}
