package binding

import (
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/kube"
)

func TestSelect(t *testing.T) {
	t.Parallel()
	var (
		nothing  = Selection{}
		bound    = Selection{Listed: true, Bound: true}
		enforced = Selection{Listed: true, Bound: true, Override: "enforce"}

		fleetRule   = rule("fleet", "sno1")
		byRule      = bind("main", "PlacementRule/fleet", "Policy/base")
		byPlacement = bind("main", "Placement/edge", "Policy/base")
		bySet       = bind("set", "PlacementRule/fleet", "PolicySet/du")
		cgu         = restricted(overriding("enforce", bind("cgu", "PlacementRule/cgu", "Policy/base")))
	)
	// Each row asks about the policy base on sno1.
	tests := []struct {
		name string
		hub  objects
		want Selection
	}{
		{"an empty hub", nil, nothing},
		{"a rule", objects{fleetRule, byRule}, bound},
		{"a rule without a binding", objects{fleetRule}, nothing},
		{"a binding without its rule", objects{rule("other", "sno1"), byRule}, nothing},
		{"a rule of other clusters", objects{rule("fleet", "sno2"), byRule}, nothing},
		{"a rule of 100 clusters", objects{rule("fleet", fleet(100)...), byRule}, bound},
		{"a rule of 101 clusters", objects{rule("fleet", fleet(101)...), byRule}, bound},
		{"a rule of 200 other clusters", objects{rule("fleet", fleet(201)[1:]...), byRule}, nothing},
		{"a rule in another namespace", objects{elsewhere(fleetRule), byRule}, nothing},
		{"a binding in another namespace", objects{fleetRule, elsewhere(byRule)}, nothing},
		{"both in another namespace", objects{elsewhere(fleetRule), elsewhere(byRule)}, nothing},

		{"the second subject", objects{fleetRule, bind("main", "PlacementRule/fleet", "Policy/other", "Policy/base")}, bound},
		{"another policy", objects{fleetRule, bind("main", "PlacementRule/fleet", "Policy/other")}, nothing},
		{"a subject of another kind", objects{fleetRule, bind("main", "PlacementRule/fleet", "ConfigurationPolicy/base")}, nothing},

		{"a Placement's second decision", objects{placement("edge"), decision("edge", 1, "sno2"), decision("edge", 2, "sno1"), byPlacement}, bound},
		{"a decision without its Placement", objects{elsewhere(placement("edge")), decision("edge", 1, "sno1"), byPlacement}, nothing},
		{"another Placement's decision", objects{placement("edge"), placement("core"), decision("core", 1, "sno1"), byPlacement}, nothing},
		{"a rule of the Placement's name", objects{placement("edge"), rule("edge", "sno1"), byPlacement}, nothing},

		{"a member of a set", objects{fleetRule, bySet, duSet("other", "base")}, bound},
		{"no member of the set", objects{fleetRule, bySet, duSet("other")}, nothing},
		{"a set in another namespace", objects{fleetRule, bySet, elsewhere(duSet("base"))}, nothing},
		{"a missing set of the policy's name", objects{fleetRule, bind("set", "PlacementRule/fleet", "PolicySet/base")}, nothing},
		{"an exclusion, which the hub drops", objects{fleetRule, bySet, excluding("base", "sno1", duSet("base"))}, bound},

		{"an override", objects{fleetRule, overriding("enforce", byRule)}, enforced},
		{"an override with a capital", objects{fleetRule, overriding("Enforce", byRule)}, Selection{Listed: true, Bound: true, Override: "Enforce"}},
		{"an override to inform", objects{fleetRule, overriding("inform", byRule)}, bound},
		{"a restricted binding alone", objects{rule("cgu", "sno1"), cgu}, Selection{Listed: true, Override: "enforce"}},
		{"a restricted binding before a plain one", objects{rule("cgu", "sno1"), cgu, fleetRule, byRule}, enforced},
		{"a restricted binding after a plain one", objects{rule("cgu", "sno1"), cgu, bind("all", "PlacementRule/cgu", "Policy/base")}, enforced},
		{"a restricted binding of other clusters", objects{rule("cgu", "sno2"), cgu, fleetRule, byRule}, bound},
		{"another policy's override", objects{fleetRule, byRule, overriding("enforce", bind("other", "PlacementRule/fleet", "Policy/other"))}, bound},
	}
	for _, test := range tests {
		for i, side := range []func(kube.Reader, kube.Key, string) Selection{Select, selectFromPolicy, selectFromCluster} {
			if got := side(hubOf(test.hub), base, "sno1"); got != test.want {
				t.Errorf("%s, way %d: got %+v, want %+v", test.name, i, got, test.want)
			}
		}
	}
}

