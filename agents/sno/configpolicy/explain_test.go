package configpolicy

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// explain returns the mismatches of the Policy p.
func explain(t *testing.T, objects ...string) []history.Mismatch {
	t.Helper()
	client, site := clusterOf(t, release.Default, objects...)
	client.Handler = func(r kube.Request) (kube.Response, error) {
		t.Errorf("Explain sent a request: %s %s", r.Verb, r.Object.Key())
		return kube.Response{Object: r.Object}, nil
	}
	return Explain(client, site)["p"]
}

func aboutThing(problem history.Problem) history.Mismatch {
	return history.Mismatch{Problem: problem, APIVersion: "example.com/v1", Object: history.Ref{Kind: "Thing", Namespace: "default", Name: "t"}}
}

func inField(field, wanted, actual string) history.Mismatch {
	m := aboutThing(history.Differs)
	m.Field, m.Wanted, m.Actual = field, wanted, actual
	return m
}

func sameMismatches(t *testing.T, name string, want, got []history.Mismatch) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func withoutName(definition string) string { return strings.Replace(definition, "name: t, ", "", 1) }

func inList(path, lacking, others string) history.Mismatch {
	m := inField(path, lacking, others)
	m.Entries = true
	return m
}

func TestExplainNamesTheSmallestPartsThatDiffer(t *testing.T) {
	t.Parallel()
	live := thing("spec: {a: {b: 1, c: 2}, l: [{name: x, v: 1}, {type: z, v: 1}, {kind: w, v: 1}]}")
	unserved := aboutThing(history.NotServed)
	unserved.APIVersion = "example.com/v2"
	for name, c := range map[string]struct {
		template string
		want     []history.Mismatch
	}{
		"met":                       {wants("musthave", thing("spec: {a: {b: 1, d: 0}}")), nil},
		"beside a part that is met": {wants("musthave", thing("spec: {a: {b: 1}, z: 1}")), []history.Mismatch{inField("spec.z", "1", "absent")}},
		"forbidden":                 {wants("mustnothave", thing("")), []history.Mismatch{aboutThing(history.Forbidden)}},
		"forbidden, no name":        {wants("mustnothave", withoutName(thing(""))), []history.Mismatch{aboutThing(history.Forbidden)}},
		"not served":                {wants("musthave", strings.Replace(thing(""), "/v1", "/v2", 1)), []history.Mismatch{unserved}},
		"template error":            {wants("musthave", thing(`spec: {a: '{{ fail "no" }}'}`)), nil},
		"no name":                   {wants("musthave", withoutName(thing("spec: {a: {b: 2}}"))), []history.Mismatch{inField("spec.a.b", "2", "1")}},
		"extra":                     {wants("mustonlyhave", thing("spec: {a: {b: 1}, l: [{name: x, v: 1}, {type: z, v: 1}, {kind: w, v: 1}]}")), []history.Mismatch{inField("spec.a.c", "absent", "2")}},
		"sorted fields": {wants("musthave", thing("status: {phase: Ready}, spec: {a: {d: x, c: 2, b: 2}}")), []history.Mismatch{
			inField("spec.a.b", "2", "1"), inField("spec.a.d", `"x"`, "absent"), inField("status.phase", `"Ready"`, "absent"),
		}},
		"paired items": {wants("musthave", thing("spec: {l: [{name: x, v: 2}, {type: z, v: 3}, {kind: w, v: 4}]}")), []history.Mismatch{
			inField("spec.l[kind=w].v", "4", "1"), inField("spec.l[name=x].v", "2", "1"), inField("spec.l[type=z].v", "3", "1"),
		}},
		"an item of another name": {wants("musthave", thing("spec: {l: [{name: new, type: z}]}")), []history.Mismatch{
			inList("spec.l", `[{"name":"new","type":"z"}]`, `[{"name":"x","v":1},{"type":"z","v":1},{"kind":"w","v":1}]`),
		}},
		"only the entries that differ": {wants("musthave", thing("spec: {l: [{name: x}, {kind: w}, {name: new}]}")), []history.Mismatch{
			inList("spec.l", `[{"name":"new"}]`, `[{"type":"z","v":1}]`),
		}},
		"an entry too many": {wants("mustonlyhave", thing("spec: {a: {b: 1, c: 2}, l: [{name: x, v: 1}, {kind: w, v: 1}]}")), []history.Mismatch{
			inList("spec.l", "", `[{"type":"z","v":1}]`),
		}},
	} {
		enforcing := strings.Replace(configPolicy("p", c.template), "inform", "enforce", 1)
		sameMismatches(t, name, c.want, explain(t, live, enforcing))
	}
}

