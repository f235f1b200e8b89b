package timeline

import (
	"errors"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

const (
	onePreinstalled = "fleet: [{name: sno, count: 1, install: preinstalled, labels: {site: '${cluster}'}}]\n"
	oneAssisted     = "fleet: [{name: sno, count: 1}]\n"
)

var errBusy = errors.New("the server is busy")

func TestClustersArriveBatchByBatch(t *testing.T) {
	t.Parallel()
	b := load(t, "arrival: {batch: 2, every: 30m}")
	b.until(30*time.Minute-time.Second).only("ManagedCluster").wrote("0s hub create ManagedCluster sno00001", "0s hub create ManagedCluster sno00002")
	b.wantPending(true, 0)
	b.wantFailures() // a cluster that never arrived is the judge's to report
	b.until(time.Hour).only("ManagedCluster").wrote("30m0s hub create ManagedCluster sno00003")
	b.wantPending(false, 0)
}

func TestAPreinstalledClusterArrivesReadyToImport(t *testing.T) {
	t.Parallel()
	b := load(t, onePreinstalled)
	b.until(time.Hour).wrote(
		"0s hub create Namespace sno00001",
		"0s hub create Secret sno00001/auto-import-secret",
		"0s hub create KlusterletAddonConfig sno00001/sno00001",
		"0s hub create ManagedCluster sno00001",
	)
	b.holds(b.hub, api.ManagedCluster, "", "sno00001", `"site":"sno00001"`, `"hubAcceptsClient":true`)
	b.holds(b.hub, api.KlusterletAddonConfig, "sno00001", "sno00001", `"policyController":{"enabled":true}`)
}

func TestAnArrivalGoesOnWhereItFailed(t *testing.T) {
	t.Parallel()
	b := load(t, onePreinstalled)
	b.refuse = failFirst(1, api.KlusterletAddonConfig, errBusy)
	b.until(time.Hour).wrote(
		"0s hub create Namespace sno00001",
		"0s hub create Secret sno00001/auto-import-secret",
		"0s hub create KlusterletAddonConfig sno00001/sno00001 failed",
		"10s hub create KlusterletAddonConfig sno00001/sno00001",
		"10s hub create ManagedCluster sno00001",
	)
}

func TestBareMetalArrivesAsAClusterInstanceAfterWhatItNames(t *testing.T) {
	t.Parallel()
	b := load(t, oneAssisted).until(time.Hour)
	if last := b.writes[len(b.writes)-1]; last != "0s hub create ClusterInstance sno00001/sno00001" {
		t.Errorf("the last write is %q", last)
	}
	if sets, secrets := b.hub.List(api.ClusterImageSet, ""), b.hub.List(api.Secret, "sno00001"); len(sets) != 1 || len(secrets) != 2 {
		t.Errorf("want an image set, a pull secret and BMC credentials; got %d sets and %d Secrets", len(sets), len(secrets))
	}
	b.only("ClusterDeployment", "BareMetalHost", "ManagedCluster").wrote()
}

func TestBeforeTheOperatorBareMetalArrivesRendered(t *testing.T) {
	t.Parallel()
	b := load(t, oneAssisted+"release: acm-2.7")
	b.until(time.Hour).only("ClusterInstance", "ClusterDeployment", "ManagedCluster").wrote(
		"0s hub create ClusterDeployment sno00001/sno00001",
		"0s hub create ManagedCluster sno00001",
	)
	b.wantPending(false, 0)
}

func TestTheHubsOwnTemplateWinsOverTheBuiltInOne(t *testing.T) {
	t.Parallel()
	b := load(t, oneAssisted+"release: acm-2.7")
	testkit.Check(t, b.hub.Client("test").Ensure(api.Namespace.New("", "open-cluster-management"), testkit.Objects(t, `
apiVersion: v1
kind: ConfigMap
metadata: {name: ai-cluster-templates-v1, namespace: open-cluster-management}
data:
  Own: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: own, namespace: '{{ .Spec.ClusterName }}'}}"
`)[0]))
	b.until(time.Hour).only("ServiceAccount", "ClusterDeployment").wrote("0s hub create ServiceAccount sno00001/own")
}

func TestAPoolComesFirstAndItsClustersArriveAsClaims(t *testing.T) {
	t.Parallel()
	b := load(t, `fleet: [{name: brief, count: 1, install: pool, pool: {size: 4, running: 2, lifetime: 2h}}, {name: plain, count: 2, install: pool}]
timeline: [{at: 5m, clusters: plain00002, claim: true}]`)
	testkit.Check(t, b.prepare())
	b.wrote(
		"0s hub create ClusterImageSet openshift",
		"0s hub create Namespace cluster-pools",
		"0s hub create ClusterPool cluster-pools/brief",
		"0s hub create ClusterPool cluster-pools/plain",
	)
	b.holds(b.hub, api.ClusterPool, "cluster-pools", "brief", `"size":4`, `"runningCount":2`)
	b.holds(b.hub, api.ClusterPool, "cluster-pools", "plain", `"size":2`)

	b.until(time.Hour).wrote(
		"0s hub create ClusterClaim cluster-pools/brief00001",
		"0s hub create ClusterClaim cluster-pools/plain00001",
		"5m0s hub create ClusterClaim cluster-pools/plain00002",
	)
	b.holds(b.hub, api.ClusterClaim, "cluster-pools", "brief00001", `"clusterPoolName":"brief"`, `"lifetime":"2h`)
	b.holds(b.hub, api.ClusterClaim, "cluster-pools", "plain00001", `"spec":{"clusterPoolName":"plain"}`)
	b.wantPending(false, 0)
}

func TestRemovalGoesLastToFirstAndWaitsForEachObject(t *testing.T) {
	t.Parallel()
	b := load(t, "timeline: [{at: 1m, clusters: sno00002, remove: true}]").arrived()
	other := b.hub.Client("test")
	cluster := func() *kube.Object { return other.Get(api.ManagedCluster, kube.Key{Name: "sno00002"}) }
	_, err := other.AddFinalizer(cluster(), "example.com/hold")
	testkit.Check(t, err)
	b.until(2*time.Minute + time.Second).wrote("1m0s hub delete ManagedCluster sno00002")

	testkit.Check(t, other.RemoveFinalizer(cluster(), "example.com/hold"))
	b.until(3*time.Minute).wrote("2m10s hub delete KlusterletAddonConfig sno00002/sno00002", "2m10s hub delete Namespace sno00002")
	b.wantPending(true, 0)

	namespace := other.Get(api.Namespace, kube.Key{Name: "sno00002"})
	_, err = other.Do(kube.Request{Verb: kube.Finalize, Object: namespace.WithSpec(kube.OfTree(map[string]any{}))})
	testkit.Check(t, err)
	b.until(time.Hour).wrote()
	b.wantPending(false, 3*time.Minute+10*time.Second)
}

func TestRemovalLeavesWhatOtherClustersMayUse(t *testing.T) {
	t.Parallel()
	b := load(t, oneAssisted+"timeline: [{at: 1m, clusters: all, remove: true}]").arrived()
	b.until(time.Hour).wrote("1m0s hub delete ClusterInstance sno00001/sno00001", "1m0s hub delete Namespace sno00001")
}

func TestRemovalWaitsForTheClusterToArrive(t *testing.T) {
	t.Parallel()
	b := load(t, "arrival: {batch: 2, every: 95s}\ntimeline: [{at: 1m, clusters: sno00003, remove: true}]").arrived()
	b.until(90 * time.Second).wrote()
	b.wantFailures("sno00003: the cluster has not arrived")
	b.until(time.Hour).only("ManagedCluster").wrote("1m35s hub create ManagedCluster sno00003", "1m40s hub delete ManagedCluster sno00003")
}

func TestAShardTakesItsOwnClustersAndOnlyTheLeaderTheHubsSteps(t *testing.T) {
	t.Parallel()
	b := load(t, "timeline: [{at: 1m, apply: "+testkit.ConfigMap("shared", "1")+"}, {at: 2m, clusters: all, target: hub, apply: "+testkit.ConfigMap("'${cluster}'", "1")+"}]")
	b.Own, b.Leads = b.Own[1:2], false
	b.until(time.Hour).only("ManagedCluster", "ConfigMap").wrote("0s hub create ManagedCluster sno00002", "2m0s hub create ConfigMap default/sno00002")
	b.wantPending(false, 2*time.Minute)
}
