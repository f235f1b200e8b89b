package sim

import (
	"encoding/base64"
	"reflect"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/operators"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/scenarios"
)

const full = "footprint: full"

var wavedPolicy = testkit.Policy{Name: "site", Wave: "1", Objects: one(testkit.ConfigMap("site", "1"))}.String()

func TestTheFullFootprintStoresWhatARealHubDoes(t *testing.T) {
	t.Parallel()
	f := runText(t, wavedPolicy, full, "load: {runFor: 2h}").mustPass(t).mustFindNothing(t)
	// The CSRs have gone by now. Beside the tally of a real hub, there are the cluster itself, its policy and its CGU.
	want := map[string]int{
		"ClusterRole": 4, "ClusterRoleBinding": 2, "RoleBinding": 8, "ServiceAccount": 4, "Secret": 6, "ConfigMap": 2, "Lease": 1,
		"ManifestWork": 5, "ManagedClusterAddOn": 3, "ManagedClusterInfo": 1,
		"Namespace": 1, "ManagedCluster": 1, "KlusterletAddonConfig": 1, "Policy": 1, "ClusterGroupUpgrade": 1,
	}
	got := map[string]int{}
	for _, kind := range f.Stored.Kinds {
		got[kind.Kind] = kind.Objects / 3
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("each cluster has %v", got)
	}
	for i, held := range f.Stored.Clusters {
		if held.Cluster != f.Outcomes[i].Cluster || held.Objects != 41 || held.Bytes < 330<<10 || held.Bytes > 380<<10 {
			t.Errorf("the hub holds %+v", held)
		}
	}
	testkit.Contains(t, f.onHub(api.ManagedCluster, "", "sno00001"), `"reason":"ManagedClusterImported"`, `"managedClusterClientConfigs":[{"`)
	if plain := runText(t, wavedPolicy); plain.Stored != nil || plain.onHub(api.ClusterRole, "", "open-cluster-management:managedcluster:sno00001") != "" {
		t.Errorf("the policy footprint stores %+v", plain.Stored)
	}
}

func TestTheFullFootprintChangesNoOutcomeOfAHealthyFleet(t *testing.T) {
	t.Parallel()
	for name, load := range map[string]scenarios.Options{
		"du-270": {Clusters: 3}, "upgrade-image-based": {Clusters: 2}, "mixed-fleet": {Clusters: 10, Set: []string{"timeline[0].clusters.count=5"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			plain := runNamed(t, name, load, Options{})
			load.Set = append(load.Set, "footprint=full")
			whole, again := runNamed(t, name, load, Options{}).mustPass(t), runNamed(t, name, load, Options{})
			if whole.Clusters != plain.Clusters || whole.Phases.Join != plain.Phases.Join || len(whole.Findings) != len(plain.Findings) {
				t.Errorf("full: %s\npolicy: %s", whole, plain)
			}
			again.WallSeconds = whole.WallSeconds
			if !reflect.DeepEqual(whole.Result, again.Result) {
				t.Error("one seed gave two results")
			}
		})
	}
}

func TestAFullFleetComesThroughFaults(t *testing.T) {
	t.Parallel()
	for name, lines := range map[string]string{
		"cut off while it joins":    "faults: [{type: partition, at: 30s, for: 20m}]",
		"cut off afterwards":        "faults: [{type: partition, phase: available, for: 20m}]",
		"restarts with a CSR made":  "faults: [{type: restart, agent: klusterlet, midReconcile: true}]",
		"no signer for a while":     "faults: [{type: restart, agent: csr-signer, for: 30m}]",
		"CSRs are refused":          "faults: [{type: write-error, kind: CertificateSigningRequest, times: 5}]",
		"the hub is down":           "faults: [{type: hub-outage, at: 1m, for: 10m}]",
		"the certificates run down": "fleet: [{name: sno, count: 1, install: preinstalled}]\nload: {runFor: 800h}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := runText(t, wavedPolicy, full, lines).mustPass(t)
			for _, addOn := range f.run.hub.List(api.AddOn, "") {
				if !api.ConditionsOf(addOn).IsTrue("Available") {
					t.Errorf("%s has %+v", addOn.Key(), api.ConditionsOf(addOn))
				}
			}
		})
	}
}

func TestAHubThatManagesItselfHasAFootprintToo(t *testing.T) {
	t.Parallel()
	policy := testkit.Policy{Name: "site", Enforce: true, Objects: one(testkit.ConfigMap("site", "1"))}
	f := runText(t, policy.String(), full, "fleet: [{name: local-cluster, install: hub}]").mustPass(t).mustFindNothing(t)
	testkit.Contains(t, f.onHub(api.ManifestWork, api.LocalCluster, "local-cluster-klusterlet"), "ResourcesAvailable")
}

