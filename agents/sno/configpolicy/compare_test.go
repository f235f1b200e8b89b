package configpolicy

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/testkit"
)

// complies marks a comparison in which the object needs no change.
const complies = ""

// comparison gives three specs: the definition's, the object's, and the object's after enforce.
type comparison struct{ wanted, live, enforced string }

// 2.7 decides by comparison alone; today's dry run would hide a mismatch that is none.
const byComparisonAlone = "acm-2.7"

func (c comparison) check(t *testing.T, complianceType string, versions ...string) {
	t.Helper()
	policy := testkit.Objects(t, configPolicy("p", wants(complianceType, thing("spec: "+c.wanted))))[0]
	state, after := api.NonCompliant, c.enforced
	if c.enforced == complies {
		state, after = api.Compliant, c.live
	}
	want := testkit.Objects(t, thing("spec: "+after))[0].Spec
	for _, version := range versions {
		client, site := clusterOf(t, version, thing("spec: "+c.live))
		informed, err := Evaluate(client, site, policy, false)
		testkit.Check(t, err)
		enforced, err := Evaluate(client, site, policy, true)
		got := client.List(thingKind, "")[0].Spec
		if err != nil || informed.State != state || enforced.State != api.Compliant || !got.Equal(want) {
			t.Errorf("%s, %s %v: %s, and after enforce %s with %s, %v", version, complianceType, c, informed.State, enforced.State, got.JSON(), err)
		}
	}
}

func TestMustHave(t *testing.T) {
	t.Parallel()
	for _, c := range []comparison{
		{"{b: {c: 2}}", "{a: 1, b: {c: 2, d: 3}}", complies},
		{"{b: {d: 3}}", "{a: 1, b: {c: 2}}", "{a: 1, b: {c: 2, d: 3}}"},
		{"{b: {c: 2}}", "{a: 1}", "{a: 1, b: {c: 2}}"},
		{"{b: null}", "{b: {c: 2}}", complies},
		{"{a: 1, b: null}", "{b: {c: 2}}", "{a: 1, b: {c: 2}}"},
		{"{b: null}", "{b: 2}", "{b: null}"},
		{"{b: {}}", "{b: {c: 2}}", complies},
		{"{b: {}}", "{b: text}", "{b: {}}"},
		{"{l: [{v: {}}]}", "{l: [{v: text}]}", "{l: [{v: {}}, {v: text}]}"},
		{"{l: [{a: 1, v: {}}]}", "{l: [{a: 1}]}", "{l: [{a: 1, v: {}}, {a: 1}]}"},
		{"{l: [x]}", "{l: [{}]}", complies},

		// A list in a list is wanted whole.
		{"{l: [[1, 2]]}", "{l: [[3], [1, 2]]}", complies},
		{"{l: [[1]]}", "{l: [[1, 2]]}", "{l: [[1], [1, 2]]}"},
		{"{l: [[{a: 1}]]}", "{l: [[{a: 1, b: 2}]]}", "{l: [[{a: 1}], [{a: 1, b: 2}]]}"},

		// A list wants each of its items as often as it has it, in any order.
		{"{l: [z, x]}", "{l: [x, w, z]}", complies},
		{"{l: [x, x]}", "{l: [x, z]}", "{l: [x, x, z]}"},
		{"{l: [x, z]}", "{l: [x, x]}", "{l: [x, z, x]}"},
		{"{l: [x, x]}", "{l: [x, z, x]}", complies},
		{"{l: [x]}", "{l: []}", "{l: [x]}"},
		{"{l: [{v: 1}]}", "{l: [{v: 1, w: 1}]}", complies},
		{"{a: 1, l: [{v: 1}]}", "{l: [{v: 1, w: 1}]}", "{a: 1, l: [{v: 1, w: 1}]}"},

		// An item that differs is added, unless it has the name of one that is there.
		{"{l: [{v: 2}]}", "{l: [{v: 1}]}", "{l: [{v: 2}, {v: 1}]}"},
		{"{l: [{name: a, v: 2}]}", "{l: [{name: b}, {name: a, v: 1, w: 1}]}", "{l: [{name: a, v: 2, w: 1}, {name: b}]}"},
		{"{l: [{name: '', v: 2}]}", "{l: [{name: '', v: 1}]}", "{l: [{name: '', v: 2}, {name: '', v: 1}]}"},
		{"{l: [{name: a, v: 2}]}", "{l: [{name: a, v: 1}, {name: a, v: 2}]}", "{l: [{name: a, v: 2}, {name: a, v: 2}]}"},
	} {
		c.check(t, "musthave", byComparisonAlone, release.Default)
	}
}

