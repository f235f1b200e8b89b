package sim

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/stockhub"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/fakeserver"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
)

const (
	onlyHub    = "fleet: [{name: local-cluster, install: hub}]"
	hubAndSNOs = "fleet: [{name: local-cluster, install: hub, labels: {site: hq}}, {name: sno, count: 3, install: preinstalled, labels: {common: 'true'}}]"
)

func placedBy(labels string, p testkit.Policy) string {
	return strings.Replace(p.String(), "spec: {}}", "spec: {clusterSelector: {matchLabels: {"+labels+"}}}}", 1)
}

func forHub(p testkit.Policy) string { return placedBy("local-cluster: 'true'", p) }

func (f finished) mustFindNothing(t *testing.T) finished {
	t.Helper()
	if len(f.mustPass(t).Findings) > 0 {
		t.Errorf("want no finding: %s", f)
	}
	return f
}

func (f finished) mustFindOnly(t *testing.T, parts ...string) {
	t.Helper()
	if f.Verdict != metrics.Failed || len(f.Findings) != 1 {
		t.Fatalf("want a failure with one finding: %s", f)
	}
	testkit.Contains(t, f.String(), parts...)
}

// hubMakesInputs has the hub make, by policy, the binding and the ConfigMaps without which the SNOs' policy reaches nothing.
var hubMakesInputs = forHub(testkit.Policy{Name: "inputs", Enforce: true, Config: `object-templates-raw: "` +
	`- {complianceType: musthave, objectDefinition: {apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSetBinding, ` +
	`metadata: {name: global, namespace: ztp}, spec: {clusterSet: global}}}\n` +
	`{{ range (lookup \"cluster.open-cluster-management.io/v1\" \"ManagedCluster\" \"\" \"\").items }}\n` +
	`- {complianceType: musthave, objectDefinition: {apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .metadata.name }}', namespace: ztp}, data: {key: 'of-{{ .metadata.name }}'}}}\n` +
	`{{ end }}"`,
}) + testkit.Policy{
	Name: "site", Enforce: true, Unplaced: true, Objects: []string{testkit.ConfigMap("site", `{{hub fromConfigMap "" .ManagedClusterName "key" hub}}`)},
}.String() + testkit.Binding("site", "Placement", "Policy") + `---
{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: site, namespace: ztp},
 spec: {predicates: [{requiredClusterSelector: {labelSelector: {matchLabels: {common: "true"}}}}]}}
`

func (f finished) mustHaveMadeInputs(t *testing.T) {
	t.Helper()
	testkit.Contains(t, f.mustFindNothing(t).onSNO("v1", "ConfigMap", "default", "site"), "of-sno00001")
	if f.Clusters.Converged != f.Clusters.Total || f.Policies["ztp.inputs"].Root.Compliant != 1 || f.API.SpokeRejected > 0 && f.Speed == "max" {
		t.Errorf("got %s, %+v", f, f.API)
	}
}

func TestTheHubsPoliciesMakeWhatItsControllersActOn(t *testing.T) {
	t.Parallel()
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario(hubAndSNOs, "policies: [p.yaml]", "timings: {join: 30s, addOn: 2s}", "deadline: 1h"), "p.yaml", hubMakesInputs)
	for _, hub := range []string{"fake", "embedded"} {
		run := func(t *testing.T, speed string) finished {
			return runNamed(t, filepath.Join(dir, "test.yaml"), scenarios.Options{Set: []string{"hub=" + hub, "speed=" + speed}}, Options{Embedded: fakeserver.Start})
		}
		t.Run(hub, func(t *testing.T) { run(t, "max").mustHaveMadeInputs(t) })
		t.Run(hub+" paced", func(t *testing.T) {
			t.Parallel()
			var f finished
			testkit.Paced(t, 45, func(speed string) string {
				f = run(t, speed)
				return f.Reason
			})
			f.mustHaveMadeInputs(t)
		})
	}
}

