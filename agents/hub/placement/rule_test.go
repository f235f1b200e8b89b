package placement

import (
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// TALM makes rules by the thousand, so a cluster's change must not visit those that cannot select it.
func TestRulesAreIndexedByTheClustersThatTheyCanSelect(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name string
		spec api.RuleSpec
		want []string
	}{
		{"a selector", api.RuleSpec{}, []string{bySelector}},
		{"a capped selector", api.RuleSpec{ClusterReplicas: new(1)}, []string{bySelector}},
		{"no replicas", api.RuleSpec{ClusterReplicas: new(0)}, nil},
		{"names", api.RuleSpec{Clusters: []api.Ref{{Name: "sno1"}, {Name: "sno2"}}}, []string{"sno1", "sno2"}},
	} {
		rule := api.PlacementRule.New("ztp", "fleet").WithSpec(kube.Of(c.spec))
		if got := rulesByCluster.Values(rule); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
