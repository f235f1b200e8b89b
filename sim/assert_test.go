package sim

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/fakeserver"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
)

var sitePolicy = testkit.Policy{Name: "site", Wave: "1", Objects: []string{testkit.ConfigMap("site", "{{hub .ManagedClusterName hub}}")}}.String()

// errorsOf returns a line for each error finding.
func errorsOf(f finished) (lines []string) {
	for _, finding := range f.Findings {
		if finding.Severity == "error" {
			lines = append(lines, fmt.Sprintf("%s %s: %s", finding.Class, strings.Join(finding.Names, ","), finding.Message))
		}
	}
	return lines
}

func TestAPassingAssertChangesNothing(t *testing.T) {
	t.Parallel()
	const drawn = "- {at: 40m, clusters: {count: 1}, apply: {apiVersion: v1, kind: Namespace, metadata: {name: drawn}}}"
	run := func(assert string) finished {
		f := runText(t, sitePolicy, "deadline: 5h", "timeline:", assert, drawn).mustPass(t)
		f.WallSeconds = 0
		for i := range f.Assumptions {
			f.Assumptions[i].Source = ""
		}
		return f
	}
	with, without := run("- {at: 41m, every: 1m, times: 5, clusters: all, assert: "+testkit.ConfigMap("site", "${cluster}")+"}"), run("")
	if diff := cmp.Diff(without.Result, with.Result); diff != "" {
		t.Errorf("the result (-without +with):\n%s", diff)
	}
	for name, s := range with.run.snos {
		if has := len(s.cluster.List(s.cluster.Lookup("v1", "Namespace"), "")); has != len(without.run.snos[name].cluster.List(s.cluster.Lookup("v1", "Namespace"), "")) {
			t.Errorf("the other step chose differently: %s has %d namespaces", name, has)
		}
	}
}

func TestAsserts(t *testing.T) {
	t.Parallel()
	const (
		all      = "sno00001,sno00002,sno00003"
		failed   = ": The assert on line 7 failed: "
		untaken  = ": The assert on line 7 could not be checked: "
		anyPlace = "{apiVersion: v1, kind: Namespace, metadata: {name: default}}"
		cluster  = "{apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: '${cluster}', labels: {common: %s}}}"
	)
	for name, c := range map[string]struct{ step, more, want string }{
		"long after the rollout": {"at: 9h, clusters: all, assert: " + testkit.ConfigMap("site", "sno00001"), "",
			"unmet sno00002,sno00003" + failed + `data.key of ConfigMap default/site is "<cluster>", not "sno00001".`},
		"missing":        {"at: 1h, clusters: sno00002, assert: " + testkit.ConfigMap("other", "v"), "", "unmet sno00002" + failed + "ConfigMap default/other is missing."},
		"any that fits":  {"at: 1h, clusters: all, assert: {apiVersion: v1, kind: ConfigMap, data: {key: '${cluster}'}}", "", ""},
		"none that fits": {"at: 1h, clusters: all, assert: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: none}}", "", "unmet " + all + failed + "there is no ConfigMap in none."},
		"a zero is no absence": {"at: 1h, clusters: all, assert: {apiVersion: v1, kind: ConfigMap, metadata: {name: site}, immutable: false}", "",
			"unmet " + all + failed + "immutable of ConfigMap default/site is absent, not false."},
		"not served":        {"at: 1h, clusters: all, assert: {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}", "", "unmet " + all + failed + "Widget w is of a kind that is not served."},
		"on the hub":        {"at: 1h, clusters: all, target: hub, assert: " + fmt.Sprintf(cluster, "true"), "", ""},
		"wrong on the hub":  {"at: 1h, assert: " + testkit.ConfigMap("site", "v"), "", "unmet " + failed + "ConfigMap default/site is missing."},
		"at the deadline":   {"at: 2h, clusters: all, assert: " + anyPlace, "deadline: 2h", ""},
		"past the deadline": {"at: 1h, every: 1h, times: 3, clusters: all, assert: " + anyPlace, "deadline: 2h", "scenario " + all + untaken + "the run ended first."},
		"no cluster":        {"at: 1h, clusters: other, assert: " + anyPlace, "", "scenario " + untaken + "it selects no cluster."},
		"not arrived":       {"at: 10m, clusters: all, assert: " + anyPlace, "arrival: {batch: 2, every: 30m}", "scenario sno00003" + untaken + "the cluster was not up yet."},
		"without power": {"at: 61m, clusters: all, assert: " + anyPlace, "faults: [{type: power-loss, clusters: sno00001, at: 1h, for: 2m}]",
			"scenario sno00001" + untaken + "the cluster was down, in a reboot or a fault."},
		"cut off": {"at: 61m, clusters: all, assert: " + anyPlace, "faults: [{type: partition, clusters: sno00001, at: 1h, for: 2m}]", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := runText(t, sitePolicy, "timeline:", "- {"+c.step+"}", c.more)
			if got := strings.Join(errorsOf(f), "\n"); got != c.want || (f.Verdict == metrics.Passed) != (c.want == "") {
				t.Errorf("%s with\n%s\nwant\n%s", f.Verdict, got, c.want)
			}
		})
	}
}