// It sets GOMAXPROCS, so it cannot run in parallel.
func TestTheHubTellsOneStoryWhileSNOsWriteToIt(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario(hubAndSNOs, "policies: [p.yaml]", "arrival: {batch: 8, every: 1m}"), "p.yaml", hubMakesInputs)
	story := func(procs int) string {
		runtime.GOMAXPROCS(procs)
		out := t.TempDir()
		runNamed(t, filepath.Join(dir, "test.yaml"), scenarios.Options{Clusters: 24}, Options{Out: out}).mustHaveMadeInputs(t)
		file, err := history.Open(out)
		testkit.Check(t, err)
		review := metrics.Review(file)
		review.WallSeconds = 0
		if last := review.Monitor[len(review.Monitor)-1]; last.Count("managed") != 24 || review.Phases.Join.Count != 24 || review.Phases.Total.Count != 24 {
			t.Errorf("the hub is counted in %v or %+v", last, review.Phases)
		}
		return fmt.Sprintf("%s\n%s", kube.Of(review.Result).JSON(), kube.Of(review.Fleet).JSON())
	}
	if story(1) != story(8) {
		t.Error("the story differs between GOMAXPROCS 1 and 8")
	}
}

func TestAPolicyThatAnswersEachOfManyClustersDoesNotBreed(t *testing.T) {
	t.Parallel()
	perJoin := strings.Replace(hubMakesInputs, `\"\" \"\").items`, `\"\" \"\" \"clusterID\").items`, 1)
	fleet := strings.Replace(hubAndSNOs, "count: 3", fmt.Sprint("count: ", history.MaxOffspring+50), 1)
	runText(t, perJoin, fleet, "timings: {join: {min: 1m, max: 3m}}").mustHaveMadeInputs(t)
}

func TestTheHubIsAnOpenShiftClusterWithACM(t *testing.T) {
	t.Parallel()
	const operators = "apiVersion: operators.coreos.com/v1alpha1"
	f := runText(t, forHub(testkit.Policy{Name: "p", Objects: []string{
		"{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}}",
		"{apiVersion: v1, kind: Node, status: {conditions: [{type: Ready, status: 'True'}]}}",
		"{apiVersion: v1, kind: Secret, metadata: {name: pull-secret, namespace: openshift-config}}",
		"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: multiclusterhubs.operator.open-cluster-management.io}}",
		"{apiVersion: operator.open-cluster-management.io/v1, kind: MultiClusterHub, metadata: {namespace: open-cluster-management}, status: {phase: Running}}",
		"{apiVersion: multicluster.openshift.io/v1, kind: MultiClusterEngine, status: {currentVersion: 2.11.0}}",
		"{" + operators + ", kind: Subscription, metadata: {name: our-acm, namespace: open-cluster-management}, spec: {name: advanced-cluster-management}, status: {state: AtLatestKnown}}",
		"{apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: local-cluster, labels: {site: hq, cloud: BareMetal, vendor: OpenShift, " +
			"velero.io/exclude-from-backup: 'true', openshiftVersion-major: '4', cluster.open-cluster-management.io/clusterset: default}}}",
		"{apiVersion: policy.open-cluster-management.io/v1, kind: Policy, metadata: {name: p, namespace: ztp}}",
		"{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: global, namespace: open-cluster-management-global-set}}",
	}}), "fleet: [{name: local-cluster, install: hub, labels: {site: hq}}]")
	f.mustFindNothing(t)
}

func TestObjectsGivenToTheHubTakeEffectOnIt(t *testing.T) {
	t.Parallel()
	const ptp = "{apiVersion: ptp.openshift.io/v1, kind: PtpConfig, metadata: {name: a, namespace: openshift-operators}}"
	const thing = "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a, namespace: things}, spec: {size: 1}}"
	const labelled = "{apiVersion: v1, kind: Namespace, metadata: {name: open-cluster-management, labels: {ours: 'yes'}}}"
	const hub = "{apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: local-cluster, labels: {ours: 'yes'}}}"
	given := []string{"", thing, labelled, hub,
		"{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: ptp, namespace: openshift-operators}, " +
			"spec: {name: ptp-operator, source: redhat-operators, sourceNamespace: openshift-marketplace}}",
		"{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: ours, namespace: open-cluster-management}}",
	}
	f := runText(t, forHub(testkit.Policy{Name: "sees", Objects: []string{thing, labelled, hub}})+
		forHub(testkit.Policy{Name: "uses", Enforce: true, Objects: []string{ptp}})+strings.Join(given, "\n---\n"), onlyHub).mustPass(t)
	if groups := f.run.hub.List(api.OperatorGroup, "open-cluster-management"); len(groups) != 1 || groups[0].Name != "ours" {
		t.Errorf("the OperatorGroups are %v", groups)
	}
	if len(f.Findings) != 1 || !strings.HasPrefix(f.Findings[0].Message, "No controller here acts on Thing things/a.") {
		t.Errorf("got %s", f)
	}
}

