package scenarios

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/testkit"
)

const withHub = "fleet: [{name: local-cluster, install: hub}, {name: sno, count: 4, install: preinstalled}]\n"

func TestTheHubIsOneClusterOfOneName(t *testing.T) {
	group := func(more string) string { return "fleet: [{install: hub, " + more + "}]" }
	checkSayings(t, map[string]saying{
		"sound":        says(group("name: local-cluster"), ""),
		"a count of 1": says(group("name: local-cluster, count: 1"), ""),
		"another name": says(group("name: hub"), "", "refused", `a hub manages itself as local-cluster, not as "hub"`),
		"a count":      says(group("name: local-cluster, count: 2"), "", "refused", "leave count out"),
		"twice":        says(group("name: local-cluster}, {install: hub, name: local-cluster"), "", "refused", "the hub is in the fleet already"),
		"pattern":      says(group("name: local-cluster, pattern: p.yaml"), "", "refused", "pattern, sites and inspection are for"),
		"sites":        says(group("name: local-cluster, sites: p.yaml"), "", "refused", "pattern, sites and inspection are for"),
		"pool":         says(group("name: local-cluster, pool: {size: 1}"), "", "refused", "pool needs install: pool"),
		"removed":      says(withHub+"timeline: [{at: 1h, clusters: local-cluster, remove: true}]", "", "refused", "local-cluster cannot be removed"),
		"cut off":      says(withHub+"faults: [{type: partition, clusters: {labels: {local-cluster: 'true'}}}]", "", "refused", "hub-outage stops the hub"),
		"restarted":    says(withHub+"faults: [{type: restart, agent: config-policy, clusters: local-cluster}]", ""),
		"a real spoke": says(withHub+"hub: embedded\nspeed: 1\nrealSpokes: {clusters: local-cluster}", "", "refused", "cannot be a real spoke"),
	})
}

func TestTheHubTakesNoPlaceInTheFleet(t *testing.T) {
	p, err := load(t, Options{Clusters: 2}, "s.yaml", testkit.Scenario(withHub, "arrival: {batch: 1, every: 1h}", "hub: embedded", "speed: 1", "realSpokes: {clusters: all}"))
	testkit.Check(t, err)
	arrives := map[string]time.Duration{}
	for _, m := range p.Members {
		arrives[m.Name] = m.Arrives
	}
	if len(arrives) != 3 || arrives["local-cluster"] != 0 || arrives["sno00001"] != 0 || arrives["sno00002"] != time.Hour || len(p.Real) != 2 || p.Real.Has("local-cluster") {
		t.Errorf("got %v, and the real spokes %v", arrives, p.Real)
	}
}

func TestAnAssertDoesNotChangeWhoIsRemovedBesideTheHub(t *testing.T) {
	const fleet = "fleet: [{name: local-cluster, install: hub}, {name: sno, count: 40, install: preinstalled}]"
	removed := func(earlier string) plan.Names {
		p, err := load(t, Options{}, "s.yaml", testkit.Scenario(fleet, "timeline: ["+earlier+"{at: 1h, clusters: {count: 5}, remove: true}]"))
		testkit.Check(t, err)
		return p.Actions[len(p.Actions)-1].Chosen
	}
	without, with := removed(""), removed("{at: 1m, assert: {apiVersion: v1, kind: Namespace, metadata: {name: default}}}, ")
	if len(without) != 5 || !slices.Equal(without, with) {
		t.Errorf("got %v without the assert, and %v with it", without, with)
	}
}

func TestLoadingKnowsWhatIsOnTheHub(t *testing.T) {
	const placement = "---\n{apiVersion: cluster.open-cluster-management.io/v1beta1, kind: Placement, metadata: {name: a, namespace: ztp}, spec: {clusterSets: [global]}}\n"
	binds := testkit.Policy{Name: "p", Enforce: true, Objects: []string{
		"{apiVersion: cluster.open-cluster-management.io/v1beta2, kind: ManagedClusterSetBinding, metadata: {name: global, namespace: ztp}, spec: {clusterSet: global}}",
	}}.String()
	elsewhere := strings.Replace(binds, "spec: {}}", "spec: {clusters: [{name: sno00001}]}}", 1)
	hub := func(spec string) string {
		return "{apiVersion: operator.open-cluster-management.io/v1, kind: MultiClusterHub, metadata: {name: a, namespace: open-cluster-management}, spec: {" + spec + "}}"
	}
	checkSayings(t, map[string]saying{
		"the stock binding":        says(asPolicies, strings.Replace(placement, "ztp", "open-cluster-management-global-set", 1)),
		"a binding by policy":      says(withHub+asPolicies, placement+binds),
		"the policy is for an SNO": says(withHub+asPolicies, placement+elsewhere, `no ManagedClusterSetBinding "global"`),
		"an object that is stored": says(withHub+asPolicies, hub(""), "warning unmodelled", "No controller here acts on MultiClusterHub"),
		"no self-management":       says(withHub+asPatch, hub("disableHubSelfManagement: true"), "error unmodelled", "a real hub would not manage itself"),
		"another name":             says(withHub+asPatch, hub("localClusterName: hq"), "error unmodelled", "spec.localClusterName"),
	})
}
