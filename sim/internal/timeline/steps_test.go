package timeline

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func steps(list ...string) string { return "timeline:\n- " + strings.Join(list, "\n- ") }

// configMap returns ConfigMap a, in no namespace, with more fields.
func configMap(fields string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, " + fields + "}"
}

func TestApplyMergesPatchRemovesAndDeleteDeletes(t *testing.T) {
	t.Parallel()
	b := load(t, steps(
		"{at: 1m, apply: "+configMap("data: {first: one}")+"}",
		"{at: 2m, apply: "+configMap("data: {second: two}")+"}",
		"{at: 3m, patch: "+configMap("data: {first: null, copy: '${data.second}'}")+"}",
		"{at: 4m, delete: "+configMap("")+"}",
		"{at: 5m, delete: "+configMap("")+"}",
	)).arrived()
	b.until(time.Minute - time.Second).wrote()
	b.until(2*time.Minute).wrote("1m0s hub create ConfigMap default/a", "2m0s hub update ConfigMap default/a")
	b.holds(b.hub, api.ConfigMap, "default", "a", `"data":{"first":"one","second":"two"}`)
	b.until(3 * time.Minute).wrote("3m0s hub update ConfigMap default/a")
	b.holds(b.hub, api.ConfigMap, "default", "a", `"data":{"copy":"two","second":"two"}`)
	b.wantPending(true, 3*time.Minute)
	b.until(time.Hour).wrote("4m0s hub delete ConfigMap default/a")
	b.wantPending(false, 5*time.Minute)
	b.wantFailures()
}

func TestStepsOfOneInstantComeInTheOrderWritten(t *testing.T) {
	t.Parallel()
	var list, want []string
	for i := 12; i > 0; i-- {
		list = append(list, "{at: 1m, apply: "+testkit.ConfigMap(fmt.Sprint("c", i), "1")+"}")
		want = append(want, fmt.Sprint("1m0s hub create ConfigMap default/c", i))
	}
	load(t, steps(list...)).arrived().until(time.Hour).wrote(want...)
}

func TestARepeatedStepCountsFromOneAndKeepsItsSchedule(t *testing.T) {
	t.Parallel()
	b := load(t, steps("{at: 1m, every: 2m, times: 3, apply: "+testkit.ConfigMap("'c${n}'", "${n}")+"}")).arrived()
	b.refuse = failFirst(1, api.ConfigMap, errBusy)
	b.until(time.Hour).wrote(
		"1m0s hub create ConfigMap default/c1 failed",
		"1m10s hub create ConfigMap default/c1",
		"3m0s hub create ConfigMap default/c2",
		"5m0s hub create ConfigMap default/c3",
	)
	b.holds(b.hub, api.ConfigMap, "default", "c3", `"key":"3"`)
	b.wantPending(false, 5*time.Minute)
}

func TestARefusedStepIsNotTriedAgain(t *testing.T) {
	t.Parallel()
	b := load(t, steps("{at: 1m, apply: "+configMap("")+"}")).arrived()
	b.refuse = failFirst(1, api.ConfigMap, apierrors.NewBadRequest("no"))
	b.until(time.Hour).wrote("1m0s hub create ConfigMap default/a failed")
	b.wantPending(false, time.Minute)
}

func TestAStepWaitsForEachSNOByItself(t *testing.T) {
	t.Parallel()
	b := load(t, steps("{at: 1m, clusters: {names: [sno00001, sno00002]}, apply: "+configMap("data: {site: '${cluster}'}")+"}")).arrived()
	b.install("sno00002")
	b.install("sno00003")
	b.until(95 * time.Second).wrote("1m0s sno00002 create ConfigMap default/a")
	b.wantFailures("sno00001: the SNO is not installed")
	b.install("sno00001")
	b.until(time.Hour).wrote("1m40s sno00001 create ConfigMap default/a")
	b.holds(b.snos["sno00001"], api.ConfigMap, "default", "a", `"site":"sno00001"`)
	b.wantFailures()
}

func TestAMissingNamespaceIsMadeOnTheHubAndNotOnAnSNO(t *testing.T) {
	t.Parallel()
	const object = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: new}}"
	b := load(t, steps("{at: 1m, apply: "+object+"}", "{at: 1m, clusters: sno00001, apply: "+object+"}")).arrived()
	b.install("sno00001")
	b.until(time.Minute).wrote("1m0s hub create Namespace new", "1m0s hub create ConfigMap new/a", "1m0s sno00001 create ConfigMap new/a failed")
	b.wantFailures(`sno00001: namespaces "new" not found`)
}