func TestARemovedClusterLeavesNothingOfItsFootprint(t *testing.T) {
	t.Parallel()
	f := runText(t, wavedPolicy, full, "timeline: [{at: 2h, clusters: sno00002, remove: true}]").mustPass(t)
	if len(f.Stored.Clusters) != 2 {
		t.Errorf("the hub holds %+v", f.Stored.Clusters)
	}
	for _, kind := range f.run.hub.Stored() {
		for _, o := range f.run.hub.List(kind, "") {
			if strings.Contains(o.Key().String(), "sno00002") && !kind.Is(api.Event) {
				t.Errorf("%s %s is left", kind.Name, o.Key())
			}
		}
	}
}

func TestACSRThatGetsNoCertificateIsTheCause(t *testing.T) {
	t.Parallel()
	for lines, cause := range map[string]string{
		"faults: [{type: write-error, agent: klusterlet, kind: CertificateSigningRequest}]": "refused klusterlet's create of CertificateSigningRequest",
		"controllers: {csr-signer: {off: true}}":                                            "of the klusterlet was approved, and nothing signed it",
		"controllers: {cluster-import: {off: true}}":                                        "Nothing approved the certificate request of the klusterlet",
		"faults: [{type: restart, agent: addon-manager, at: 10s, for: 1000h}]":              "Nothing approved the certificate request of the add-on",
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			f := runText(t, wavedPolicy, full, lines, "deadline: 1h")
			testkit.Contains(t, f.firstError(t), cause)
		})
	}
}

func TestAWriteThatNeverGetsThroughIsTold(t *testing.T) {
	t.Parallel()
	f := runText(t, wavedPolicy, full, "faults: [{type: write-error, agent: cluster-info, kind: ManagedClusterInfo}]", "load: {runFor: 1h}")
	testkit.Contains(t, strings.Join(f.bySeverity(result.Warning), "\n"), "refused cluster-info's create of ManagedClusterInfo")
}

func TestAFullSNOHasNineWatchesUnderThreeIdentities(t *testing.T) {
	t.Parallel()
	site := &reconcile.Site{Clock: &clock.Stepped{}, Release: release.Table(release.Default), FullFootprint: true}
	kinds := watchedBy(site, snoAgents(operators.NewSet(nil))...).onHub
	wantScopes(t, "the klusterlet", scopesOf("", kinds, "sno1"),
		"CertificateSigningRequest / open-cluster-management.io/cluster-name=sno1", "ManagedCluster /sno1", "ManagedClusterAddOn sno1/", "ManifestWork sno1/")
	wantScopes(t, "work-manager", scopesOf(api.WorkManagerAddOn, kinds, "sno1"), "ManagedClusterAction sno1/", "ManagedClusterInfo sno1/", "ManagedClusterView sno1/")
	wantScopes(t, "the framework", scopesOf(api.FrameworkAddOn, kinds, "sno1"), "Policy sno1/", "Secret sno1/policy-encryption-key")
}

func TestSocketsAreCountedForEachIdentityAndEnd(t *testing.T) {
	t.Parallel()
	for want, spec := range map[uint64]plan.Spec{
		0:  {Hub: plan.Embedded, Footprint: plan.FullFootprint},
		10: {Hub: plan.External, Speed: 1},
		20: {Hub: plan.Embedded, Speed: 1},
		60: {Hub: plan.Embedded, Speed: 1, Footprint: plan.FullFootprint},
	} {
		r := &run{Plan: &plan.Plan{Spec: spec}, own: make([]plan.Member, 10)}
		if got := r.socketsNeeded(); got != want {
			t.Errorf("%s at speed %s with the footprint %q needs %d, want %d", spec.Hub, spec.Speed, spec.Footprint, got, want)
		}
	}
}

func TestOnlyTheBootstrapSecretOfAnImportGivesItsToken(t *testing.T) {
	t.Parallel()
	secret := func(name, kubeconfig string) string {
		return "---\n{apiVersion: v1, kind: Secret, metadata: {name: " + name + "}, data: {kubeconfig: " + base64.StdEncoding.EncodeToString([]byte(kubeconfig)) + "}}\n"
	}
	const config = "{apiVersion: v1, kind: Config, users: [{name: u, user: {token: t0k}}]}"
	for manifests, want := range map[string]string{
		"\n---\n{kind: Namespace}\n---\n" + secret("other", "x") + secret("bootstrap-hub-kubeconfig", config): "t0k",
		secret("other", config): "", secret("bootstrap-hub-kubeconfig", "[junk"): "", "# " + api.StandIn(1): "", "": "",
	} {
		if got := tokenIn([]byte(manifests)); got != want {
			t.Errorf("%.80q gives %q, want %q", manifests, got, want)
		}
	}
}
