package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
)

const metalFleet = `fleet: [{name: ai, count: 2, labels: &du {common: "true", group-du-sno: ""}}, {name: ibi, count: 2, install: image-based, labels: *du}, {name: old, count: 1, install: preinstalled, labels: *du}]`

// healingFault draws a fault that lasts at most seven minutes.
var healingFault = rapid.Custom(func(t *rapid.T) string {
	pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
	agent := pick("agent", slices.Concat(plan.HubAgents, plan.SNOAgents)...)
	f := plan.Fault{Agent: agent, Type: plan.FaultType(pick("type", slices.DeleteFunc(kube.Keys(plan.FaultTypes), func(name string) bool { return name == "install-failed" })...))}
	text := fmt.Sprintf("type: %s, for: %ds", f.Type, rapid.IntRange(1, 420).Draw(t, "for"))
	switch f.Type {
	case plan.Restart:
		text += ", agent: " + agent + ", midReconcile: " + pick("mid", "true", "false")
	case plan.WatchLost:
		text += ", agent: " + agent
	case plan.WatchLate:
		text += ", agent: " + agent + ", delay: 1m"
	case plan.ClockSkew:
		text += ", delay: 20m, ahead: " + pick("ahead", "true", "false")
	case plan.WriteError:
		text += ", code: " + pick("code", plan.Code("").Values()...) + pick("writer", "", ", agent: "+agent)
	default:
	}
	if f.HubWide() {
		// Not while the first cluster joins: see TestUpgradeMadeBeforeTheReplicasIsEmpty.
		return fmt.Sprintf("{%s, at: %ds}", text, rapid.IntRange(30, 1500).Draw(t, "at"))
	}
	return fmt.Sprintf("{%s, phase: %s, at: %ds}", text, pick("phase", plan.Phase("").Values()...), rapid.IntRange(10, 200).Draw(t, "at"))
})

func TestFleetRecoversFromFaultsThatHeal(t *testing.T) {
	t.Parallel()
	testkit.Seeded(t, 60)
	rapid.Check(t, func(rt *rapid.T) {
		setting := rapid.SampledFrom([]string{"release: acm-2.7\npolicies: [du]", "policies: [du]", "policies: [du-current]"}).Draw(rt, "setting")
		faults := "faults: [" + strings.Join(rapid.SliceOfN(healingFault, 1, 4).Draw(rt, "faults"), ", ") + "]"
		if f := runText(t, "", metalFleet, setting, faults, "timings: {install: 15m}"); f.Verdict != "passed" {
			rt.Fatalf("%s\n%s\n%s", setting, faults, f)
		}
	})
}

// The real controllers do not get over these two either.

func TestUpgradeMadeBeforeTheReplicasIsEmpty(t *testing.T) {
	t.Parallel()
	f := runText(t, "", "policies: [du]", "deadline: 1h", "faults: [{type: restart, agent: propagator, for: 10m}]")
	if f.Clusters.Stalled != 3 || f.Findings[0].Class != "false-success" || !strings.Contains(f.Findings[0].Message, "was made before") {
		t.Errorf("got %s", f)
	}
}

func TestTimedOutUpgradeIsNotTriedAgain(t *testing.T) {
	t.Parallel()
	const outage = "faults: [{type: catalog-dead, for: 5h}]"
	if f := runText(t, "", "policies: [du]", outage); f.Clusters.Failed != 3 {
		t.Errorf("got %s", f)
	}
	runText(t, "", "policies: [du]", outage,
		`timeline: [{at: 310m, clusters: all, target: hub, delete: {apiVersion: ran.openshift.io/v1alpha1, kind: ClusterGroupUpgrade, metadata: {name: "${cluster}", namespace: ztp-install}}}]`).mustPass(t)
}

func TestPermanentFaultsLoseExactlyTheirVictims(t *testing.T) {
	t.Parallel()
	for fault, names := range map[string]string{
		"install-failed": "install", "install-hung": "install", "bmc-error": "BMC", "catalog-dead": "CatalogSource", "installplan-stuck": "InstallPlan",
		"power-loss": "never joined", "power-loss, phase: done": "lease", "partition, phase: policy": "lease", "clock-skew, delay: 1h": "clock",
		"write-error, agent: config-policy": "retried", "restart, agent: policy-framework, for: 30h": "never reached",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			f := runText(t, "", metalFleet, "policies: [du]", "deadline: 7h", "faults: [{type: "+fault+", clusters: {names: ['*00002']}}]")
			if !slices.Equal(f.notConverged(), []string{"ai00002", "ibi00002"}) || !strings.Contains(f.Findings[0].Message, names) {
				t.Errorf("want a finding that names %q: %s", names, f)
			}
		})
	}
}

func TestSkewedClockMakesAvailableFlapIn27(t *testing.T) {
	t.Parallel()
	f := runText(t, "", "release: acm-2.7", "deadline: 1h", "faults: [{type: clock-skew, delay: 10m, at: 10m}]")
	if f.Clusters.Converged != 0 || f.Findings[0].Class != "conflict" {
		t.Errorf("got %s", f)
	}
}

