package sim

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// finished is a run whose fake clusters can still be read.
type finished struct {
	*metrics.Result
	run *run
}

func runNamed(t testing.TB, name string, load scenarios.Options, options Options) finished {
	t.Helper()
	load.Set = append([]string{"hub=fake"}, load.Set...)
	scenario, err := scenarios.Load(name, load)
	testkit.Check(t, err)
	r := &run{Plan: plan.Open(scenario.Plan), Options: options}
	result, err := r.execute(t.Context())
	testkit.Check(t, err)
	checkCounts(t, result, len(r.own))
	return finished{result, r}
}

// checkCounts holds each count to the outcomes. Their sum would prove nothing if one were the remainder.
func checkCounts(t testing.TB, r *metrics.Result, fleet int) {
	t.Helper()
	states, names := map[string]int{}, map[string]bool{}
	for _, o := range r.Outcomes {
		states[o.State]++
		names[o.Cluster] = true
	}
	n := r.Clusters
	if n.Converged != states["converged"] || n.Failed != states["failed"] || n.Stalled != states["stalled"] {
		t.Errorf("the counts are %+v, and the outcomes %v", n, states)
	}
	if n.Total != fleet || len(r.Outcomes) != fleet || len(names) != fleet {
		t.Errorf("a fleet of %d has a total of %d, and %d outcomes for %d clusters", fleet, n.Total, len(r.Outcomes), len(names))
	}
}

// runText runs testkit's scenario, changed by some lines, with these policies if there are any.
func runText(t testing.TB, policies string, lines ...string) finished {
	t.Helper()
	if policies != "" {
		lines = append(lines, "policies: [policies.yaml]")
	}
	return runNamed(t, filepath.Join(testkit.Folder(t, "test.yaml", testkit.Scenario(lines...), "policies.yaml", policies), "test.yaml"), scenarios.Options{}, Options{})
}

func (f finished) String() string {
	text, _ := json.MarshalIndent([]any{f.Verdict, f.Reason, f.Clusters, f.Findings, f.Expectations}, "", " ")
	return string(text)
}

func (f finished) mustPass(t testing.TB) finished {
	t.Helper()
	if f.Verdict != metrics.Passed {
		t.Fatalf("the run did not pass: %s", f)
	}
	return f
}

// onSNO returns an object of the first SNO as JSON, or "".
func (f finished) onSNO(apiVersion, kind, namespace, name string) string {
	cluster := f.run.snos[f.Outcomes[0].Cluster].cluster
	if o := cluster.Get(cluster.Lookup(apiVersion, kind), kube.Key{Namespace: namespace, Name: name}); o != nil {
		return string(o.JSON())
	}
	return ""
}

func (f finished) onHub(kind *kube.Kind, namespace, name string) string {
	if o := f.run.hub.Get(kind, kube.Key{Namespace: namespace, Name: name}); o != nil {
		return string(o.JSON())
	}
	return ""
}

func (f finished) notConverged() (names []string) {
	for _, o := range f.Outcomes {
		if o.State != "converged" {
			names = append(names, o.Cluster)
		}
	}
	return names
}

func (f finished) mustExplainEachLoss(t testing.TB) {
	t.Helper()
	for _, name := range f.notConverged() {
		if !slices.ContainsFunc(f.Findings, func(f metrics.Finding) bool { return f.Severity == "error" && slices.Contains(f.Names, name) }) {
			t.Errorf("%s belongs to no finding", name)
		}
	}
}

func TestCatalogMeetsItsExpectations(t *testing.T) {
	t.Parallel()
	// These expect shares or percentiles, which a handful of clusters would not give.
	sizes := map[string]int{"lab-324": 0, "du-270-faults": 0, "reason-annotation-growth": 40, "mixed-fleet": 30}
	for _, entry := range scenarios.Catalog() {
		size, special := sizes[entry.Name]
		if !special {
			size = 6
		}
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			if special && testing.Short() {
				t.Skip("its fleet is too large for -short")
			}
			f := runNamed(t, entry.Name, scenarios.Options{Clusters: size, Set: []string{"speed=max", "controllers={}"}}, Options{}).mustPass(t)
			f.mustExplainEachLoss(t)
		})
	}
}

