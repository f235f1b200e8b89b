package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
	"github.com/snosim/snosim/sim/embedded"
)

// The real TALM's timers run on the wall clock, so its minute is ten simulated ones. A case must come out
// the same at either pace, and neither run lasts until a timeout of hours.
const (
	talmSpeed    = 10
	talmDeadline = "deadline=30m"
)

// talmRun is a case's result, and what TALM decided for each CGU.
type talmRun struct {
	*metrics.Result
	cgus map[string]string
}

func runTALMCase(t *testing.T, path string, set ...string) talmRun {
	t.Helper()
	crds := fmt.Sprintf("crds=[%s, %s]", testkit.Corpus(t, "crds/policy"), testkit.Corpus(t, "crds/talm-4.22"))
	// The join leaves a slow hub time to replicate the policies: a CGU that is made before that stays empty.
	set = append(set, crds, "hub=embedded", talmDeadline, "timings.join=1m")
	scenario, err := scenarios.Load(path, scenarios.Options{Set: set})
	testkit.Check(t, err)
	run := talmRun{cgus: map[string]string{}}
	hold := func(_ *metrics.Result, kubeconfig string) {
		for _, tree := range list(t, clientFor(t, kubeconfig), api.CGU) {
			name := kube.Text(tree, "metadata", "namespace") + "/" + kube.Text(tree, "metadata", "name")
			run.cgus[name] = decisions(kube.As[api.CGUStatus](kube.OfTree(kube.At(tree, "status"))))
		}
	}
	run.Result, err = sim.Run(t.Context(), scenario, sim.Options{Embedded: embedded.Start, AllowExec: true, Out: t.TempDir(), Hold: hold})
	testkit.Check(t, err)
	return run
}

// decisions describes a status without its times, or the order in which clusters finished.
func decisions(status *api.CGUStatus) string {
	var lines []string
	for _, c := range status.Conditions {
		lines = append(lines, fmt.Sprintf("condition %s=%s %s %q", c.Type, c.Status, c.Reason, c.Message))
	}
	for _, cluster := range status.Clusters {
		lines = append(lines, fmt.Sprintf("cluster %s", kube.Of(cluster).JSON()))
	}
	slices.Sort(lines)
	plan := fmt.Sprintf("policies %v; at batch %d of %v, of size %d", status.Policies, status.Progress.CurrentBatch, status.Plan, status.ComputedMaxConcurrency)
	return strings.Join(append(lines, plan), "\n")
}

func (r talmRun) diagnosis() string {
	for _, finding := range r.Findings {
		if finding.Severity == result.Error {
			return fmt.Sprintf("%s; %s: %s", r.Verdict, finding.Class, finding.Message)
		}
	}
	return strings.TrimSpace(r.Verdict + " " + r.Reason)
}

// Each case takes three minutes, mostly idle, so give -parallel and -timeout.
func TestRealTALMDiagnoses(t *testing.T) {
	talm := "controllers.talm={" + realCommand(t, "SNOSIM_TALM", "--skip-tls-profile") + "}"
	for _, path := range testkit.Glob(t, testkit.Corpus(t, "cases/verdicts/talm-*/scenario.yaml")) {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			modelled := runTALMCase(t, path, "speed=max")
			for _, assumption := range modelled.Assumptions {
				if strings.Contains(assumption.Message, "update graph") {
					t.Skip("the real TALM would send a request to the case's update graph")
				}
			}
			var actual talmRun
			testkit.Paced(t, talmSpeed, func(speed string) string {
				actual = runTALMCase(t, path, talm, "speed="+speed)
				return actual.Reason
			})
			if len(actual.cgus) == 0 {
				t.Error("the hub holds no CGU")
			}
			for _, name := range kube.Keys(kube.Union(actual.cgus, modelled.cgus)) {
				if actual.cgus[name] != modelled.cgus[name] {
					t.Errorf("%s differs.\nreal:\n%s\nmodel:\n%s", name, actual.cgus[name], modelled.cgus[name])
				}
			}
			t.Log("real: ", actual.diagnosis())
			if actual.diagnosis() != modelled.diagnosis() {
				t.Error("model:", modelled.diagnosis())
			}
		})
	}
}
