package sim

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

// quayside is a site, to which lines of its spec may be added.
const quayside = `apiVersion: siteconfig.open-cluster-management.io/v1alpha1
kind: ClusterInstance
metadata: {name: quayside, namespace: quayside}
spec:
  clusterName: quayside
  baseDomain: example.net
  clusterImageSetNameRef: img4.16.9-x86-64
  pullSecretRef: {name: pull}
  templateRefs: [{name: ai-cluster-templates-v1, namespace: open-cluster-management}]
  machineNetwork: [{cidr: "2001:db8::/64"}]
  nodes:
    - hostName: du1.example.net
      bmcAddress: redfish-virtualmedia://bmc.example.net/redfish/v1/Systems/1
      bmcCredentialsName: {name: bmc}
      bootMACAddress: "00:00:5e:00:53:21"
      templateRefs: [{name: ai-node-templates-v1, namespace: open-cluster-management}]
`

const trimmed = `  installConfigOverrides: '{"capabilities": {"baselineCapabilitySet": "None", "additionalEnabledCapabilities": ["Ingress", "OperatorLifecycleManager"]}}'` + "\n"

// runFleet runs one policy with some objects on a fleet, whose files follow as names and texts.
func runFleet(t *testing.T, fleet string, objects []string, files ...string) finished {
	t.Helper()
	policy := testkit.Policy{Name: "config", Wave: "1", Objects: objects}
	files = append(files, "test.yaml", testkit.Scenario(fleet, "policies: [policies.yaml]"), "policies.yaml", policy.String())
	return runNamed(t, filepath.Join(testkit.Folder(t, files...), "test.yaml"), scenarios.Options{}, Options{Out: t.TempDir()})
}

// mustNotHaveRebooted goes by the Node: after a reboot it has another configuration than it started with.
func (f finished) mustNotHaveRebooted(t *testing.T) {
	t.Helper()
	for name, s := range f.run.snos {
		nodes := s.cluster.List(api.Node, "")
		if len(nodes) != 1 {
			t.Fatalf("%s has %d nodes", name, len(nodes))
		}
		for _, first := range s.firstObjects() {
			if api.Node.Describes(first.APIVersion, first.Kind) && !kube.SameText(first.Annotations, nodes[0].Annotations) {
				t.Errorf("the node of %s went from %v to %v", name, first.Annotations, nodes[0].Annotations)
			}
		}
	}
}

func TestASiteShowsOnItsSNOAndOnTheHub(t *testing.T) {
	t.Parallel()
	f := runFleet(t, "fleet: [{name: edge, sites: site.yaml}]", []string{
		testkit.ConfigMap("ingress", `{{ (lookup "config.openshift.io/v1" "Ingress" "" "cluster").spec.domain }}`),
		"{apiVersion: v1, kind: Service, metadata: {name: web, namespace: default}, spec: {ports: [{port: 80}]}}",
	}, "site.yaml", quayside).mustPass(t)
	testkit.Contains(t, f.onSNO("v1", "ConfigMap", "default", "ingress"), "apps.quayside.example.net")
	testkit.Contains(t, f.onSNO("v1", "Service", "default", "web"), `"clusterIP":"fd02::`)
	testkit.Contains(t, f.onSNO("v1", "Node", "", "du1.example.net"), `"kubeletVersion":"v1.29.`, "2001:db8::a")
	testkit.Contains(t, f.onHub(api.ManagedCluster, "", "quayside"), `"openshiftVersion":"4.16.9"`, `"openshiftVersion-major-minor":"4.16"`, `"kubernetes":"v1.29.`, `"allocatable"`)
}

