package sim

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

func TestCorpusRealProfile(t *testing.T) {
	t.Parallel()
	for _, form := range []string{"rendered", "source"} {
		load := scenarios.Options{Clusters: 5, Policies: []string{testkit.Corpus(t, "profiles/du-4.11", form)}}
		runNamed(t, "du-270", load, Options{}).mustPass(t)
		runNamed(t, "event-message-limit", load, Options{}).mustPass(t)
	}
	f := runText(t, "", "policies: ["+testkit.Corpus(t, "profiles/du-4.11/rendered")+"]")
	if f.Clusters.Converged != 0 || !strings.Contains(f.Findings[0].Message, "namespaceselector") {
		t.Errorf("today's stack should refuse it: %s", f)
	}
}

func TestCorpusHubWritesMatchTheRealStack(t *testing.T) {
	t.Parallel()
	text, err := scenarios.Render(testkit.Corpus(t, "profiles/du-4.11/rendered"))
	testkit.Check(t, err)
	f := runText(t, strings.ReplaceAll(text, "namespaceselector", "namespaceSelector"), `fleet: [{name: sno, count: 1, install: preinstalled, labels: {common: "true", group-du-sno: ""}}]`).mustPass(t)
	writes := 0
	for _, w := range f.API.Writes {
		if w.Writer == "propagator" || w.Writer == "policy-framework" || w.Writer == "talm" {
			writes += w.Count
		}
	}
	if t.Logf("%d writes: %v", writes, f.API.Writes); writes < 111 || writes > 183 {
		t.Errorf("%d writes are not within 25%% of the measured 147", writes)
	}
}

// The reference subscribes to no operator that brings its SriovFecClusterConfig.
func TestCorpusCurrentProfile(t *testing.T) {
	t.Parallel()
	profile := "policies: [" + testkit.Corpus(t, "profiles/du-current/source/acmpolicygenerator") + "]"
	const fleet = `fleet: [{name: sno, count: 3, labels: {common: true, du-profile: latest, group-du-sno: "", group-du-sno-zone: zone-1, hardware-type: hw-type-platform-1}}]`
	f := runText(t, "", profile, fleet)
	testkit.Contains(t, f.Findings[0].Message+f.Findings[0].Try, "needs the kind SriovFecClusterConfig", "sriov-fec brings it")

	const served = "operators: [{kinds: [{apiVersion: sriovfec.intel.com/v2, kind: SriovFecClusterConfig}]}]"
	const mended = `timeline: [{at: 3h, clusters: all, apply: {apiVersion: v1, kind: Namespace, metadata: {name: vran-acceleration-operators}}},
  {at: 0s, patch: {apiVersion: v1, kind: ConfigMap, metadata: {name: group-hardware-types-configmap, namespace: ztp-group}, data: {hw-type-platform-1-cpu-reserved: "0-1,32-33"}}}]`
	for _, crds := range []string{"", testkit.Corpus(t, "crds-sno")} {
		f = runText(t, "", profile, fleet, served, mended, "crds: ["+crds+"]").mustPass(t)
		testkit.Contains(t, f.String(), "zone-1-cluster-log-fwd-outputs-url", "sriov-fec-pciAddress", "sriov-fec-vfDriver", "sriov-network-vlan-1", "sriov-network-vlan-2")
	}
}

func TestCorpusTraps(t *testing.T) {
	t.Parallel()
	for _, path := range testkit.Glob(t, testkit.Corpus(t, "traps/*/expect.txt")) {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			expected, load := strings.Split(testkit.Read(t, path), "\n"), scenarios.Options{Clusters: 3, Policies: []string{filepath.Dir(path)}}
			if expected[0] == "rejected" {
				if _, err := scenarios.Load("du-3500", load); !BadInput(err) || !strings.Contains(err.Error(), expected[1]) {
					t.Errorf("got %v", err)
				}
				return
			}
			if f := runNamed(t, "du-3500", load, Options{}); expected[0] == "converges" {
				f.mustPass(t)
			} else if f.Clusters.Converged != 0 || !strings.Contains(f.Findings[0].Message, expected[1]) {
				t.Errorf("got %s", f)
			}
		})
	}
}

// Each case's expect.txt has its verdict, and then a text that its diagnosis must hold, or "-".
func TestCorpusVerdicts(t *testing.T) {
	t.Parallel()
	var paths []string
	for _, folder := range []string{"verdicts", "sites", "operators"} {
		paths = append(paths, testkit.Glob(t, testkit.Corpus(t, "cases", folder, "*/expect.txt"))...)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			expected := strings.Split(testkit.Read(t, path), "\n")
			verdict, told := caseOutcome(t, filepath.Join(filepath.Dir(path), "scenario.yaml"))
			if verdict != expected[0] && (verdict != "stalls" || expected[0] != "rejected") {
				t.Fatalf("it %s: %s", verdict, told)
			}
			if expected[1] != "-" {
				testkit.Contains(t, told, expected[1])
			}
		})
	}
}

