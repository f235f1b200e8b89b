package sim

import (
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

func TestWhatEndsBadlyOnANodeIsOneFinding(t *testing.T) {
	t.Parallel()
	const old = "fleet: [{name: sno, count: 1, install: preinstalled, version: 4.14.9}]"
	for name, c := range map[string]struct {
		fleet     string
		objects   []string
		converges bool
		finding   string
	}{
		"a pool that cannot render": {oneSNO, []string{performanceProfile("master", "0-1"), machineConfig("99-rt", "master", "kernelType: rt")}, true,
			"error: MachineConfigPool master ended Degraded (RenderDegraded), because of MachineConfig 99-rt: Failed to render"},
		"a node that cannot follow": {old, []string{machineConfig("99-fips", "master", "fips: true")}, false,
			"error: MachineConfigPool master ended Degraded (NodeDegraded), because of MachineConfig 99-fips: Node <cluster> is reporting: \"can't reconcile config rendered-master-… with"},
		"a paused pool": {oneSNO, []string{pausedPool(true), morePods}, false,
			"error: MachineConfigPool master is paused, so the node has not taken KubeletConfig pods. A reboot is pending."},
		"a profile without a pool": {oneSNO, []string{performanceProfile("radio", "0-1")}, true, "error: PerformanceProfile du ended Degraded (GettingMachineConfigPoolFailed)"},
		"a Tuned's include": {oneSNO, []string{performanceProfile("master", "0-1"), tunedPatch("openshift-node-performance-other")}, true,
			"ended Degraded (TunedError), because of Tuned openshift-cluster-node-tuning-operator/patch: Cannot find profile"},
		"a profile's pool selector": {oneSNO, []string{strings.Replace(performanceProfile("master", "0-1"), "spec: {", "spec: {machineConfigPoolSelector: {a: b}, ", 1)}, true,
			"error: KubeletConfig performance-du ended Failure, because of PerformanceProfile du: Error: could not find any"},
		"a profile for workers": {oneSNO, []string{performanceProfile("worker", "0-1")}, true, "warning: PerformanceProfile du reaches no node"},
		"a Tuned that includes a profile without a pool": {oneSNO, []string{performanceProfile("radio", "0-1"), tunedPatch("openshift-node-performance-du")}, true,
			"error: PerformanceProfile du ended Degraded (GettingMachineConfigPoolFailed)"},
		"a Tuned that loses": {oneSNO, []string{performanceProfile("master", "0-1"), strings.Replace(tunedPatch("openshift-node-performance-du"), "19", "21", 1)}, true,
			"patch never applies: it loses by priority to the Tuned of PerformanceProfile du."},
		"two Tuneds with one profile": {oneSNO, []string{
			performanceProfile("master", "0-1"), tunedPatch("openshift-node-performance-du"),
			strings.Replace(tunedPatch("openshift-node-performance-du,openshift-node"), "metadata: {name: patch", "metadata: {name: site", 1),
		}, true, "site defines the TuneD profile patch, which Tuned openshift-cluster-node-tuning-operator/patch has with other contents"},
		"a KubeletConfig beside a profile": {oneSNO, []string{performanceProfile("master", "0-1"), morePods}, true, "replaces the whole kubelet.conf of"},
		"an early disruption policy": {old, []string{
			"{apiVersion: operator.openshift.io/v1, kind: MachineConfiguration, metadata: {name: cluster}, spec: {nodeDisruptionPolicy: {sshkey: {actions: [{type: None}]}}}}",
		}, true, "warning: The nodeDisruptionPolicy of MachineConfiguration cluster has no effect"},
		"a generated object that is refused": {oneSNO + refusing("generated"), []string{morePods}, false,
			"error: A change of KubeletConfig pods never reached the node: the SNO refused machine-config-controller's create of MachineConfig 99-master-generated-kubelet"},
		"twins, and one that is none": {oneSNO, []string{
			machineConfig("a-master", "master", "kernelArguments: [a]"), machineConfig("a-worker", "worker", "kernelArguments: [b]"),
			machineConfig("copy", "worker", "kernelArguments: [a]"), machineConfig("lost", "mastr", "kernelArguments: [a]"),
		}, true, "warning: MachineConfig lost reaches no node: no pool selects it."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := runText(t, testkit.Policy{Name: "config", Enforce: true, Objects: c.objects}.String(), c.fleet, "deadline: 1h")
			if len(f.Findings) != 1 || (f.Clusters.Converged == 1) != c.converges {
				t.Fatalf("got %s", f)
			}
			testkit.Contains(t, f.Findings[0].Severity+": "+f.Findings[0].Message, c.finding)
			testkit.Contains(t, f.Findings[0].Source, "policies.yaml:")
		})
	}
}

func refusing(part string) string {
	return "\nadmission: [{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, rules: [{require: \"!object.metadata.name.contains('" + part + "')\", message: unwanted}]}]"
}

