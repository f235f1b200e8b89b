package sim

import (
	"path/filepath"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/testkit/fakeserver"
	"github.com/snosim/snosim/scenarios"
)

// applyWork is a step that gives every cluster a ManifestWork.
func applyWork(at, manifest string) string {
	return "{at: " + at + ", clusters: all, target: hub, apply: {apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork, " +
		"metadata: {name: site, namespace: '${cluster}'}, spec: {workload: {manifests: [" + manifest + "]}}}}"
}

func TestAUsersWorkReachesItsCluster(t *testing.T) {
	t.Parallel()
	f := runText(t, "", "timeline: ["+applyWork("10m", testkit.ConfigMap("site", "1"))+"]").mustPass(t)
	testkit.Contains(t, f.onSNO("v1", "ConfigMap", "default", "site"), `"name":"site"`)
	testkit.Contains(t, f.onHub(api.ManifestWork, "sno00001", "site"), "AppliedManifestWorkComplete")
}

func TestAUsersWorkThatIsNotAppliedSaysWhy(t *testing.T) {
	t.Parallel()
	for manifest, why := range map[string]string{
		testkit.ConfigMap("Site", "1"): "is invalid",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: nowhere}}": "not found",
		"{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}}":             "doesn't have a resource type",
	} {
		f := runText(t, "", "timeline: ["+applyWork("10m", manifest)+"]")
		testkit.Contains(t, f.onHub(api.ManifestWork, "sno00001", "site"), "AppliedManifestWorkFailed", why)
		testkit.Contains(t, f.messages(), "ManifestWork")
	}
}

func TestAWorkDoesNotHoldAClusterThatIsRemoved(t *testing.T) {
	t.Parallel()
	f := runText(t, "", "timeline: ["+applyWork("10m", testkit.ConfigMap("site", "1"))+", {at: 20m, clusters: sno00001, remove: true}]").mustPass(t)
	if left := f.onHub(api.ManifestWork, "sno00001", "site"); left != "" {
		t.Errorf("the hub still has %s", left)
	}
}

// An SNO with a connection of its own opens the watch when the hub first has a work for it, before its join or after.
func TestWorksOverWatches(t *testing.T) {
	t.Parallel()
	for _, at := range []string{"0s", "30s"} {
		t.Run(at, func(t *testing.T) {
			t.Parallel()
			const check = "{at: 3m, clusters: all, assert: {apiVersion: v1, kind: ConfigMap, metadata: {name: site, namespace: default}}}"
			scenario := testkit.Scenario("timings: {join: 5s, addOn: 2s}", "deadline: 190s", "timeline: ["+applyWork(at, testkit.ConfigMap("site", "1"))+", "+check+"]")
			path := filepath.Join(testkit.Folder(t, "test.yaml", scenario), "test.yaml")
			var f finished
			testkit.Paced(t, 45, func(speed string) string {
				f = runNamed(t, path, scenarios.Options{Set: []string{"hub=embedded", "speed=" + speed}}, Options{Embedded: fakeserver.Start})
				return f.Reason
			})
			f.mustPass(t)
		})
	}
}