func TestFixedTwinsDifferOnlyInTheirRemedy(t *testing.T) {
	t.Parallel()
	twins := 0
	for _, entry := range scenarios.Catalog() {
		if name, twin := strings.CutSuffix(entry.Name, "-fixed"); twin {
			twins++
			var trees []map[string]any
			remedy := "timeline" // where the mistake is the user's
			for _, name := range []string{name, entry.Name} {
				scenario, err := scenarios.Load(name, scenarios.Options{})
				testkit.Check(t, err)
				tree := testkit.Objects(t, plan.Open(scenario.Plan).Resolved)[0].Tree()
				if len(kube.List(tree["defects"])) > 0 {
					remedy = "defects"
				}
				trees = append(trees, kube.Without(tree, "name", "description", remedy, "expect"))
			}
			if !kube.SameTree(trees[0], trees[1]) {
				t.Errorf("%s differs from its twin in more", name)
			}
		}
	}
	if twins == 0 {
		t.Error("the catalog has no twins")
	}
}

func TestEventLimitNeedsALongPolicy(t *testing.T) {
	t.Parallel()
	short := testkit.Policy{Name: "short", Wave: "1", Objects: []string{testkit.ConfigMap("a", "1"), testkit.ConfigMap("b", "2"), testkit.ConfigMap("c", "3")}}
	runText(t, short.String(), "release: acm-2.7", "defects: [event-message-limit]").mustPass(t)
}

func TestEventLimitLeavesTheEnforceCopyBlank(t *testing.T) {
	t.Parallel()
	f := runNamed(t, "event-message-limit", scenarios.Options{Clusters: 1, Set: []string{"deadline=3h"}}, Options{})
	states := map[string]api.State{}
	for _, replica := range f.run.hub.List(api.Policy, "sno00001") {
		states[strings.TrimPrefix(replica.Labels[api.CopyOfLabel]+" copy", " copy")+api.RootOf(replica.Name).Namespace] = api.StateOf(replica)
	}
	if state, there := states["common-subscriptions-policy copyztp-install"]; !there || state != "" || states["common-config-policy copyztp-install"] != api.Compliant {
		t.Errorf("the replicas are %v", states)
	}
}

