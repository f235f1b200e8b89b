package scenarios

import (
	"fmt"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/testkit"
)

const liveHub = "hub: external\nspeed: 1\ncontrollers: {registration: {off: true}}\n"

func TestWhatAFootprintOrALiveHubCannotTakeIsRefused(t *testing.T) {
	t.Parallel()
	const autoImport = "{apiVersion: v1, kind: Secret, metadata: {name: auto-import-secret, namespace: default}}"
	checkSayings(t, map[string]saying{
		"a footprint that is none":      says("footprint: ful", "", "refused", "full"),
		"a fault of an absent agent":    says("faults: [{type: restart, agent: csr-signer}]", "", "refused", "csr-signer runs with the full footprint only"),
		"the same, with that footprint": says("footprint: full\nfaults: [{type: restart, agent: csr-signer}]", ""),
		"workers of an absent agent":    says("controllers: {namespace-defaults: {workers: 2}}", "", "refused", "add footprint: full"),
		"an absent agent switched off":  says("controllers: {csr-signer: {off: true}}", ""),
		"a pool":                        says(liveHub+"fleet: [{name: a, count: 1, install: pool}]", "", "refused", "would make a ClusterPool"),
		"an auto-import Secret":         says(liveHub+asPolicies, autoImport, "refused", "p.yaml:1", "is a provisioning object"),
		"the same in a step":            says(liveHub+asApplied, autoImport, "refused", "is a provisioning object"),
	})
}

func TestALiveHubGetsSitesAsInstalledClusters(t *testing.T) {
	t.Parallel()
	const fleet = "fleet: [{name: a, count: 1, install: image-based, labels: {site: west}}]"
	p, err := load(t, Options{}, "s.yaml", testkit.Scenario(liveHub+fleet))
	testkit.Check(t, err)
	if m := p.Members[0]; m.Install != history.Preinstalled || m.Instance != nil || m.Labels["site"] != "west" {
		t.Errorf("the cluster is %+v", m)
	}
	testkit.Contains(t, fmt.Sprint(p.Supplied), "the clusters of a are taken as installed")

	p, err = load(t, Options{}, "s.yaml", testkit.Scenario("hub: external\nspeed: 1", fleet))
	testkit.Check(t, err)
	if p.Members[0].Install != history.ImageBased {
		t.Errorf("a hub without controllers of its own gets %+v", p.Members[0])
	}
}
