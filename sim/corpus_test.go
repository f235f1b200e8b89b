package sim

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

func TestCorpusRealProfile(t *testing.T) {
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

func TestCorpusCurrentProfile(t *testing.T) {
	f := runText(t, "", "policies: ["+testkit.Corpus(t, "profiles/du-current/source/acmpolicygenerator")+"]",
		`fleet: [{name: sno, count: 3, labels: {common: true, du-profile: latest, group-du-sno: "", group-du-sno-zone: zone-1, hardware-type: hw-type-platform-1}}]`).mustPass(t)
	testkit.Contains(t, f.String(), "zone-1-cluster-log-fwd-outputs-url", "sriov-fec-pciAddress", "sriov-fec-vfDriver", "sriov-network-vlan-1", "sriov-network-vlan-2", "kind SriovFecClusterConfig")
}

func TestCorpusTraps(t *testing.T) {
	traps, _ := filepath.Glob(testkit.Corpus(t, "traps/*/expect.txt"))
	if len(traps) == 0 {
		t.Fatal("no traps")
	}
	for _, path := range traps {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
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

// Most of these files bring no placement, so the test gives each policy one.
func TestCorpusCommunityPoliciesRun(t *testing.T) {
	paths, err := manifest.Files{}.Walk(testkit.Corpus(t, "community"), nil)
	testkit.Check(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			scenario, err := scenarios.Load("du-3500", scenarios.Options{Clusters: 1, Policies: []string{path}})
			if err != nil {
				testkit.Contains(t, err.Error(), filepath.Base(path)+":")
				return
			}
			policies := testkit.Read(t, path)
			for _, m := range plan.Open(scenario.Plan).Manifests {
				if m.Kind == "Policy" {
					placement := testkit.Policy{Name: m.Name}.String()
					placement = placement[strings.Index(placement, "---\n{apiVersion: apps"):]
					policies += "\n" + strings.NewReplacer("namespace: ztp", "namespace: "+m.Namespace, "metadata: {name: ", "metadata: {name: test-", "Rule, name: ", "Rule, name: test-").Replace(placement)
				}
			}
			if f := runText(t, policies, "deadline: 1h"); f.Verdict == "invalid" || strings.Contains(f.String(), `"unexplained"`) {
				t.Errorf("got %s", f)
			} else if len(f.Findings) > 0 {
				t.Log(f.Findings[0].Class, f.Findings[0].Message)
			}
		})
	}
}

func TestCorpusSites(t *testing.T) {
	paths, _ := filepath.Glob(testkit.Corpus(t, "sites/clusterinstance/*.yaml"))
	for _, path := range append(paths, testkit.Corpus(t, "sites/reported-ibi.yaml")) {
		inEachRelease(t, func(t *testing.T, release string) {
			runText(t, "", release, "fleet: [{name: sno, count: 2, pattern: "+path+"}]").mustPass(t)
		})
	}
	f := runText(t, "", "defects: [ibi-host-inspected]", "fleet: [{name: sno, sites: "+testkit.Corpus(t, "sites/reported-ibi.yaml")+"}]")
	testkit.Contains(t, f.String(), "externallyProvisioned", "went through preparing, available", "machineNetwork")
}

func TestCorpusCRDsAcceptAllThatAgentsWrite(t *testing.T) {
	crds := "crds=[" + testkit.Corpus(t, "crds") + "]"
	for _, c := range [][2]string{{"mixed-fleet", "acm-2.16"}, {"mixed-fleet", "acm-2.7"}, {"du-current", "acm-2.16"}, {"claim-status-lost-fixed", "acm-2.16"}} {
		f := runNamed(t, c[0], scenarios.Options{Clusters: 14, Set: []string{crds, "release=" + c[1], "faults=[{type: bmc-error, for: 2m}]"}}, Options{}).mustPass(t)
		if text := f.String(); strings.Contains(text, `"rejected"`) {
			t.Errorf("%v: %s", c, text)
		}
	}
}
