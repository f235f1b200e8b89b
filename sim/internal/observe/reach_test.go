package observe

import (
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func TestARouteTellsWhatItsPlacementAsksFor(t *testing.T) {
	t.Parallel()
	const claim = "claimSelector: {matchExpressions: [{key: platform, operator: In, values: [AWS]}]}"
	labelled := func(labels string) string { return "spec: {clusterSelector: {matchLabels: {" + labels + "}}}" }
	for name, c := range map[string]struct {
		kind   *kube.Kind
		fields string
		want   history.Route
	}{
		"a slip in a key":   {api.PlacementRule, labelled("site-class: edge"), history.Route{Selector: "site-class=edge", Near: "siteclass=edge"}},
		"a slip in a value": {api.PlacementRule, labelled("siteclass: Edge"), history.Route{Selector: "siteclass=Edge", Near: "siteclass=edge"}},
		"another number":    {api.PlacementRule, labelled("profile: '4.21'"), history.Route{Selector: "profile=4.21"}},
		"a label that fits": {api.PlacementRule, labelled("siteclass: edge, zone: west"), history.Route{Selector: "siteclass=edge,zone=west"}},
		"named clusters":    {api.PlacementRule, "spec: {clusters: [{name: sno9}]}", history.Route{Selector: "the cluster sno9"}},
		"none at all":       {api.Placement, "spec: {numberOfClusters: 0}", history.Route{Selector: "numberOfClusters 0"}},
		"alternatives": {api.Placement, "spec: {predicates: [{requiredClusterSelector: {labelSelector: {matchLabels: {a: b}}, " + claim + "}}, " +
			"{requiredClusterSelector: {celSelector: {celExpressions: ['false']}}}]}", history.Route{Selector: "a=b and the claim platform in (AWS); or false"}},
		"misconfigured": {api.Placement, status(conditions("PlacementMisconfigured True Misconfigured wrong")), history.Route{Selector: "no label", Misconfigured: "wrong"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.hub.put(api.ManagedCluster, "sno1", "metadata: {labels: {siteclass: edge, profile: '4.20'}}")
			r.hub.put(api.Policy, "ztp/a")
			r.hub.put(c.kind, "ztp/p", c.fields)
			r.bind("b", "a", c.kind.Name, "p")
			r.Flush()
			r.Close()
			c.want.Binding, c.want.Placement = ref(api.PlacementBinding, "ztp/b"), ref(c.kind, "ztp/p")
			same(t, []history.Route{c.want}, only[*history.Reach](r)[0].Routes)
		})
	}
}