func TestAKindThatTheSiteTurnedOffIsNotServed(t *testing.T) {
	t.Parallel()
	profile := kube.NewKind("performance.openshift.io/v2", "PerformanceProfile", "", false)
	for name, c := range map[string]struct{ object, more, capability string }{
		"a stock kind":         {"{apiVersion: config.openshift.io/v1, kind: OperatorHub, metadata: {name: cluster}}", "", "marketplace"},
		"an assumed kind":      {"{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotClass, metadata: {name: a}}", "", "CSISnapshot"},
		"a kind with its CRD":  {"{apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {name: a}, spec: {cpu: {reserved: '0', isolated: '1'}, nodeSelector: {node-role.kubernetes.io/master: ''}}}", "\ncrds: [crd.yaml]", "NodeTuning"},
		"a namespace, as well": {"{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: openshift-console}}", "", "Console"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := runFleet(t, "fleet: [{name: edge, sites: site.yaml}, {name: full, count: 1, install: preinstalled}]"+c.more, []string{c.object},
				"site.yaml", quayside+trimmed, "crd.yaml", string(api.Definition(profile).JSON()))
			if stuck := f.notConverged(); len(stuck) != 1 || stuck[0] != "quayside" {
				t.Fatalf("got %s", f)
			}
			testkit.Contains(t, f.Findings[0].Message, "its site turned the capability "+c.capability+" off")
		})
	}
}

func TestExtraManifestsAreThereFromFirstBoot(t *testing.T) {
	t.Parallel()
	const config = "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: 90-sctp, labels: {machineconfiguration.openshift.io/role: master}}, spec: {kernelArguments: ['${node}']}}"
	const manifests = "  extraManifestsRefs: [{name: day0}]\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: day0, namespace: quayside}\ndata:\n" +
		"  sctp.yaml: |\n    " + config + "\n" +
		"  profile.yaml: |\n    {apiVersion: performance.openshift.io/v2, kind: PerformanceProfile, metadata: {name: du}, spec: {cpu: {reserved: 0-1, isolated: 2-7}, nodeSelector: {node-role.kubernetes.io/master: ''}}}\n" +
		"  scheduler.yaml: |\n    {apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, spec: {profile: HighNodeUtilization}}\n"
	f := runFleet(t, "fleet: [{name: edge, count: 2, pattern: site.yaml}]", []string{config}, "site.yaml", quayside+"  cpuPartitioningMode: AllNodes\n  proxy: {httpProxy: 'http://proxy.example.com'}\n"+manifests).mustPass(t)
	f.mustNotHaveRebooted(t)
	pool := f.run.snos["edge00002"].cluster.Get(api.MachineConfigPool, kube.Key{Name: "master"})
	testkit.Contains(t, string(pool.Status.JSON()), `"90-sctp"`, `"01-master-cpu-partitioning"`, `"50-performance-du"`, `"50-nto-master"`, `"98-master-generated-proxy"`, `"99-master-generated-kubelet"`)
	testkit.Contains(t, f.onSNO("config.openshift.io/v1", "Scheduler", "", "cluster"), "HighNodeUtilization", `"mastersSchedulable":true`)
	testkit.Contains(t, f.onSNO("config.openshift.io/v1", "Infrastructure", "", "cluster"), `"cpuPartitioning":"AllNodes"`)
}

const exported = `apiVersion: v1
kind: List
items:
  - apiVersion: config.openshift.io/v1
    kind: ClusterVersion
    metadata: {name: version, uid: a, resourceVersion: "991", generation: 4}
    spec: {channel: eus-4.18}
    status: {history: [{state: Partial, version: 4.19.1}, {state: Completed, version: 4.18.22}]}
  - apiVersion: v1
    kind: Node
    metadata:
      name: "${cluster}.lab"
      uid: b
      labels: {node-role.kubernetes.io/master: ""}
      annotations: {machineconfiguration.openshift.io/currentConfig: rendered-master-abc, machineconfiguration.openshift.io/desiredConfig: rendered-master-abc}
    status: {capacity: {cpu: "64"}}
  - {apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig, metadata: {name: "60-${cluster}", labels: {machineconfiguration.openshift.io/role: master}}}
  - apiVersion: radio.example.com/v1
    kind: Cell
    metadata: {name: north, namespace: radio, finalizers: [example.com/hold], ownerReferences: [{apiVersion: v1, kind: Pod, name: gone, uid: c}]}
    status: {state: OnAir}
  - {apiVersion: v1, kind: Secret, metadata: {name: login, namespace: radio}, stringData: {password: Zq7-tundra-9fXk2, user: "u-${cluster}"}}
  - {apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: ztp.old, namespace: radio}}
`