func TestExplainGivesAtMostEightFields(t *testing.T) {
	t.Parallel()
	got := explain(t, thing(""), configPolicy("p", wants("musthave", thing("spec: {a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1, h: 1, i: 1}"))))
	if len(got) != 8 || got[7].Field != "spec.h" {
		t.Errorf("got %+v", got)
	}
}

func TestExplainPassesOverAPolicyThatIsCompliantForGood(t *testing.T) {
	t.Parallel()
	missing := []history.Mismatch{aboutThing(history.Missing)}
	for ending, want := range map[string][]history.Mismatch{
		"{compliant: never}}, status: {compliant: Compliant}}":       nil,
		"{compliant: 1h}}, status: {compliant: Compliant}}":          missing,
		"{noncompliant: never}}, status: {compliant: NonCompliant}}": missing,
	} {
		policy := strings.TrimSuffix(configPolicy("p", wants("musthave", thing(""))), "}}") + ", evaluationInterval: " + ending
		sameMismatches(t, ending, want, explain(t, policy))
	}
}

func TestExplainHidesASecretsValues(t *testing.T) {
	t.Parallel()
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default}, data: {key: b25l}}"
	got := explain(t, secret, configPolicy("p", wants("musthave", strings.Replace(secret, "b25l", "dHdv", 1))))
	if len(got) != 1 || got[0].Field != "data.key" || got[0].Wanted != history.Redacted || got[0].Actual != history.Redacted {
		t.Errorf("got %+v", got)
	}
}

func TestExplainQuotesTheObjectsOwnComplaint(t *testing.T) {
	t.Parallel()
	for conditions, says := range map[string]string{
		`{type: Ready, status: "True"}, {type: NodeDegraded, status: "True", reason: Disk, message: it is full}`: "NodeDegraded: Disk it is full",
		`{type: ResolutionFailed, status: "True", reason: NoCatalog}`:                                            "ResolutionFailed: NoCatalog",
		`{type: Degraded, status: "False", reason: Fine}`:                                                        "",
	} {
		want := inField("spec.a", "1", "absent")
		want.Says = says
		got := explain(t, thing("status: {conditions: ["+conditions+"]}"), configPolicy("p", wants("musthave", thing("spec: {a: 1}"))))
		sameMismatches(t, conditions, []history.Mismatch{want}, got)
	}
}

func TestExplainNamesARivalOnlyIfBothCannotBeMet(t *testing.T) {
	t.Parallel()
	two := wants("musthave", thing("spec: {a: 2}"))
	for name, c := range map[string]struct{ own, other, rival string }{
		"it wants what is there":  {two, wants("musthave", thing("spec: {a: 1}")), "q"},
		"it forbids the object":   {two, wants("mustnothave", thing("")), "q"},
		"it wants the forbidden":  {wants("mustnothave", thing("")), two, "q"},
		"both forbid it":          {wants("mustnothave", thing("spec: {a: 2}")), wants("mustnothave", thing("spec: {a: 1}")), ""},
		"it wants another field":  {two, wants("musthave", thing("spec: {b: 1}")), ""},
		"it is not met either":    {two, wants("musthave", thing("spec: {a: 3}")), ""},
		"it is about another key": {two, wants("mustnothave", strings.Replace(thing(""), "name: t", "name: u", 1)), ""},
		"or another kind":         {two, wants("mustnothave", "{apiVersion: v1, kind: ConfigMap, metadata: {name: t, namespace: default}}"), ""},
		"neither has a name":      {withoutName(two), wants("mustnothave", withoutName(thing("spec: {a: 3}"))), ""},
	} {
		got := explain(t, thing("spec: {a: 1, b: 1}"), configPolicy("p", c.own), configPolicy("q", c.other))
		if len(got) != 1 || got[0].Rival != c.rival {
			t.Errorf("%s: want the rival %q, got %+v", name, c.rival, got)
		}
	}
}