func TestARefusedRenderingIsNamedWithoutItsDigest(t *testing.T) {
	t.Parallel()
	f := runText(t, "", oneSNO+refusing("rendered"), "deadline: 1h", steps("10m apply "+morePods))
	testkit.Contains(t, f.Findings[0].Message, "create of MachineConfig rendered-master-… with 422", `"rendered-master-…" is invalid`)
}

func TestASlipIsOfferedItsNameUnlessItCameFromASecret(t *testing.T) {
	t.Parallel()
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: hw, namespace: ztp}, stringData: {parent: cpu-partitoning}}\n"
	for include, offered := range map[string]bool{"cpu-partitoning": true, "{{hub (lookup `v1` `Secret` `` `hw`).data.parent | base64dec hub}}": false} {
		policies := testkit.Policy{Name: "config", Enforce: true, Objects: []string{tunedPatch(include)}}.String()
		if !offered {
			policies = secret + policies
		}
		found := runText(t, policies, oneSNO, "deadline: 1h").Findings[0]
		testkit.Contains(t, found.Message, "Cannot find profile")
		if strings.Contains(found.Try, `"cpu-partitioning"`) != offered {
			t.Errorf("%s: try is %q", include, found.Try)
		}
	}
}

func TestAProfileThatIsNamedFromASecretIsWithheld(t *testing.T) {
	t.Parallel()
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: hw, namespace: ztp}, stringData: {name: walnut}}\n"
	const name = `'{{hub (lookup "v1" "Secret" "" "hw").data.name | base64dec hub}}'`
	meant := strings.Replace(tunedPatch("openshift-node"), "[{name: patch", "[{name: "+name, 1)
	meant = strings.Replace(meant, "profile: patch", "profile: wallnut", 1)
	loser := strings.NewReplacer("name: patch", "name: loser", "profile: patch", "profile: "+name).Replace(tunedPatch("openshift-node"))
	loser = strings.Replace(loser, "role: master", "role: none", 1)
	policy := testkit.Policy{Name: "config", Enforce: true, Objects: []string{meant, loser}}
	folder := testkit.Folder(t, "test.yaml", testkit.Scenario(oneSNO, "deadline: 30m", "policies: [p.yaml]"), "p.yaml", secret+policy.String())
	out := t.TempDir()
	runNamed(t, filepath.Join(folder, "test.yaml"), scenarios.Options{}, Options{Out: out})
	unzipped, err := gzip.NewReader(strings.NewReader(testkit.Read(t, out, "history.jsonl.gz")))
	if err != nil {
		t.Fatal(err)
	}
	recorded, err := io.ReadAll(unzipped)
	if err != nil {
		t.Fatal(err)
	}
	said := string(recorded)
	testkit.Contains(t, said, "Cannot find profile", `"profiles":["(secret from ztp/hw)"]`)
	for line := range strings.Lines(said) {
		if strings.Contains(line, "walnut") {
			t.Errorf("it is given away: %s", line)
		}
	}
}

func TestAChangeThatNoControllerTakesUpDoesNotConverge(t *testing.T) {
	t.Parallel()
	f := runText(t, "", oneSNO, "deadline: 1h", steps("10m apply "+morePods), "faults: [{type: restart, agent: machine-config-controller, at: 5m, for: 2h}]")
	if f.Clusters.Stalled != 1 {
		t.Fatalf("got %s", f)
	}
	testkit.Contains(t, f.Findings[0].Message, "no operator wrote MachineConfig 99-master-generated-kubelet")
}

func extraManifests(objects ...string) string {
	text := "  extraManifestsRefs: [{name: day0}]\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: day0, namespace: quayside}\ndata:\n"
	for i, object := range objects {
		text += fmt.Sprintf("  %d.yaml: |\n    %s\n", i, object)
	}
	return text
}

func TestWhatAnSNOIsInstalledWithCostsNoReboot(t *testing.T) {
	t.Parallel()
	const rule = "\noperators: [{rules: [{when: {apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig, name: pods}, create: [%s]}]}]"
	byLabel := strings.Replace(tunedPatch("openshift-node"), "machineConfigLabels: {machineconfiguration.openshift.io/role: master}", "match: [{label: cell}]", 1)
	site := strings.Replace(quayside, "      bmcAddress", "      nodeLabels: {cell: north}\n      bmcAddress", 1)
	for name, c := range map[string]struct {
		tuned    string
		hasTuneD bool
	}{"a Tuned for the pool": {tunedPatch("openshift-node-performance-du"), true}, "a Tuned for the site's label": {byLabel, false}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := runFleet(t, "fleet: [{name: edge, sites: site.yaml}]"+fmt.Sprintf(rule, machineConfig("by-rule", "master", "kernelArguments: [quiet]")),
				[]string{testkit.ConfigMap("a", "b")}, "site.yaml", site+extraManifests(morePods, performanceProfile("master", "0-1"), c.tuned)).mustPass(t)
			f.mustNotHaveRebooted(t)
			pool := f.onSNO("machineconfiguration.openshift.io/v1", "MachineConfigPool", "", "master")
			testkit.Contains(t, pool, "by-rule", "50-performance-du", "99-master-generated-kubelet-1")
			if strings.Contains(pool, "50-nto-master") != c.hasTuneD {
				t.Errorf("the pool is %s", pool)
			}
		})
	}
}