// It sets GOMAXPROCS, so it cannot run in parallel.
func TestOneSeedGivesOneStory(t *testing.T) {
	clusters := 24
	if testing.Short() {
		clusters = 12
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, name := range []string{"du-270-faults", "mixed-fleet", "du-current"} {
		story := func(procs int, seed string) string {
			runtime.GOMAXPROCS(procs)
			out := t.TempDir()
			f := runNamed(t, name, scenarios.Options{Clusters: clusters, Set: []string{"seed=" + seed}}, Options{Out: out})
			file, err := history.Open(out)
			testkit.Check(t, err)
			review := metrics.Review(file)
			if !reflect.DeepEqual(review.Outcomes, f.Outcomes) || !reflect.DeepEqual(review.Findings, f.Findings) {
				t.Errorf("%s: the saved history is judged otherwise than the run was", name)
			}
			review.WallSeconds, review.Seed = 0, 0
			return fmt.Sprintf("%s\n%s", kube.Of(review.Result).JSON(), kube.Of(review.Fleet).JSON())
		}
		if one := story(1, "7"); one != story(8, "7") {
			t.Errorf("%s differs between GOMAXPROCS 1 and 8", name)
		} else if one == story(8, "8") {
			t.Errorf("%s is the same with another seed", name)
		}
	}
}

func TestOnlyKeepsAClustersDraws(t *testing.T) {
	t.Parallel()
	load := scenarios.Options{Clusters: 12, Set: []string{"arrival={batch: 4, every: 30m}", "faults=[{type: install-failed, clusters: {count: 3}}]"}}
	for _, inFleet := range runNamed(t, "du-270", load, Options{}).Outcomes[7:] {
		alone := runNamed(t, "du-270", load, Options{Only: []string{inFleet.Cluster}}).Outcomes
		// Other clusters' work on the hub may shift it by a few seconds.
		if shift := alone[0].ConvergedAt - inFleet.ConvergedAt; len(alone) != 1 || alone[0].State != inFleet.State || max(shift, -shift) > 30 {
			t.Errorf("alone %v, in the fleet %v", alone, inFleet)
		}
	}
}

func TestAgentNamesMatchTheFormat(t *testing.T) {
	t.Parallel()
	names := func(agents []reconcile.Agent) (names []string) {
		for _, agent := range agents {
			names = append(names, agent.Name)
		}
		return names
	}
	if f := runText(t, ""); !slices.Equal(names(slices.Concat(hubAgents, fullHubAgents(nil))), plan.HubAgents) || !slices.Equal(names(snoAgents(f.run.Rules)), plan.SNOAgents) {
		t.Error("plan.HubAgents or plan.SNOAgents is out of date")
	}
}

func TestStockSNOIsAtRest(t *testing.T) {
	t.Parallel()
	if f := runText(t, "", "load: {runFor: 1h}").mustPass(t); f.API.SpokeWrites != 4*len(f.Outcomes) {
		t.Errorf("want four writes on each SNO, for its namespace and the claims of three labels; got %d", f.API.SpokeWrites)
	}
}

func TestInterruptKeepsWhatWasSeen(t *testing.T) {
	t.Parallel()
	scenario, err := scenarios.Load("du-270", scenarios.Options{Clusters: 3, Set: []string{"hub=fake"}})
	testkit.Check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	out := t.TempDir()
	result, err := Run(ctx, scenario, Options{Out: out, Progress: func(Progress) { cancel() }})
	testkit.Check(t, err)
	checkCounts(t, result, 3)
	if result.Verdict != metrics.Interrupted || result.Clusters.Stalled != 3 || len(result.Findings) != 1 {
		t.Errorf("got %s", finished{Result: result})
	}
	testkit.Contains(t, testkit.Read(t, out, "result.json"), `"verdict": "interrupted"`)
}

func TestRulesThatAnswerEachOtherForEverAreInvalid(t *testing.T) {
	t.Parallel()
	rule := func(from, to string) string {
		return fmt.Sprintf(`{when: {apiVersion: example.com/v1, kind: Ball, name: %s}, create: [{apiVersion: example.com/v1, kind: Ball, metadata: {name: %s}, spec: {hit: "${hash}"}}]}`, from, to)
	}
	f := runText(t, "", "operators: [{kinds: [{apiVersion: example.com/v1, kind: Ball, clusterScoped: true}], rules: ["+rule("ping", "pong")+", "+rule("pong", "ping")+"]}]",
		"timeline: [{at: 5m, clusters: sno00001, apply: {apiVersion: example.com/v1, kind: Ball, metadata: {name: ping}}}]")
	if f.Verdict != metrics.Invalid || !strings.Contains(f.Reason, "keeps writing Ball objects") {
		t.Errorf("got %s", f)
	}
}

func TestFallingBehindIsInvalid(t *testing.T) {
	t.Parallel()
	f := runText(t, "")
	for late, verdict := range map[int]string{10: "", 20: metrics.Invalid} {
		r := &run{Plan: f.run.Plan, hub: f.run.hub, observer: f.run.observer, paced: &clock.Paced{Speed: 10}}
		r.gauges.lateness.Add(time.Duration(late) * time.Second / 10)
		footer := &history.Footer{}
		if r.measure(footer); footer.Verdict != verdict {
			t.Errorf("%d simulated seconds late: verdict %q", late, footer.Verdict)
		}
	}
}

func TestSecretValuesStayOutOfTheRunFolder(t *testing.T) {
	t.Parallel()
	const value, encoded = "hunter2-very-secret", "aHVudGVyMi12ZXJ5LXNlY3JldA=="
	secret := func(name, fields string) string {
		return "{apiVersion: v1, kind: Secret, metadata: {name: " + name + ", namespace: default}, " + fields + "}"
	}
	policies := testkit.Policy{Name: "differs", Objects: []string{secret("s", "stringData: {password: "+value+"}")}}.String() +
		testkit.Policy{Name: "broken", Objects: []string{secret("t", `data: {a: `+encoded+`, b: '{{hub fromConfigMap "" "gone" "k" hub}}'}`)}}.String() +
		testkit.Policy{Name: "local", Objects: []string{secret("u", `data: {a: `+encoded+`, b: '{{ fromSecret "default" "gone" "k" }}'}`)}}.String()
	step := "timeline: [{at: 5m, clusters: all, apply: " + secret("s", "stringData: {password: other-"+value+"}") + "}]"
	dir := testkit.Folder(t, "test.yaml", testkit.Scenario("policies: [p.yaml]", "deadline: 20m", step), "p.yaml", policies)
	out := t.TempDir()
	f := runNamed(t, filepath.Join(dir, "test.yaml"), scenarios.Options{}, Options{Out: out})
	file, err := history.Open(out)
	testkit.Check(t, err)
	saved := string(kube.Of(slices.Collect(file.Records())).JSON()) + testkit.Read(t, out, "result.json") + testkit.Read(t, out, "scenario.yaml")
	if len(f.Findings) != 3 || strings.Contains(saved, value) || strings.Contains(saved, encoded) {
		t.Errorf("want three findings and no secret in:\n%s", saved)
	}
}