func TestMustOnlyHave(t *testing.T) {
	t.Parallel()
	for _, c := range []comparison{
		{"{a: 1, l: [z, {v: w}, x]}", "{a: 1, l: [x, z, {v: w}]}", complies},
		{"{a: 1}", "{a: 1, b: 2}", "{a: 1}"},
		{"{b: {c: 2}}", "{b: {c: 2, d: 3}}", "{b: {c: 2}}"},
		{"{b: {}}", "{b: text}", "{b: {}}"},
		{"{l: [{v: {}}]}", "{l: [{v: text}]}", complies}, // in an item, an empty map stands for anything that is no map
		{"{l: [{a: 1, v: {}}]}", "{l: [{a: 1}]}", complies},
		{"{a: 1, v: []}", "{a: 1}", complies},
		{"{a: 1, v: []}", "{a: 1, b: 2}", complies}, // keys are counted
		{"{l: [[1, 2]]}", "{l: [[2, 1]]}", "{l: [[1, 2]]}"},
		{"{l: [z]}", "{l: [x, z]}", "{l: [z]}"},
		{"{l: [x, x]}", "{l: [x]}", "{l: [x, x]}"},
		{"{l: [x, x]}", "{l: [x, z]}", "{l: [x, x]}"},
		{"{l: [{name: a}]}", "{l: [{name: a, v: 1}]}", "{l: [{name: a}]}"},
	} {
		c.check(t, "mustonlyhave", byComparisonAlone, release.Default)
	}
}

func TestEquivalentValues(t *testing.T) {
	t.Parallel()
	for _, c := range []comparison{
		{"{v: 1Gi}", "{v: 1024Mi}", complies},
		{"{v: 1Gi}", "{v: 1G}", "{v: 1Gi}"},
		{"{v: '0'}", "{v: none}", "{v: '0'}"},
		{"{v: '1'}", "{v: 1}", "{v: '1'}"},
		{"{v: 1}", "{v: '1'}", complies},
		{"{v: 'true'}", "{v: true}", complies},
		{"{v: 1}", "{v: 2}", "{v: 1}"},
		{"{v: a}", "{v: A}", "{v: a}"},
		{"{a: 1, v: true}", "{a: 1}", "{a: 1, v: true}"},
		{"{a: 1, v: ''}", "{a: 1}", "{a: 1, v: ''}"},
		{"{a: 1, v: {}}", "{a: 1}", "{a: 1, v: {}}"},
	} {
		c.check(t, "musthave", byComparisonAlone, release.Default)
		c.check(t, "mustonlyhave", byComparisonAlone, release.Default)
	}
}

func TestAZeroValueEqualsAnAbsentFieldUnlessTheServerWouldKeepIt(t *testing.T) {
	t.Parallel()
	for _, complianceType := range []string{"musthave", "mustonlyhave"} {
		for _, wanted := range []string{"{a: 1, v: 0}", "{a: 1, v: false}"} {
			comparison{wanted, "{a: 1}", complies}.check(t, complianceType, byComparisonAlone)
			comparison{wanted, "{a: 1}", wanted}.check(t, complianceType, release.Default)
		}
	}
	for _, wanted := range []string{"{a: 1, v: []}", "{a: 1, v: null}"} {
		comparison{wanted, "{a: 1}", complies}.check(t, "musthave", byComparisonAlone)
		comparison{wanted, "{a: 1}", wanted}.check(t, "musthave", release.Default)
	}
}

func TestAnEmptyMapEqualsAnAbsentOneForANamelessTemplate(t *testing.T) {
	t.Parallel()

	nameless := withoutName(thing("spec: {a: 1, v: {}}"))
	live := thing("spec: {a: 1}")
	for _, complianceType := range []string{"musthave", "mustonlyhave"} {
		client, site := clusterOf(t, release.Default, live, strings.Replace(live, "name: t", "name: u", 1))
		got, err := Evaluate(client, site, testkit.Objects(t, configPolicy("p", wants(complianceType, nameless)))[0], false)
		if err != nil || got.State != api.Compliant {
			t.Errorf("%s: %q, %v", complianceType, got.Messages, err)
		}
	}
}

// The item that is tried first lacks every wanted field, so no order of a map hides what it assumes.
func TestAnItemThatDoesNotFitLeavesNoDoubt(t *testing.T) {
	t.Parallel()
	comparison{"{l: [{v: 1}]}", "{l: [{w: 1}, {v: 1}]}", complies}.check(t, "musthave", release.Default)
	comparison{"{l: [{v: 1, w: 1}, {w: 1}]}", "{l: [{w: 1}, {v: 1, w: 1}]}", complies}.check(t, "mustonlyhave", release.Default)
}