func TestAnExtraManifestThatCannotBeRenderedIsOneError(t *testing.T) {
	t.Parallel()
	tooNew := machineConfig("99-new", "master", "config: {ignition: {version: 3.5.0}}")
	f := runFleet(t, "fleet: [{name: edge, sites: site.yaml}]", []string{testkit.ConfigMap("a", "b")}, "site.yaml", quayside+extraManifests(tooNew))
	testkit.Contains(t, f.Findings[0].Severity+": "+f.Findings[0].Message, "error: Its pool cannot render the extra manifest MachineConfig 99-new", "unknown version")
	if strings.Contains(f.String(), "Degraded") {
		t.Errorf("it is told twice: %s", f)
	}
}

func TestWhatIsGeneratedFromASecretIsWithheld(t *testing.T) {
	t.Parallel()
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: hw, namespace: ztp}, stringData: {cpus: '1,3', kernel: walnut, role: pecan}}\n"
	from := func(key string) string {
		return `'{{hub (lookup "v1" "Secret" "" "hw").data.` + key + ` | base64dec hub}}'`
	}
	tuning := testkit.Policy{Name: "tuning", Enforce: true, Objects: []string{
		performanceProfile("master", from("cpus")), machineConfig("rt", "worker", "kernelType: "+from("kernel")),
		"{apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {name: lost}, spec: {cpu: {reserved: '0', isolated: '2'}, nodeSelector: {a/b: " + from("role") + "}}}",
	}}
	check := testkit.Policy{Name: "check", Objects: []string{machineConfig("50-nto-master", "master", "kernelArguments: [quiet]")}}
	folder := testkit.Folder(t, "test.yaml", testkit.Scenario(oneSNO, "deadline: 30m", "policies: [p.yaml]"), "p.yaml", secret+tuning.String()+check.String())
	out := t.TempDir()
	runNamed(t, filepath.Join(folder, "test.yaml"), scenarios.Options{}, Options{Out: out, Dump: []string{"sno00001"}})
	dumped := testkit.Read(t, out, "objects", "sno00001.yaml")
	said := testkit.Read(t, out, "result.json")
	testkit.Contains(t, dumped, "name: performance-du", "name: 50-nto-master")
	testkit.Contains(t, said, "kernelType=(secret from ztp/hw) is invalid", "spec.kernelArguments of MachineConfig 50-nto-master")
	for _, value := range []string{"1,3", "walnut", "pecan"} {
		for line := range strings.Lines(dumped + said) {
			if strings.Contains(line, value) {
				t.Errorf("%s shows in %s", value, line)
			}
		}
	}
}

func TestCorpusCRDsAcceptAllThatPoolsWrite(t *testing.T) {
	t.Parallel()
	const (
		crun   = "{apiVersion: machineconfiguration.openshift.io/v1, kind: ContainerRuntimeConfig, metadata: {name: crun}, spec: {" + masterPool + ", containerRuntimeConfig: {defaultRuntime: crun}}}"
		mirror = "{apiVersion: config.openshift.io/v1, kind: ImageDigestMirrorSet, metadata: {name: m}, spec: {imageDigestMirrors: [{source: quay.io}]}}"
	)
	bad := machineConfig("bad", "master", "kernelType: rt")
	f := runText(t, "", oneSNO, "crds: ["+testkit.Corpus(t, "crds-sno")+"]", steps(
		"10m apply "+performanceProfile("master", "0-1"), "10m apply "+morePods, "10m apply "+crun, "10m apply "+mirror, "30m apply "+bad, "40m delete "+bad,
	)).mustPass(t)
	if len(f.Findings) != 1 || f.API.SpokeRejected > 0 || len(f.Reboots.Causes) != 3 {
		t.Fatalf("%d refusals, reboots %+v: %s", f.API.SpokeRejected, f.Reboots, f)
	}
	testkit.Contains(t, f.Findings[0].Message, "KubeletConfig pods replaces the whole kubelet.conf")
}

func TestAGroupsObjectThatCannotBeRenderedDegradesItsPool(t *testing.T) {
	t.Parallel()
	f := runFleet(t, "fleet: [{name: sno, count: 1, install: preinstalled, objects: [objects.yaml]}]", []string{testkit.ConfigMap("a", "b")},
		"objects.yaml", machineConfig("99-rt", "master", "kernelType: rt"))
	f.mustNotHaveRebooted(t)
	testkit.Contains(t, f.Findings[0].Message, "MachineConfigPool master ended Degraded (RenderDegraded), because of MachineConfig 99-rt")
}