// caseOutcome returns why a scenario is refused, or its first error, or all its findings if it passes.
func caseOutcome(t *testing.T, path string) (verdict, told string) {
	t.Helper()
	if _, err := scenarios.Load(path, scenarios.Options{}); err != nil {
		return "rejected", err.Error()
	}
	f := runNamed(t, path, scenarios.Options{}, Options{})
	for _, finding := range f.Findings {
		if finding.Class == result.ClassUnexplained {
			t.Errorf("unexplained: %s", finding.Message)
		}
	}
	if f.Verdict == result.Passed {
		return "converges", f.String()
	}
	return "stalls", f.Findings[0].Message
}

// bindToAll returns a PlacementRule for every cluster, and its binding to a policy.
func bindToAll(policy kube.Key) string {
	placement := testkit.Policy{Name: policy.Name}.String()
	placement = placement[strings.Index(placement, "---\n{apiVersion: apps"):]
	return strings.NewReplacer("namespace: ztp", "namespace: "+policy.Namespace, "metadata: {name: ", "metadata: {name: test-", "Rule, name: ", "Rule, name: test-").Replace(placement)
}

// A real hub takes each of these files, so none may be refused. Most bring no placement, so the test gives each policy one.
func TestCorpusCommunityPoliciesRun(t *testing.T) {
	t.Parallel()
	paths, err := manifest.Files{}.Walk(testkit.Corpus(t, "community"), nil)
	testkit.Check(t, err)
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			scenario, err := scenarios.Load("du-3500", scenarios.Options{Clusters: 1, Policies: []string{path}})
			testkit.Check(t, err)
			text := testkit.Read(t, path)
			var enabled []string
			for _, m := range plan.Open(scenario.Plan).Manifests {
				if m.Kind == "Policy" {
					text += "\n" + bindToAll(m.Key())
					if !kube.As[api.PolicySpec](m.Spec).Disabled {
						enabled = append(enabled, api.ReplicaName(m.Key()))
					}
				}
			}
			f := runText(t, text, "deadline: 1h")
			if len(enabled) == 0 || f.Verdict == "invalid" || strings.Contains(f.String(), `"unexplained"`) {
				t.Errorf("with the policies %v, got %s", enabled, f)
			}
			for _, name := range enabled {
				if bound := f.Policies[name].Bound; bound != 3 {
					t.Errorf("%s is bound to %d clusters, want 3", name, bound)
				}
			}
			f.mustExplainEachLoss(t)
		})
	}
}

func TestCorpusSites(t *testing.T) {
	t.Parallel()
	paths := testkit.Glob(t, testkit.Corpus(t, "sites/clusterinstance/*.yaml"))
	for _, path := range append(paths, testkit.Corpus(t, "sites/reported-ibi.yaml")) {
		// Some samples have a bare true among their labels, which a hub refuses.
		quoted := strings.NewReplacer("common: true", `common: "true"`, "parameter1: true", `parameter1: "true"`).Replace(testkit.Read(t, path))
		folder := testkit.Folder(t, "site.yaml", quoted)
		inEachRelease(t, func(t *testing.T, release string) {
			f := runText(t, "", release, "fleet: [{name: sno, count: 2, pattern: "+folder+"}]")
			if strings.Count(quoted, "hostName:") > 1 {
				testkit.Contains(t, f.String(), "There are several nodes")
				return
			}
			f.mustPass(t)
		})
	}
	f := runText(t, "", "defects: [ibi-host-inspected]", "fleet: [{name: sno, sites: "+testkit.Corpus(t, "sites/reported-ibi.yaml")+"}]")
	testkit.Contains(t, f.String(), "externallyProvisioned", "went through preparing, available", "machineNetwork")
}

func TestCorpusCRDsAcceptAllThatAgentsWrite(t *testing.T) {
	t.Parallel()
	crds := "crds=[" + testkit.Corpus(t, "crds") + ", " + testkit.Corpus(t, "crds-sno") + "]"
	for _, c := range [][2]string{{"mixed-fleet", "acm-2.16"}, {"mixed-fleet", "acm-2.7"}, {"du-current", "acm-2.16"}, {"claim-status-lost-fixed", "acm-2.16"}} {
		f := runNamed(t, c[0], scenarios.Options{Clusters: 14, Set: []string{crds, "release=" + c[1], "faults=[{type: bmc-error, for: 2m}]"}}, Options{}).mustPass(t)
		if text := f.String(); strings.Contains(text, `"rejected"`) || strings.Contains(text, "unknown field") {
			t.Errorf("%v: %s", c, text)
		}
	}
}
