package admission

import (
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

// load reads a scenario's list.
func load(t *testing.T, text string) (*Set, error) {
	t.Helper()
	documents, err := yamlfile.Parse("test.yaml", []byte(text))
	testkit.Check(t, err)
	var checks []Check
	var problems yamlfile.Problems
	yamlfile.Decode(documents[0], &checks, &problems)
	return New(checks, documents[0].Items, &problems), problems.Err()
}

const onWidgets = "- apiVersion: example.com/v1\n  kind: Widget\n  "

func widgetRules(t *testing.T, lines ...string) *Set {
	t.Helper()
	set, err := load(t, onWidgets+strings.Join(lines, "\n  "))
	testkit.Check(t, err)
	return set
}

func widget(t *testing.T, name, spec string) *kube.Object {
	return testkit.Objects(t, fmt.Sprintf("{apiVersion: example.com/v1, kind: Widget, metadata: {name: %s}, spec: %s}", name, spec))[0]
}

func TestABrokenRuleGivesItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"rules:\n  - message: m\n    require: spec.size <":                                     "test.yaml:5: admission: rules[0].require: Syntax error",
		"rules: [{require: spek.size < 3, message: m}]":                                        "test.yaml:3: admission: rules[0].require: undeclared reference to 'spek', at 1:1",
		"rules: [{require: minor + 1, message: m}]":                                            "want bool, got int",
		"rules: [{each: minor, require: 'true', message: m}]":                                  "each: want list, got int",
		"rules: [{message: m}]":                                                                "require: it needs an expression",
		"rules: [{require: 'true'}]":                                                           "message: it needs some text",
		"rules: [{require: 'true', message: 'a ${spec'}]":                                      "a ${ is not closed",
		"rules: [{require: 'true', message: 'a ${size}'}]":                                     "message: undeclared reference to 'size'",
		"rules: [{require: item > 1, message: m}]":                                             "it cannot use item",
		"rules: [{require: 'related == []', message: m}]":                                      "it cannot use related",
		"variables: [{name: a, is: b}, {name: b, is: a}]\n  rules: [{require: a, message: m}]": "it cannot use b: a variable can use only those before it",
		"variables: [{name: spec, is: '1'}]\n  rules: [{require: 'true', message: m}]":         `a variable cannot be named "spec"`,
		"rules: []": "needs apiVersion, kind and rules",
		"controller: true\n  rules: [{require: 'true', message: m}]":                        "no simulated controller asks for the rules of Widget",
		"atEnd: true\n  webhook: w\n  rules: [{require: 'true', message: m}]":               "mean nothing at the end",
		"byCRD: true\n  webhook: w\n  rules: [{require: 'true', message: m}]":               "mean nothing to a CRD",
		"code: 403\n  rules: [{require: 'true', message: m}]":                               "code is 400 or 403, and needs errors: first",
		"related: {apiVersion: v1, kind: Secret}\n  rules: [{require: 'true', message: m}]": "cannot read Secrets",
	} {
		set, err := load(t, onWidgets+text)
		if err == nil || !strings.Contains(err.Error(), want) || set.HasRules(widget(t, "w", "{}")) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
	widgetRules(t, "rules: [{require: 'spec.list.all(item, item > 1)', message: \"${{'a': 1}}\"}]")
}

func TestARuleThatCannotBeEvaluatedRefusesTheWrite(t *testing.T) {
	const costly = "lists.range(2000).all(a, lists.range(2000).all(b, a + b >= 0))"
	for rule, want := range map[string]string{
		"rules: [{require: spec.width < 3, message: m}]":                                         "spec: Internal error: the rule at test.yaml:3 cannot be evaluated: no such key: width",
		"rules: [{when: spec.width < 3, require: 'true', message: m, warn: true}]":               "no such key: width",
		"rules: [{require: spec.size, message: m}]":                                              "want bool, got int",
		"rules: [{each: spec.size, require: 'true', message: m}]":                                "want list, got int",
		"rules: [{require: 'false', message: '${spec.width}'}]":                                  "no such key: width",
		"runsIf: spec.active\n  rules: [{require: 'true', message: m}]":                          "no such key: active",
		"variables: [{name: w, is: spec.width}]\n  rules: [{require: w, message: m}]":            "the rule at test.yaml:3 cannot be evaluated: no such key: width",
		"rules: [{require: '" + costly + "', message: m}]":                                       "cost limit exceeded",
		"rules: [{each: lists.range(999), require: 'size(lists.range(99999)) > 0', message: m}]": "the rules together exceed their limit on cost",
		`rules: [{require: 'lists.range(200).all(i, cpus("0-8000") != [])', message: m}]`:        "cost limit exceeded",
	} {
		o := widget(t, "w", "{size: 1}")
		testkit.Contains(t, newSNO(t, widgetRules(t, rule), "", "", o).said(o), "denied the request", want)
	}
}

