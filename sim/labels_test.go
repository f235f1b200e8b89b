package sim

import (
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
)

const byVendor = "predicates: [{requiredClusterSelector: {labelSelector: {matchLabels: {vendor: OpenShift}}}}]"

func TestEveryInstallGetsItsLabelsAndClaims(t *testing.T) {
	t.Parallel()
	p := policy{Name: "p", Enforce: true, Unplaced: true, Objects: one(configMap("a", `{{ fromClusterClaim "env" }}`))}
	f := runText(t, p.String()+setBinding+placed("p", byVendor, "Policy"), `fleet: [`+
		`{name: a, count: 1, install: assisted, labels: {env: lab}}, `+
		`{name: b, count: 1, install: image-based, labels: {env: lab}}, `+
		`{name: c, count: 1, install: preinstalled, labels: {env: lab}}]`).mustPass(t)
	if bound := f.Policies["ztp.p"].Bound; bound != 3 {
		t.Fatalf("bound to %d clusters", bound)
	}
	for _, cluster := range f.run.hub.List(api.ManagedCluster, "") {
		id := kube.As[api.ClusterStatus](cluster.Status).Claim(api.IDClaim)
		for label, want := range kube.Union(stock.Labels(), map[string]string{"clusterID": id, api.ClusterSetLabel: "default"}) {
			if got := cluster.Labels[label]; got == "" || got != want {
				t.Errorf("%s has %s=%s, want %s", cluster.Name, label, got, want)
			}
		}
	}
}

func TestARunWaitsForLateLabels(t *testing.T) {
	t.Parallel()
	early := policy{Name: "early", Enforce: true, Objects: one(configMap("a", "1"))}
	late := policy{Name: "late", Enforce: true, Unplaced: true, Objects: one(configMap("b", "1"))}
	for _, seed := range []string{"1", "2", "3", "4", "5", "6"} {
		f := runText(t, early.String()+late.String()+setBinding+placed("late", byVendor, "Policy"),
			"seed: "+seed, "fleet: [{name: sno, count: 1, install: preinstalled}]", "timings: {addOn: {min: 10s, p50: 20m, p95: 50m, max: 1h}}", "deadline: 3h").mustPass(t)
		if bound := f.Policies["ztp.late"].Bound; bound != 1 {
			t.Errorf("with seed %s, bound to %d clusters", seed, bound)
		}
	}
}