func TestWhatGoesWrongOnTheHubIsFound(t *testing.T) {
	t.Parallel()
	wants := []string{testkit.ConfigMap("a", "1")}
	t.Run("TALM does not enforce a wave", func(t *testing.T) {
		runText(t, forHub(testkit.Policy{Name: "p", Wave: "1", Objects: wants}), onlyHub).mustFindOnly(t, "TALM does not enforce policy ztp.p", "ConfigMap default/a")
	})
	t.Run("a step on the hub undoes a policy that acts once", func(t *testing.T) {
		once := testkit.Policy{Name: "p", Enforce: true, Objects: wants, Config: "evaluationInterval: {compliant: never}"}
		runText(t, forHub(once), onlyHub, "timeline: [{at: 10m, delete: "+wants[0]+"}]").mustFindOnly(t, "false-success", "ConfigMap default/a")
	})
	t.Run("two policies fight", func(t *testing.T) {
		both := forHub(testkit.Policy{Name: "p", Enforce: true, Objects: wants}) + forHub(testkit.Policy{Name: "q", Enforce: true, Objects: []string{testkit.ConfigMap("a", "2")}})
		runText(t, both, onlyHub).mustFindOnly(t, "conflict", "ConfigMap default/a")
	})
	t.Run("a policy fights a controller", func(t *testing.T) {
		noSet := `object-templates: [{complianceType: mustnothave, objectDefinition: {apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSet, metadata: {name: global}}}]`
		runText(t, forHub(testkit.Policy{Name: "p", Enforce: true, Config: noSet}), onlyHub).mustFindOnly(t, "conflict", "ManagedClusterSet global")
	})
	t.Run("a status of the hub's is not as wanted", func(t *testing.T) {
		placement := "{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: global, namespace: open-cluster-management-global-set}, status: {numberOfSelectedClusters: 2}}"
		runText(t, forHub(testkit.Policy{Name: "p", Objects: []string{placement}}), onlyHub).mustFindOnly(t, `"unmet"`, "status.numberOfSelectedClusters")
	})
	t.Run("no policy reaches a hub that is alone", func(t *testing.T) {
		runText(t, placedBy("common: 'true'", testkit.Policy{Name: "p", Objects: wants}), onlyHub).mustFindOnly(t, "reaches no cluster")
	})
}

func TestAUsersCGUEnforcesOnTheHub(t *testing.T) {
	t.Parallel()
	cgu := "timeline: [{at: 5m, apply: {apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: hub, namespace: ztp}, " +
		"spec: {clusters: [local-cluster], managedPolicies: [p], remediationStrategy: {maxConcurrency: 1}}}}]"
	for _, release := range []string{"acm-2.16", "acm-2.7"} {
		f := runText(t, forHub(testkit.Policy{Name: "p", Objects: []string{testkit.ConfigMap("a", "1")}}), onlyHub, cgu, "release: "+release)
		testkit.Contains(t, f.mustFindNothing(t).onHub(api.ConfigMap, "default", "a"), `"key":"1"`)
	}
}