func TestAClusterScopedObjectLosesItsNamespace(t *testing.T) {
	t.Parallel()
	const object = "{apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: '${cluster}', namespace: stray, labels: {wave: two}}}"
	b := load(t, steps("{at: 1m, clusters: sno00002, target: hub, apply: "+object+"}")).arrived()
	b.until(time.Hour).wrote("1m0s hub update ManagedCluster sno00002")
	b.holds(b.hub, api.ManagedCluster, "", "sno00002", `"wave":"two"`, `"common":"true"`)
}

func TestFailuresSayWhereEachUnfinishedStepIsAndWhy(t *testing.T) {
	t.Parallel()
	b := load(t, steps(
		"{at: 1m, patch: "+configMap("data: {k: v}")+"}",
		"{at: 1m, clusters: sno00001, apply: {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: g}}}",
		"{at: 2h, apply: "+configMap("")+"}",
	)).arrived()
	b.install("sno00001")
	b.until(time.Hour).wrote()
	b.wantFailures(": there is no ConfigMap default/a to patch", "sno00001: the kind OperatorGroup is not served in operators.coreos.com/v1", ": <nil>")
	for i, f := range b.Failures() {
		if want := b.Plan.Timeline[i].At; f.At != want {
			t.Errorf("failure %d is at %s, want %s", i, f.At, want)
		}
	}
	b.wantPending(true, 0)
}

func policy(name, wave string) string {
	return testkit.Policy{Name: name, Wave: wave, Objects: []string{testkit.ConfigMap("a", wave)}, Unplaced: true}.String()
}

func TestARevisionUpdatesAddsAndPrunes(t *testing.T) {
	t.Parallel()
	b := load(t, "policies: [v1.yaml]\n"+steps("{at: 1m, policies: [v2.yaml]}", "{at: 2m, policies: [v1.yaml]}"),
		"v1.yaml", policy("changed", "1")+policy("dropped", "1")+policy("same", "1"),
		"v2.yaml", policy("added", "1")+policy("changed", "2")+policy("same", "1")+"---\n{apiVersion: v1, kind: Namespace, metadata: {name: extra}}")
	testkit.Check(t, b.prepare())
	b.wrote("0s hub create Namespace ztp", "0s hub create Policy ztp/changed", "0s hub create Policy ztp/dropped", "0s hub create Policy ztp/same")
	changed := b.hub.Get(api.Policy, kube.Key{Namespace: "ztp", Name: "changed"})
	_, err := b.hub.Client("test").Update(changed.WithLabels(map[string]string{"given": "by-another"}))
	testkit.Check(t, err)

	b.arrived().until(time.Minute).wrote(
		"1m0s hub create Namespace extra", "1m0s hub create Policy ztp/added", "1m0s hub update Policy ztp/changed", "1m0s hub delete Policy ztp/dropped")
	b.holds(b.hub, api.Policy, "ztp", "changed", `ztp-deploy-wave":"2"`, `"key":"2"`, `"given":"by-another"`)

	// A namespace is never pruned.
	b.until(time.Hour).wrote("2m0s hub update Policy ztp/changed", "2m0s hub create Policy ztp/dropped", "2m0s hub delete Policy ztp/added")
}

func TestARevisionThatFailsHalfWayStillPrunes(t *testing.T) {
	t.Parallel()
	b := load(t, "policies: [v1.yaml]\n"+steps("{at: 1m, policies: [v2.yaml]}"), "v1.yaml", policy("kept", "1")+policy("old", "1"), "v2.yaml", policy("kept", "1"))
	testkit.Check(t, b.prepare())
	b.refuse = failFirst(1, api.Policy, errBusy)
	b.arrived().until(time.Hour).wrote("1m0s hub delete Policy ztp/old failed", "1m10s hub delete Policy ztp/old")
}

func TestPrepareReportsEveryRefusalAsBadInputWithoutSecrets(t *testing.T) {
	t.Parallel()
	const value = "hunter2-very-secret"
	b := load(t, "policies: [p.yaml]", "p.yaml", policy("first", "1")+policy("second", "1")+policy("third", "1")+
		"---\n{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: ztp}, stringData: {password: "+value+"}}")
	b.refuse = failFirst(2, api.Policy, apierrors.NewBadRequest("cannot take "+value))
	err := b.prepare()
	var problems yamlfile.Problems
	if !errors.As(err, &problems) || len(problems) != 2 || strings.Contains(err.Error(), value) {
		t.Fatalf("got %v", err)
	}
	testkit.Contains(t, err.Error(), "p.yaml:2", "the hub refuses Policy ztp/first: cannot take", "p.yaml:7", "the hub refuses Policy ztp/second")
	b.holds(b.hub, api.Policy, "ztp", "third")
}