func TestFaultThatHitsNothingIsAWarning(t *testing.T) {
	t.Parallel()
	f := runText(t, "", "faults: [{type: bmc-error}, {type: partition, clusters: nobody}, {type: restart, agent: talm}]").mustPass(t)
	if len(f.Findings) != 2 || !strings.Contains(f.Findings[0].Message, "bmc-error fault") || f.Findings[1].Severity != "warning" {
		t.Errorf("got %s", f)
	}
}

func TestRemovingAFleetLeavesNothingOfIt(t *testing.T) {
	t.Parallel()
	inEachRelease(t, func(t *testing.T, release string) {
		for _, at := range []string{"4m", "20m", "3h"} { // while hosts boot, while policies roll out, and afterwards
			f := runNamed(t, "mixed-fleet", scenarios.Options{Clusters: 10, Set: []string{
				strings.Replace(release, ": ", "=", 1), "fleet[3]={name: claim, count: 1, install: preinstalled}", "timeline=[{at: " + at + ", clusters: all, remove: true}]",
			}}, Options{})
			if allConverged := f.Clusters.Converged == 10; allConverged != (at == "3h") || !f.Outcomes[0].Removed {
				t.Fatalf("at %s: %s", at, f)
			}
			for _, kind := range f.run.hub.Stored() {
				for _, o := range f.run.hub.List(kind, "") {
					if !kind.Is(api.Event) && slices.ContainsFunc(f.Outcomes, func(c metrics.Outcome) bool { return strings.Contains(string(o.JSON()), c.Cluster) }) {
						t.Errorf("at %s: %s %s is left", at, kind.Name, o.Key())
					}
				}
			}
		}
	})
}

func TestDeletionThatNeverEnds(t *testing.T) {
	t.Parallel()
	f := runText(t, "", "fleet: [{name: ibi, count: 1, install: image-based}]", "deadline: 2h",
		"timeline: [{at: 1h, clusters: all, remove: true}]", "faults: [{type: restart, agent: baremetal, at: 50m, for: 2h}]")
	if f.Clusters.Stalled != 1 || f.Findings[0].Class != "lifecycle" || !strings.Contains(f.Findings[0].Message, "baremetalhost.metal3.io") {
		t.Errorf("got %s", f)
	}
}

func TestPoolHibernatesServesAndRestocks(t *testing.T) {
	t.Parallel()
	f := runText(t, "", "fleet: [{name: c, count: 3, install: pool, pool: {size: 2, lifetime: 1h}}]", "timeline: [{at: 2h, clusters: all, claim: true}]", "load: {runFor: 6h}").mustPass(t)
	testkit.Contains(t, f.onHub(api.ClusterPool, "cluster-pools", "c"), `"size":2,"ready":0,"standby":2`)
	// Two wake from hibernation, and the third waits for an install.
	if total := f.Phases.Total; total.Min < 3720 || total.P50 > 3960 || total.Max < 5400 || len(f.run.hub.List(api.ClusterDeployment, "")) != 2 {
		t.Errorf("the claims took %+v", total)
	}
}

func TestClaimThatWaitedIsSafeFromTheDefect(t *testing.T) {
	t.Parallel()
	f := runNamed(t, "claim-status-lost", scenarios.Options{Set: []string{"timeline=[]", "faults=[]", "fleet[0].pool={lifetime: 1h, size: 1}"}}, Options{})
	if f.Clusters.Converged != f.Clusters.Total {
		t.Errorf("got %s", f)
	}
}

func TestSitesAndOwnTemplates(t *testing.T) {
	t.Parallel()
	site := func(name, templates string) string {
		return fmt.Sprintf(`{apiVersion: siteconfig.open-cluster-management.io/v1alpha1, kind: ClusterInstance, metadata: {name: %[1]s, namespace: %[1]s},
  spec: {clusterName: %[1]s, baseDomain: example.com, clusterImageSetNameRef: v, pullSecretRef: {name: pull}, extraLabels: {ManagedCluster: {version: "4.20"}},
    templateRefs: [{name: ibi-cluster-templates-v1, namespace: open-cluster-management}, {name: %[2]s, namespace: default}],
    nodes: [{hostName: h, bootMACAddress: "00:00:5e:00:53:%02[3]x", bmcAddress: "redfish://%[1]s", bmcCredentialsName: {name: bmc}, templateRefs: [{name: ibi-node-templates-v1, namespace: open-cluster-management}]}]}}`, name, templates, name[0])
	}
	own := `{apiVersion: v1, kind: ConfigMap, metadata: {name: own}, data: {Note: "{apiVersion: v1, kind: ConfigMap, metadata: {name: note, namespace: {{ .Spec.ClusterName }} }}"}}`
	f := runText(t, own, "deadline: 1h", "fleet: [{name: site, sites: "+testkit.Folder(t, "a.yaml", site("north", "own"), "b.yaml", site("south", "absent"))+"}]")
	testkit.Contains(t, f.onHub(api.ManagedCluster, "", "north")+f.onHub(api.ConfigMap, "north", "note"), `"version":"4.20"`, `"note"`)
	if f.Clusters.Installed != 1 || !strings.Contains(f.Findings[0].Message, "[absent in namespace default]") {
		t.Errorf("got %s", f)
	}
}
