package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

// upgrading runs a shipped scenario on three clusters.
func upgrading(t *testing.T, name string, set ...string) finished {
	t.Helper()
	return runNamed(t, name, scenarios.Options{Clusters: 3, Set: set}, Options{})
}

// upgraded sums the last upgrade up: what TALM says, what happened, and each cluster's version.
func (f finished) upgraded() string {
	u := f.Upgrades[len(f.Upgrades)-1]
	var versions []string
	for _, o := range f.Outcomes {
		versions = append(versions, o.Version)
	}
	return fmt.Sprint(u.State, " ", u.Clusters, " ", strings.Join(versions, " "))
}

func TestWhatTALMCallsSuccessIsToldFromWhatHappened(t *testing.T) {
	t.Parallel()
	const second = "clusters: sno00002"
	for name, c := range map[string]struct{ scenario, fault, want, class, says string }{
		"dropped": {
			"upgrade-platform", "type: precache-failed, " + second,
			"succeeded {3 2 1 0} 4.22.1 4.21.14 4.22.1", "false-success", "dropped the cluster, because its pre-caching failed",
		},
		"never completes": {
			"upgrade-platform", "type: upgrade-failed, " + second,
			"timedOut {3 2 1 0} 4.22.1 4.21.14 4.22.1", "lifecycle", "The upgrade to 4.22.1 does not complete",
		},
		"rolled back": {
			"upgrade-image-based", "type: upgrade-failed, " + second,
			"succeeded {3 2 1 0} 4.22.1 4.21.14 4.22.1", "false-success", "reports Completed, yet the cluster rolled back from 4.22.1",
		},
		"not prepared": {
			"upgrade-image-based", "type: precache-failed, " + second,
			"succeeded {3 2 1 0} 4.22.1 4.21.14 4.22.1", "false-success", "failed at its stage Prep",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := upgrading(t, c.scenario, "faults=[{"+c.fault+"}]")
			if got := f.upgraded(); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if len(f.Findings) != 1 || f.Findings[0].Class != c.class || !slices.Equal(f.Findings[0].Names, []string{"sno00002"}) {
				t.Fatalf("got %s", f)
			}
			testkit.Contains(t, f.Findings[0].Message, c.says)
		})
	}
}

func TestAFailedCanaryKeepsTheRestAsTheyAre(t *testing.T) {
	t.Parallel()
	f := upgrading(t, "upgrade-platform", "faults=[{type: upgrade-failed, clusters: sno00001}]")
	if got := f.upgraded(); got != "timedOut {3 0 1 2} 4.21.14 4.21.14 4.21.14" {
		t.Errorf("got %s", got)
	}
	batches := f.Upgrades[0].Batches
	batches[0].StartedAt, batches[0].Seconds = 0, 0
	want := []result.Batch{{Number: 1, Canary: true, Names: []string{"sno00001"}, Began: true}, {Number: 2, Names: []string{"sno00002", "sno00003"}}}
	if diff := cmp.Diff(want, batches); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnUpgradeCostsOneRebootAndIsNoPartOfThePolicyPhase(t *testing.T) {
	t.Parallel()
	for name, cause := range map[string]string{"upgrade-platform": "ClusterVersion version", "upgrade-image-based": "ImageBasedUpgrade upgrade"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before, after := upgrading(t, name, "timeline=[]"), upgrading(t, name).mustPass(t).mustFindNothing(t)
			if after.Reboots.Total != before.Reboots.Total+3 || !slices.Contains(after.Reboots.Causes, result.RebootCause{Object: cause, Clusters: 3}) {
				t.Errorf("the reboots go from %+v to %+v", before.Reboots, after.Reboots)
			}
			if after.Phases.Policy != before.Phases.Policy {
				t.Errorf("phases.policy goes from %+v to %+v", before.Phases.Policy, after.Phases.Policy)
			}
		})
	}
}

func askFor(version string) string {
	return "{at: 1h, clusters: sno00001, patch: {apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, " +
		"spec: {channel: stable-4.22, desiredUpdate: {version: " + version + "}}}}"
}

func TestPlacementsFollowAnUpgrade(t *testing.T) {
	t.Parallel()
	policy := func(name, minor string) string {
		return placedBy("openshiftVersion-major-minor: '"+minor+"'", testkit.Policy{Name: name, Enforce: true, Objects: one(testkit.ConfigMap(name, minor))})
	}
	f := runText(t, policy("old", "4.21")+"\n---\n"+policy("new", "4.22"), "timeline: ["+askFor("4.22.1")+"]").mustPass(t)
	if f.Outcomes[0].Version != "4.22.1" || f.onSNO("v1", "ConfigMap", "default", "new") == "" {
		t.Errorf("the cluster is at %s: %s", f.Outcomes[0].Version, f)
	}
	testkit.Contains(t, fmt.Sprint(f.Assumptions), "No update graph is asked")
}