func TestAnAssertOnAPoolClusterSaysThatItHasNoSNO(t *testing.T) {
	t.Parallel()
	f := runText(t, "", "fleet: [{name: claim, count: 1, install: pool}]", "timeline: [{at: 2h, clusters: all, assert: "+testkit.ConfigMap("a", "1")+"}]")
	testkit.Contains(t, strings.Join(errorsOf(f), "\n"), "scenario claim00001: ", "a cluster of a pool has no SNO")
}

func TestAnAssertThatOnlyLeavesOutIsTold(t *testing.T) {
	t.Parallel()
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("timeline: [{at: 1h, clusters: sno00002, assert: a.yaml}]"), "a.yaml", testkit.ConfigMap("a", "1"))
	f := runNamed(t, filepath.Join(dir, "test.yaml"), scenarios.Options{}, Options{Only: []string{"sno00001"}}).mustPass(t)
	testkit.Contains(t, f.String(), "was left out: --only names none of its clusters")
}

// An assert sees what the steps above it did at the same moment, on either clock and on a hub behind a cache.
func TestAssertsFollowTheStepsAboveThem(t *testing.T) {
	t.Parallel()
	const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot, labels: {round: 'r${n}'}}}"
	// The steps come late so that, on a paced clock, even a busy machine has the clusters up by then.
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("timings: {join: 2s, addOn: 2s}", "deadline: 10m", "timeline:",
		"- {at: 8m, every: 10s, times: 3, apply: "+account+"}",
		"- {at: 8m, every: 10s, times: 3, assert: "+account+"}",
		"- {at: 8m, clusters: all, apply: "+testkit.ConfigMap("a", "${cluster}")+"}",
		"- {at: 8m, clusters: all, assert: "+testkit.ConfigMap("a", "${cluster}")+"}",
		"- {at: 8m, clusters: all, delete: "+testkit.ConfigMap("a", "")+"}",
		"- {at: 9m, assert: "+account+"}"))
	for _, hub := range []string{"fake", "embedded"} {
		run := func(speed string) finished {
			return runNamed(t, filepath.Join(dir, "test.yaml"), scenarios.Options{Set: []string{"hub=" + hub, "speed=" + speed}}, Options{Embedded: fakeserver.Start})
		}
		var paced finished
		testkit.Paced(t, 45, func(speed string) string {
			paced = run(speed)
			return paced.Reason
		})
		for _, f := range []finished{run("max"), paced} {
			var got []string
			for _, line := range errorsOf(f) {
				if strings.Contains(line, "assert") {
					got = append(got, line)
				}
			}
			want := []string{`unmet : The assert on line 14 failed: metadata.labels.round of ServiceAccount default/robot is "r3", not "r1".`}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("on the %s hub (-want +got):\n%s", hub, diff)
			}
		}
	}
}

func TestTheHubThatManagesItselfIsAssertedAndDumpedAsAnyCluster(t *testing.T) {
	t.Parallel()
	dir := testkit.Folder(t, "p.yaml", testkit.Policy{Name: "site", Enforce: true, Objects: []string{testkit.ConfigMap("site", "hub")}}.String(),
		"test.yaml", testkit.Scenario("fleet: [{name: local-cluster, install: hub}]", "policies: [p.yaml]", "timeline:",
			"- {at: 1h, clusters: all, assert: ["+testkit.ConfigMap("site", "hub")+", {apiVersion: config.openshift.io/v1, kind: ClusterVersion}]}",
			"- {at: 1h, assert: "+testkit.ConfigMap("site", "hub")+"}",
			"- {at: 1h, clusters: all, assert: "+testkit.ConfigMap("other", "hub")+"}"))
	for _, hub := range []string{"fake", "embedded"} {
		out := t.TempDir()
		f := runNamed(t, filepath.Join(dir, "test.yaml"), scenarios.Options{Set: []string{"hub=" + hub}},
			Options{Embedded: fakeserver.Start, Out: out, Dump: []string{"local-cluster"}})
		want := []string{"unmet local-cluster: The assert on line 10 failed: ConfigMap default/other is missing."}
		if diff := cmp.Diff(want, errorsOf(f)); diff != "" {
			t.Errorf("on the %s hub (-want +got):\n%s", hub, diff)
		}
		testkit.Contains(t, testkit.Read(t, filepath.Join(out, "objects", "local-cluster.yaml")), "key: hub", "kind: ManagedCluster\n", "kind: ClusterVersion\n")
	}
}