func TestRoutesAndCandidates(t *testing.T) {
	t.Parallel()
	var (
		byRule      = bind("main", "PlacementRule/fleet", "Policy/base")
		byPlacement = bind("edge", "Placement/edge", "Policy/base")
		bySet       = bind("set", "PlacementRule/fleet", "PolicySet/du")
	)
	tests := []struct {
		name string
		hub  objects
		// routes are binding:set.
		routes, candidates string
	}{
		{"no binding", objects{rule("fleet", "sno1"), duSet("base")}, "", ""},
		{"a binding without its rule", objects{byRule}, "main:", ""},
		{"a rule", objects{byRule, rule("fleet", "sno2", "sno1")}, "main:", "sno1 sno2"},
		{"a restricted binding", objects{restricted(byRule), rule("fleet", "sno1")}, "main:", "sno1"},
		{"a binding in another namespace", objects{elsewhere(byRule), rule("fleet", "sno1")}, "", ""},
		{"a set", objects{bySet, duSet("base"), rule("fleet", "sno1")}, "set:du", "sno1"},
		{"a set of other policies", objects{bySet, duSet("other"), rule("fleet", "sno1")}, "", ""},
		{"a set in another namespace", objects{elsewhere(bySet), elsewhere(duSet("base"))}, "", ""},
		{"a set of the policy's name", objects{bind("set", "PlacementRule/fleet", "PolicySet/base")}, "", ""},
		{"a policy of the set's name", objects{bind("main", "PlacementRule/fleet", "Policy/du"), duSet("base")}, "", ""},
		{
			"one binding of a policy and its set",
			objects{bind("both", "PlacementRule/fleet", "PolicySet/du", "Policy/base"), duSet("base"), rule("fleet", "sno1")},
			"both: both:du", "sno1",
		},
		{
			"the decisions of one Placement",
			objects{
				byPlacement, placement("edge"), decision("edge", 1, "sno1"), decision("edge", 2, "sno2"),
				decision("core", 1, "sno3"), elsewhere(decision("edge", 1, "sno4")), rule("edge", "sno5"),
			},
			"edge:", "sno1 sno2",
		},
		{
			"routes that overlap",
			objects{byRule, rule("fleet", "sno1", "sno2"), byPlacement, placement("edge"), decision("edge", 1, "sno2", "sno3")},
			"edge: main:", "sno1 sno2 sno3",
		},
	}
	for _, test := range tests {
		hub := hubOf(test.hub)
		var routes []string
		for _, route := range Routes(hub, base) {
			routes = append(routes, route.Binding.Name+":"+route.Set)
		}
		slices.Sort(routes)
		if got := strings.Join(routes, " "); got != test.routes {
			t.Errorf("%s: the routes are %q, want %q", test.name, got, test.routes)
		}
		if got := strings.Join(Candidates(hub, base), " "); got != test.candidates {
			t.Errorf("%s: the candidates are %q, want %q", test.name, got, test.candidates)
		}
	}
}

func TestPlacement(t *testing.T) {
	t.Parallel()
	edgeRule, edgePlacement := rule("edge"), placement("edge")
	hub := hubOf(objects{edgeRule, edgePlacement, elsewhere(rule("far")), decision("edge", 1)})
	tests := map[string]*kube.Object{
		"PlacementRule/edge":                edgeRule,
		"Placement/edge":                    edgePlacement,
		"Placement/missing":                 nil,
		"PlacementRule/far":                 nil,
		"PlacementDecision/edge-decision-1": nil,
	}
	for ref, want := range tests {
		if got := Placement(hub, bind("main", ref)); got != want {
			t.Errorf("%s: got %v, want %v", ref, got, want)
		}
	}
}

func TestOnlyPoliciesAndSetsNamePolicies(t *testing.T) {
	t.Parallel()
	b := bind("main", "Placement/edge", "Policy/base", "PolicySet/absent", "ConfigurationPolicy/inner")
	got := PolicyNames(b, func(string) *kube.Object { return nil })
	if !slices.Equal(got, []string{"base"}) {
		t.Errorf("got %q", got)
	}
}