func TestARefusedUpgradeFailsARunWithoutPolicies(t *testing.T) {
	t.Parallel()
	testkit.Contains(t, runText(t, "", "timeline: ["+askFor("4.23.0")+"]").firstError(t), "must be an available update")
}

func TestStagePoliciesTakeTurns(t *testing.T) {
	t.Parallel()
	stage := func(name, spec, condition string) string {
		return testkit.Policy{Name: name, Objects: one("{apiVersion: lca.openshift.io/v1, kind: ImageBasedUpgrade, metadata: {name: upgrade}, " +
			"spec: {" + spec + "}, status: {conditions: [{type: " + condition + ", status: 'True'}]}}")}.String()
	}
	policies := strings.Join([]string{
		testkit.Policy{Name: "agent", Enforce: true, Objects: []string{
			"{apiVersion: v1, kind: Namespace, metadata: {name: lca}}",
			"{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: lca, namespace: lca}, spec: {targetNamespaces: [lca]}}",
			"{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: lca, namespace: lca}, " +
				"spec: {name: lifecycle-agent, channel: stable, source: redhat-operators, sourceNamespace: openshift-marketplace}}",
		}}.String(),
		stage("prep", "stage: Prep, seedImageRef: {image: seed, version: 4.22.1}", "PrepCompleted"),
		stage("pivot", "stage: Upgrade", "UpgradeCompleted"),
		stage("finalize", "stage: Idle", "Idle"),
	}, "\n---\n")
	run := func(t *testing.T, stages ...string) finished {
		var timeline []string
		for i, name := range stages {
			timeline = append(timeline, strings.Replace(applyCGU(fmt.Sprint(i+1, "h"), "managedPolicies: ["+name+"]"), "name: up,", "name: "+name+",", 1))
		}
		return runText(t, policies, "timeline: ["+strings.Join(timeline, ", ")+"]")
	}
	t.Run("in order", func(t *testing.T) {
		t.Parallel()
		f := run(t, "prep", "pivot", "finalize").mustPass(t).mustFindNothing(t)
		if f.Outcomes[0].Version != "4.22.1" {
			t.Errorf("the cluster is at %s", f.Outcomes[0].Version)
		}
		testkit.Contains(t, fmt.Sprint(f.Assumptions), "The seed image seed is not read")
	})
	t.Run("without a CGU", func(t *testing.T) {
		t.Parallel()
		testkit.Contains(t, run(t).mustPass(t).messages(), "No image-based upgrade was rehearsed")
	})
	t.Run("without Prep", func(t *testing.T) {
		t.Parallel()
		testkit.Contains(t, run(t, "pivot").firstError(t), "the stage transition is not permitted")
	})
}

func TestAManifestWorkThatIsNotAppliedIsAnError(t *testing.T) {
	t.Parallel()
	run := func(manifest string) finished {
		return runText(t, "", "timeline: [{at: 1h, apply: {apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, "+
			"metadata: {name: w, namespace: sno00001}, spec: {workload: {manifests: ["+manifest+"]}}}}]")
	}
	run(testkit.ConfigMap("a", "1")).mustPass(t).mustFindNothing(t)
	testkit.Contains(t, run("{apiVersion: example.com/v1, kind: Radio, metadata: {name: a}}").firstError(t), "ManifestWork <cluster>/w ended not applied")
}

func TestAnOperatorThatDidNotMoveIsNotCompleted(t *testing.T) {
	t.Parallel()
	f := upgrading(t, "upgrade-operators", "faults=[{type: installplan-stuck, at: 1h, clusters: sno00002}]")
	testkit.Contains(t, f.upgraded(), "succeeded {3 2 1 0}")
}

func TestAnUpgradeGoesOnWithoutItsCGU(t *testing.T) {
	t.Parallel()
	const cgu = "{apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: up, namespace: default}}"
	steps := []string{"{at: 1h, policies: [du-current, platform-upgrade]}", strings.Replace(applyCGU("65m", "managedPolicies: [platform-upgrade]"), "timeout: 20", "timeout: 240", 1), "{at: 80m, delete: " + cgu + "}"}
	f := upgrading(t, "upgrade-platform", "timeline=["+strings.Join(steps, ", ")+"]")
	testkit.Contains(t, f.upgraded(), "running {1 1 0 0} 4.22.1 4.21.14")
}