func TestAGroupsObjectsAreOnEachOfItsSNOs(t *testing.T) {
	t.Parallel()
	f := runFleet(t, "fleet: [{name: sno, count: 2, objects: [real]}]", []string{
		"{apiVersion: radio.example.com/v1, kind: Cell, metadata: {name: north, namespace: radio}, status: {state: OnAir}}",
		testkit.ConfigMap("user", `{{ fromSecret "radio" "login" "user" | base64dec }}`),
	}, "real/all.yaml", exported).mustPass(t)
	f.mustNotHaveRebooted(t)
	testkit.Contains(t, f.onHub(api.ManagedCluster, "", "sno00002"), `"openshiftVersion":"4.18.22"`, `"cpu":"64"`)
	testkit.Contains(t, f.onSNO("v1", "ConfigMap", "default", "user"), `"u-sno00001"`)
	testkit.Contains(t, f.onSNO("v1", "Node", "", "sno00001.lab"), "rendered-master-")
	testkit.Contains(t, f.onSNO(api.MachineConfigPool.APIVersion, "MachineConfigPool", "", "master"), `"60-sno00001"`)
	if cell := f.onSNO("radio.example.com/v1", "Cell", "radio", "north"); strings.Contains(cell, "example.com/hold") || strings.Contains(cell, "gone") {
		t.Errorf("what a server added stays in %s", cell)
	}
	if replica := f.onSNO(api.Policy.APIVersion, "Policy", "radio", "ztp.old"); replica != "" {
		t.Errorf("the SNO has %s", replica)
	}
}

func TestNoValueOfASecretAmongTheObjectsIsSaved(t *testing.T) {
	t.Parallel()
	f := runFleet(t, "fleet: [{name: sno, count: 1, objects: [real.yaml]}]", []string{
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ fromSecret "radio" "login" "password" | base64dec }}', namespace: default}}`,
		"{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: radio}, type: example.com/other}",
	}, "real.yaml", exported)
	if f.Clusters.Converged != 0 {
		t.Fatalf("got %s", f)
	}
	file, err := history.Open(f.run.Out)
	testkit.Check(t, err)
	scenario, err := os.ReadFile(filepath.Join(f.run.Out, scenarioFile))
	testkit.Check(t, err)
	saved := f.String() + string(scenario) + string(kube.Of(file).JSON())
	for _, spelling := range []string{"tundra", "WnE3LXR1bmRyYS05ZlhrMg"} {
		if strings.Contains(saved, spelling) {
			t.Errorf("%s is in %s", spelling, saved)
		}
	}
	if said := f.run.Scrub.Replace("it is Zq7-tundra-9fXk2"); strings.Contains(said, "tundra") {
		t.Errorf("a message may say %q", said)
	}
}

func TestADumpCanStartAnotherFleet(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	runNamed(t, "du-current", scenarios.Options{Clusters: 1}, Options{Out: out, Dump: []string{"sno00001"}}).mustPass(t)
	again := scenarios.Options{Clusters: 2, Set: []string{"fleet[0].objects=[" + filepath.Join(out, "objects") + "]"}}
	f := runNamed(t, "du-current", again, Options{}).mustPass(t)
	f.mustNotHaveRebooted(t)
	testkit.Contains(t, fmt.Sprint(f.Assumptions), "are those of the cluster sno00001", "the stock SNO's are used")
}
