package binding

import (
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// affected makes one change to a hub that holds the other objects, and returns what Affected visits, as policy@cluster.
func affected(others objects, before, after *kube.Object) (*kube.Kind, string) {
	if after != nil {
		others = append(slices.Clone(others), after)
	}
	hub := hubOf(others)
	change := kube.Change{Old: before, New: after}
	change.Kind = hub.Lookup(change.Latest().APIVersion, change.Latest().Kind)
	visited := map[string]bool{}
	new(Follower).Affected(hub, change, func(root kube.Key, cluster string) {
		visited[strings.TrimPrefix(root.String(), base.Namespace+"/")+"@"+cluster] = true
	})
	return change.Kind, strings.Join(kube.Keys(visited), " ")
}

func TestAffected(t *testing.T) {
	t.Parallel()
	var (
		fleetRule   = rule("fleet", "sno1")
		byRule      = bind("main", "PlacementRule/fleet", "Policy/base")
		byPlacement = bind("main", "Placement/edge", "Policy/base")
		bySet       = bind("set", "PlacementRule/fleet", "PolicySet/du")
		edge        = placement("edge")
		decided     = decision("edge", 1, "sno1")
		replicas    = objects{api.Policy.New("sno1", "ztp.base"), api.Policy.New("sno1", "other.base"), api.Policy.New("sno2", "ztp.extra")}
		newStatus   = kube.OfTree(map[string]any{"changed": true})
	)
	tests := []struct {
		name          string
		others        objects
		before, after *kube.Object
		// want has "policy@" where the policy's routes may have changed.
		want string
	}{
		{"a binding comes", objects{fleetRule}, nil, byRule, "base@ base@sno1"},
		{"a binding goes", objects{fleetRule}, byRule, nil, "base@ base@sno1"},
		{"a binding comes before its rule", nil, nil, byRule, "base@"},
		{"a binding gains an override", objects{fleetRule}, byRule, overriding("enforce", byRule), "base@ base@sno1"},
		{
			"a binding changes its rule and subject", objects{fleetRule, rule("lab", "sno2")},
			byRule, bind("main", "PlacementRule/lab", "Policy/extra"), "base@ base@sno1 extra@ extra@sno2",
		},
		{"a set's binding comes", objects{fleetRule, duSet("base", "extra")}, nil, bySet, "base@ base@sno1 extra@ extra@sno1"},
		{"a binding comes before its set", objects{fleetRule}, nil, bySet, ""},
		{"a binding comes in another namespace", objects{fleetRule}, nil, elsewhere(byRule), "other/base@"},

		{"a set comes", objects{fleetRule, bySet}, nil, duSet("base"), "base@ base@sno1"},
		{"a set goes", objects{fleetRule, bySet}, duSet("base"), nil, "base@ base@sno1"},
		{"a set changes its members", objects{fleetRule, bySet}, duSet("base"), duSet("extra"), "base@ base@sno1 extra@ extra@sno1"},
		{"a set's status changes", objects{fleetRule, bySet}, duSet("base"), duSet("base").WithStatus(newStatus), ""},
		{"an unbound set comes", objects{fleetRule, byRule}, nil, duSet("base"), ""},

		{"a rule comes", objects{byRule}, nil, fleetRule, "base@ base@sno1"},
		{"a rule goes", objects{byRule}, fleetRule, nil, "base@ base@sno1"},
		{"a rule swaps one cluster of two", objects{byRule}, rule("fleet", "sno1", "sno2"), rule("fleet", "sno2", "sno3"), "base@sno1 base@sno3"},
		{"a rule keeps its clusters", objects{byRule}, rule("fleet", "sno1", "sno2"), rule("fleet", "sno2", "sno1"), ""},
		{"a rule of two bindings grows", objects{byRule, bySet, duSet("extra")}, rule("fleet"), fleetRule, "base@sno1 extra@sno1"},
		{"another rule grows", objects{byRule}, rule("lab"), rule("lab", "sno1"), ""},

		// With the binding gone too, the replicas tell which policies of the rule's namespace had the cluster.
		{"an unbound rule goes", replicas, fleetRule, nil, "base@sno1"},
		{"an unbound rule shrinks", replicas, fleetRule, rule("fleet"), "base@sno1"},
		{"an unbound rule grows", replicas, rule("fleet"), fleetRule, ""},

		{"a Placement comes", objects{byPlacement, decided}, nil, edge, "base@ base@sno1"},
		{"a Placement goes", objects{byPlacement, decided}, edge, nil, "base@ base@sno1"},
		{"a Placement's status changes", objects{byPlacement, decided}, edge, edge.WithStatus(newStatus), ""},
		{"a decision comes", objects{byPlacement, edge}, nil, decided, "base@ base@sno1"},
		{"a decision changes", objects{byPlacement, edge}, decided, decision("edge", 1, "sno2"), "base@sno1 base@sno2"},
		{"a decision goes after its Placement", objects{byPlacement}, decided, nil, "base@ base@sno1"},

		{"the policy itself comes", objects{fleetRule, byRule}, nil, api.Policy.New(base.Namespace, base.Name), ""},
	}
	for _, test := range tests {
		kind, got := affected(test.others, test.before, test.after)
		if got != test.want {
			t.Errorf("%s: visited %q, want %q", test.name, got, test.want)
		}
		if test.want != "" && !slices.ContainsFunc(Kinds, kind.Is) {
			t.Errorf("%s: Kinds lacks %s", test.name, kind.Name)
		}
	}
}

func TestADroppedClustersPoliciesAreVisitedOnceUntilTheQueueMoves(t *testing.T) {
	t.Parallel()
	hub := hubOf(objects{api.Policy.New("sno1", "ztp.base"), api.Policy.New("sno2", "ztp.base")})
	var follower Follower
	var visits []string
	drop := func(name, cluster string) {
		follower.Affected(hub, kube.Change{Kind: api.PlacementRule, Old: rule(name, cluster)}, func(_ kube.Key, cluster string) {
			visits = append(visits, name+" "+cluster)
		})
	}
	drop("a", "sno1")
	drop("b", "sno1")
	drop("c", "sno2")
	follower.Drained()
	drop("d", "sno1")
	if want := []string{"a sno1", "c sno2", "d sno1"}; !slices.Equal(visits, want) {
		t.Errorf("got %q, want %q", visits, want)
	}
}