func TestEveryWriteButThatOfAStatusIsJudged(t *testing.T) {
	small, large := widget(t, "w", "{size: 2.0, color: null}"), widget(t, "w", "{size: 4}")
	rules := widgetRules(t, "rules: [{require: 'spec.size + 1 < 4 && !has(spec.color)', field: spec.size, message: it is too large}]")
	s := newSNO(t, rules, "", "", small)
	client := s.Client("test")
	stored, err := client.Create(small)
	testkit.Check(t, err)
	for _, r := range []kube.Request{
		{Verb: kube.Create, Object: widget(t, "v", "{size: 4}"), DryRun: true},
		{Verb: kube.Update, Object: stored.WithSpec(large.Spec), DryRun: true},
		{Verb: kube.Update, Object: stored.WithSpec(large.Spec)},
	} {
		_, err := client.Do(r)
		if !apierrors.IsInvalid(err) || !kube.Refused(err) {
			t.Fatalf("%s: got %v, want a final refusal", r.Verb, err)
		}
		testkit.Contains(t, err.Error(), `admission webhook "scenario.snosim" denied`, "spec.size: Invalid value: 4: it is too large")
	}
	s.Seed(stored.WithSpec(large.Spec))
	_, err = client.SetStatus(stored, kube.OfTree(map[string]any{"ready": true}))
	testkit.Check(t, err)
}

func TestARefusalThatDependsOnOtherObjectsIsWorthAnotherTry(t *testing.T) {
	first, second := widget(t, "a", "{}"), widget(t, "b", "{}")
	rules := widgetRules(t, "variables: [{name: alone, is: 'others == []'}]", "rules: [{require: alone, message: there is one}]")
	client := newSNO(t, rules, "", "", first).Client("test")
	testkit.Check(t, client.Ensure(first))
	if _, err := client.Create(second); err == nil || kube.Refused(err) {
		t.Fatalf("got %v, want a refusal that is not final", err)
	}
	testkit.Check(t, client.Delete(first))
	testkit.Check(t, client.Ensure(second))
}

func TestTheSRIOVWebhookIsOffUnlessItsConfigTurnsItOn(t *testing.T) {
	const group = "{apiVersion: sriovnetwork.openshift.io/v1, "
	const refused, taken = "denied the request: resource name", "An SNO takes SriovNetworkNodePolicy default/fh only because the webhook " +
		"operator-webhook.sriovnetwork.openshift.io is off when it is written (SriovOperatorConfig default is not there yet, or does not set enableOperatorWebhook). " +
		`It would refuse it for spec.resourceName: resource name "du-fh"`
	policy := testkit.Objects(t, group+"kind: SriovNetworkNodePolicy, metadata: {name: fh, namespace: default}, spec: {resourceName: du-fh}}")[0]
	for _, c := range []struct{ version, name, spec, want string }{
		{"4.21.0", "default", "{enableOperatorWebhook: true}", refused},
		{"4.21.0", "default", "{enableOperatorWebhook: false}", taken},
		{"4.21.0", "default", "{}", taken},
		{"4.21.0", "other", "{enableOperatorWebhook: true}", taken},
		{"4.14.0", "other", "{}", refused},
		{"4.14.0", "default", "{enableOperatorWebhook: false}", taken},
	} {
		config := testkit.Objects(t, group+"kind: SriovOperatorConfig, metadata: {namespace: default, name: "+c.name+"}, spec: "+c.spec+"}")[0]
		s := newSNO(t, nil, c.version, "", policy, config)
		s.Seed(config)
		testkit.Contains(t, s.said(policy), c.want)
	}
}

func TestAMessageQuotesNothingOfAnObjectThatHoldsASecret(t *testing.T) {
	o := widget(t, "w", "{pin: '1234'}")
	s := newSNO(t, widgetRules(t, "rules:",
		"- {require: 'false', field: spec.pin, message: 'it ends in ${spec.pin.substring(2)}'}",
		"- {require: 'spec[spec.pin]', message: m}"), "", "", o)
	testkit.Contains(t, s.said(o), `"1234": it ends in 34`, "no such key: 1234")
	s.gate.FromSecret = func(kind string) bool { return kind == "Widget" }
	if said := s.said(o); strings.Contains(said, "34") || !strings.Contains(said, "it ends in") {
		t.Errorf("got %q", said)
	}
}

func TestAFleetSharesOneEvaluationAndCompilesOnlyWhatItNeeds(t *testing.T) {
	rules := widgetRules(t, "rules: [{require: 'spec.size < minor', message: m}]")
	verdicts := map[*verdict]bool{}
	for _, version := range []string{"4.20.1", "4.20.2", "4.20.2", "4.21.0", "5.0.0"} {
		o := widget(t, "w", "{size: 20}")
		v := rules.checkersOf(o)[0].judge(newSNO(t, rules, version, "", o), o)
		if refused := v.faults != nil; refused != strings.HasPrefix(version, "4.20") {
			t.Errorf("on %s refused is %t", version, refused)
		}
		verdicts[v] = true
	}
	if len(verdicts) != 3 {
		t.Errorf("got %d evaluations for three minor versions", len(verdicts))
	}

	unused := newChecker(shipped()[0].Check, shipped()[0].written)
	unused.compiled = func() (*program, yamlfile.Problems) { panic("compiled for another kind") }
	o := widget(t, "w", "{}")
	if said := newSNO(t, setOf([]*checker{unused}), "", "", o).said(o); said != "" {
		t.Error(said)
	}
}