func TestTheHubIsSparedWhatBefallsItsFleet(t *testing.T) {
	t.Parallel()
	policy := placedBy("common: 'true'", testkit.Policy{Name: "p", Wave: "1", Objects: []string{testkit.ConfigMap("a", "1")}})
	f := runText(t, policy, hubAndSNOs, "timeline: [{at: 1h, clusters: all, remove: true}]").mustFindNothing(t)
	for _, o := range f.Outcomes {
		if o.Removed == (o.Cluster == api.LocalCluster) {
			t.Errorf("got %+v", o)
		}
	}
	f = runText(t, policy, hubAndSNOs, "faults: [{type: partition, at: 30m, clusters: {count: 3}}]")
	if lost := f.notConverged(); len(lost) != 3 || slices.Contains(lost, api.LocalCluster) {
		t.Errorf("got %s", f)
	}
}

func TestTheHubsAgentsStopWithIt(t *testing.T) {
	t.Parallel()
	policy := forHub(testkit.Policy{Name: "p", Enforce: true, Objects: []string{testkit.ConfigMap("a", "1")}})
	f := runText(t, policy, onlyHub, "faults: [{type: hub-outage, for: 20m}]", "timings: {evaluate: 2m}").mustPass(t)
	if at := f.Outcomes[0].ConvergedAt; at < 20*60 || at > 30*60 {
		t.Errorf("the hub converged at %v s", at)
	}
}

func TestEveryHubHasTheGlobalPlacement(t *testing.T) {
	t.Parallel()
	policy := testkit.Policy{Name: "global", Enforce: true, Unplaced: true, Objects: []string{testkit.ConfigMap("a", "1")}}.String() + testkit.Binding("global", "Placement", "Policy")
	policy = strings.ReplaceAll(policy, "namespace: ztp", "namespace: "+api.GlobalNamespace)
	runText(t, policy).mustFindNothing(t)

	own := "---\n{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: global, namespace: " + api.GlobalNamespace + "}, spec: {numberOfClusters: 1}}"
	if f := runText(t, policy+own); f.Clusters.Converged != 1 {
		t.Errorf("the user's own Placement did not win: %s", f)
	}
	f := runText(t, "", "controllers: {placement: {off: true}}")
	testkit.Contains(t, f.onHub(api.ClusterSet, "", "default"), "ExclusiveClusterSetLabel")
	testkit.Contains(t, f.onHub(api.ClusterSetBinding, api.GlobalNamespace, "global"), `"clusterSet":"global"`)
}

func TestAnExternalHubDoesNotManageItself(t *testing.T) {
	t.Parallel()
	scenario, err := scenarios.Load(filepath.Join(testkit.Folder(t, "s.yaml", testkit.Scenario(onlyHub, "hub: external", "speed: 1")), "s.yaml"), scenarios.Options{})
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(Check(scenario, Options{Kubeconfig: "unread"})), "s.yaml:", "install: hub would enforce policies on the external hub")
}

func TestTheHubHasItsGroupsVersionAndObjects(t *testing.T) {
	t.Parallel()
	objects := []string{
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: bucket, namespace: storage}, data: {host: s3}}",
		"{apiVersion: example.com/v1, kind: Thing, metadata: {name: a, namespace: storage}, status: {phase: Ready}}",
		"{apiVersion: operator.open-cluster-management.io/v1, kind: MultiClusterHub, metadata: {name: ours, namespace: open-cluster-management}, status: {phase: Pending}}",
		"{apiVersion: hive.openshift.io/v1, kind: ClusterImageSet, metadata: {name: a}, spec: {releaseImage: example.com/a}}",
	}
	version := "{apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: local-cluster, labels: {openshiftVersion: 4.18.3}}}"
	dir := testkit.Folder(t, "objects.yaml", strings.Join(objects, "\n---\n"), "p.yaml", forHub(testkit.Policy{Name: "p", Objects: append(objects, version)}),
		"test.yaml", testkit.Scenario("fleet: [{name: local-cluster, install: hub, version: 4.18.3, objects: [objects.yaml]}]", "policies: [p.yaml]"))
	f := runNamed(t, filepath.Join(dir, "test.yaml"), scenarios.Options{}, Options{}).mustFindNothing(t)
	if hubs := f.run.hub.List(stockhub.MultiClusterHub, ""); len(hubs) != 1 {
		t.Errorf("the MultiClusterHubs are %v", hubs)
	}
}
