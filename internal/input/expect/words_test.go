package expect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/result"
)

func TestAWordThatDoesNotExistIsRefusedHoweverItIsCompared(t *testing.T) {
	for _, form := range []string{
		`findings.exists(f, f.class == %q)`, `findings.all(f, %q != f.class)`, `findings[0].class == %q`, `findings[0]["class"] == %q`,
		`findings.all(f, f.class in ["unmet", %q])`, `!(%q in findings.map(f, f.class))`, `findings.all(f, f.class in {%q: 1})`,
		`findings.exists(f, f.effects.exists(e, e.class == %q))`, `findings[0].effects[0].class != %q`,
		`findings.filter(f, f.clusters > 0).exists_one(g, g.class == %q)`, `findings.filter(f, true)[0].class == %q`,
		`findings.map(f, f.clusters > 0, f.class).all(c, c != %q)`, `findings.map(f, f.effects).all(l, l.all(e, e.class != %q))`,
		`findings.map(f, f.class) == [%q]`, `[%q].all(c, !findings.exists(f, f.class == c))`, `size(findings.filter(f, f.class == %q)) == 0`,
		`(findings + findings).all(f, f.class != %q)`, `(size(findings) > 0 ? findings[0].class : "none") == %q`,
		`findings.all(f, f.class == (f.clusters > 1 ? "unmet" : %q))`, `findings.all(f, {%q: 1}[f.class] == 1)`,
		`findings.all(f, f.class.lowerAscii() != %q)`, `findings.all(f, string(f.class) != %q)`, `findings.all(f, dyn(f).class != %q)`,
		`findings.all(f, !f.class.startsWith(%q))`, `findings.all(f, !f.class.endsWith(%q))`, `findings.all(f, !f.class.contains(%q))`,
		`findings.all(f, !matches(f.class, %q))`, `findings.all(f, !f.class.matches("^(unmet|%s)$"))`,
		`findings.all(f, f.class != "" + %q)`, `findings.all(f, f.class in "unmet,%s".split(","))`, `[findings[0].class == %q].all(b, b)`,
	} {
		if err := Check(fmt.Sprintf(form, "rejected")); err != nil {
			t.Errorf("%s: %v", form, err)
		}
		err := Check(fmt.Sprintf(form, "rejcted"))
		if err == nil || !strings.Contains(err.Error(), `"rejcted" (did you mean "rejected"?)`) {
			t.Errorf("%s: got %v", form, err)
		}
	}
}

func TestEachFieldHasItsOwnWords(t *testing.T) {
	for expression, want := range map[string]string{
		`!findings.exists(f, f.severity == "Error")`:              `there is no severity "Error" (did you mean "error"?)`,
		`!findings.exists(f, f.severity == "rejected")`:           `there is no severity "rejected" (known: error, warning)`,
		`outcomes.all(o, o.state != "staled")`:                    `there is no state "staled" (did you mean "stalled"?)`,
		`verdict != "faild"`:                                      `there is no verdict "faild" (did you mean "failed"?)`,
		`!findings.exists(f, f.class == "advice")`:                `there is no class "advice" (that class is called "scenario")`,
		`findings.all(f, f.severity.upperAscii() != "error")`:     `did you mean "ERROR"`,
		`findings.filter(f, true).all(f, f.severty != "warning")`: `did you mean "severity"`,
	} {
		if err := Check(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", expression, err)
		}
	}
}

func TestOtherTextsAreFree(t *testing.T) {
	for _, expression := range []string{
		`findings.all(f, f.message != "advice" && f.policy in ["a", "b"])`, `outcomes.all(o, o.cluster != "stalled!")`,
		`findings.all(f, f.class.startsWith("un") || f.class.matches("^st.*s$"))`, `findings.all(f, f.class + "!" != "unmet!")`,
		`findings.all(f, f.message.contains(f.class))`, `findings.all(f, "error" in [f.class, f.severity])`,
		`findings.all(f, "anything" in [f.class, f.message])`, `findings.all(f, "error" in [f.class, f.severity, f.class])`,
		`(size(findings) > 0 ? findings[0].class : "none") == "none"`, `["x"].all(verdict, verdict == "x")`,
		`policies.all(name, name != "x" && policies[name].bound > 0)`, `findings.map(f, f.message).all(m, m != "x")`,
		`findings.map(f, {"c": f.class, "m": f.message}).all(x, x.m != "anything")`, `has(load.conflicts)`,
	} {
		if err := Check(expression); err != nil {
			t.Errorf("%s: %v", expression, err)
		}
	}
}

func TestASavedExpectationWithSuchAWordIsStillJudged(t *testing.T) {
	got := Judge([]string{`!findings.exists(f, f.class == "advice")`}, &result.Result{Findings: []result.Finding{}})
	if !got[0].Met {
		t.Errorf("got %+v", got)
	}
}

func TestTheVerdictThatAnExpectationReads(t *testing.T) {
	stalled := &result.Result{Clusters: result.Clusters{Total: 1, Stalled: 1}, Findings: []result.Finding{}}
	for _, c := range []struct {
		expressions []string
		met         bool
	}{
		{[]string{`verdict != "failed"`}, false},
		{[]string{`verdict == "passed"`}, false},
		{[]string{`verdict == "passed"`, "clusters.stalled == 1"}, true},
		{[]string{`verdict != "failed"`, "clusters.stalled == 0"}, false},
	} {
		if got := Judge(c.expressions, stalled)[0]; got.Met != c.met {
			t.Errorf("%q: got %+v", c.expressions, got)
		}
	}
}
