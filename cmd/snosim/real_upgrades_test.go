package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/metrics"
	"github.com/snosim/snosim/scenarios"
	"github.com/snosim/snosim/sim"
	"github.com/snosim/snosim/sim/embedded"
)

// upgradeCases holds, for each scenario in testdata/upgrades, some of what the hub must show at its end.
var upgradeCases = map[string]map[string][]string{
	"platform": {
		"ClusterGroupUpgrade default/platform": {
			"PrecachingSuceeded=True PartiallyDone", "BackupSuceeded=True BackupCompleted", "Succeeded=True Completed",
			"[[sno00003] [sno00001 sno00004]]", `"sno00002":"UnrecoverableError"`,
		},
		"ManagedCluster sno00001": {"openshiftVersion=4.20.9"},
		"ManagedCluster sno00002": {"openshiftVersion=4.20.8"},
	},
	"image-based": {
		"ImageBasedGroupUpgrade default/up":        {"Progressing=False Completed", `"failedActions":[{"action":"Upgrade","message":"Upgrade failed"}]`},
		"ClusterGroupUpgrade default/up-upgrade-1": {"Succeeded=False TimedOut"},
		"ManagedCluster sno00001":                  {"openshiftVersion=4.21.1"},
		"ManagedCluster sno00002":                  {"openshiftVersion=4.20.8", "disable-auto-import"},
	},
}

// upgradeViews describe each object of a kind without its times. Of some kinds it matters only whether any is left.
var upgradeViews = map[*kube.Kind]func(*kube.Object) string{
	api.CGU: describeCGU, api.GroupUpgrade: describeGroupUpgrade, api.ManifestWorkReplicaSet: describeTemplate, api.ManagedCluster: describeCluster,
	api.ManifestWork: describeLeft, api.View: describeLeft, api.Action: describeLeft,
}

func describeLeft(*kube.Object) string { return "is left" }

func describeCGU(o *kube.Object) string {
	spec, status := kube.As[api.CGUSpec](o.Spec), *kube.As[api.CGUStatus](o.Status)
	for _, cluster := range status.Clusters {
		if cluster.CurrentWork != nil {
			for _, manifest := range cluster.CurrentWork.Status.Manifests {
				for i := range manifest.Conditions {
					manifest.Conditions[i].LastTransitionTime = 0
				}
			}
		}
	}
	if status.Backup != nil {
		status.Backup.StartedAt = 0
	}
	return fmt.Sprintf("%s\n%s\n%s\n%s", kube.Of(spec).JSON(), decisions(&status), kube.Of(status.Precaching).JSON(), kube.Of(status.Backup).JSON())
}

func describeGroupUpgrade(o *kube.Object) string {
	status := kube.As[api.GroupUpgradeStatus](o.Status)
	return fmt.Sprintf("%s\n%s", decisions(&api.CGUStatus{Conditions: status.Conditions}), kube.Of(status.Clusters).JSON())
}

func describeTemplate(o *kube.Object) string {
	work := *kube.As[api.WorkSpec](kube.As[api.WorkSetSpec](o.Spec).Template)
	for i, manifest := range work.Workload.Manifests {
		work.Workload.Manifests[i] = kube.OfTree(kube.MergePatch(manifest.Tree(), map[string]any{"status": nil, "metadata": map[string]any{"creationTimestamp": nil}}))
	}
	return fmt.Sprintf("%v\n%s", o.Annotations, kube.Of(work).JSON())
}

func describeCluster(o *kube.Object) string {
	var marks []string
	for key, value := range kube.Union(o.Labels, o.Annotations) {
		marks = append(marks, key+"="+value)
	}
	slices.Sort(marks)
	return strings.Join(marks, " ")
}

// hubAfterUpgrade runs a case on the embedded hub, and returns what that shows in the end, and why the run is invalid if it is.
func hubAfterUpgrade(t *testing.T, name string, set ...string) (shown map[string]string, reason string) {
	t.Helper()
	scenario, err := scenarios.Load("testdata/upgrades/"+name+".yaml", scenarios.Options{Set: append(set, "hub=embedded")})
	testkit.Check(t, err)
	shown = map[string]string{}
	hold := func(_ *metrics.Result, kubeconfig string) {
		for kind, describe := range upgradeViews {
			for _, tree := range list(t, clientFor(t, kubeconfig), kind) {
				o, err := kube.FromTree(kube.Map(tree))
				testkit.Check(t, err)
				shown[kind.Name+" "+o.Key().String()] = describe(o)
			}
		}
	}
	result, err := sim.Run(t.Context(), scenario, sim.Options{Embedded: embedded.Start, AllowExec: true, Out: t.TempDir(), Hold: hold})
	testkit.Check(t, err)
	return shown, result.Reason
}

func TestUpgradesOnTheEmbeddedHub(t *testing.T) {
	for name, wanted := range upgradeCases {
		t.Run(name, func(t *testing.T) {
			shown, _ := hubAfterUpgrade(t, name, "speed=max")
			for object, parts := range wanted {
				testkit.Contains(t, shown[object], parts...)
			}
		})
	}
}

// Each case takes about ten minutes, mostly idle, so give -timeout.
func TestRealTALMUpgrades(t *testing.T) {
	talm := "controllers.talm={env: {PRECACHE_IMG: pre-cache, RECOVERY_IMG: recovery}, " + realCommand(t, "SNOSIM_TALM", "--skip-tls-profile") + "}"
	crds := fmt.Sprintf("crds=[%s, %s, %s]",
		testkit.Corpus(t, "crds/policy"), testkit.Corpus(t, "crds/talm-4.22"), testkit.Corpus(t, "crds-sno/lcm.openshift.io_imagebasedgroupupgrades.yaml"))
	for name, wanted := range upgradeCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			modelled, _ := hubAfterUpgrade(t, name, crds, "speed=max")
			var actual map[string]string
			testkit.Paced(t, talmSpeed, func(speed string) (reason string) {
				actual, reason = hubAfterUpgrade(t, name, crds, talm, "speed="+speed)
				return reason
			})
			for object, parts := range wanted {
				testkit.Contains(t, actual[object], parts...)
			}
			for _, object := range kube.Keys(kube.Union(actual, modelled)) {
				if actual[object] != modelled[object] {
					t.Errorf("%s differs.\nreal:\n%s\nmodel:\n%s", object, actual[object], modelled[object])
				}
			}
			t.Log("compared:", strings.Join(kube.Keys(actual), ", "))
		})
	}
}
