package managed

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/snosim/snosim/internal/kube"
)

func root(t *testing.T, spec string) *kube.Object {
	t.Helper()
	text, err := yaml.ToJSON([]byte(spec))
	if err != nil {
		t.Fatal(err)
	}
	return &kube.Object{Spec: kube.OfText(text)}
}

func template(kind, spec string) string {
	return "policy-templates: [{objectDefinition: {kind: " + kind + ", metadata: {name: t}, spec: " + spec + "}}]\n"
}

func plain(objects ...string) string {
	return template("ConfigurationPolicy", "{object-templates: [{objectDefinition: "+strings.Join(objects, "}, {objectDefinition: ")+"}]}")
}

func raw(lines ...string) string {
	quoted, _ := json.Marshal(strings.Join(lines, "\n"))
	return template("ConfigurationPolicy", "{object-templates-raw: "+string(quoted)+"}")
}

// says reports whether a reason holds the wanted words, and is blank where none are wanted.
func says(reason, words string) bool {
	return strings.Contains(reason, words) && (reason == "") == (words == "")
}

func TestInvalidAndPanicking(t *testing.T) {
	const configMap = "{kind: ConfigMap, metadata: {name: a}}"
	for _, c := range []struct {
		name, spec, invalid, panic string
		stage                      Stage
	}{
		{name: "plain", spec: plain(configMap)},
		{name: "no objects", spec: template("ConfigurationPolicy", "{object-templates: []}")},
		{name: "a range", spec: raw("{{ range $i := until 3 }}", "- objectDefinition:", "    metadata: {name: a-{{ $i }}}", "{{ end }}")},
		{name: "another kind", spec: template("OperatorPolicy", "{severity: low}"), invalid: "OperatorPolicy t has neither"},
		{name: "no spec", spec: template("CertificatePolicy", "null"), invalid: "CertificatePolicy t has no spec"},
		{name: "no metadata", spec: "policy-templates: [{objectDefinition: {spec: {}}}]", invalid: "template 1 has no metadata"},
		{name: "no definition", spec: "policy-templates: [{}]", invalid: "template 1 has no objectDefinition"},
		{name: "both", spec: template("ConfigurationPolicy", "{object-templates: [], object-templates-raw: ''}"), invalid: "has both"},
		{name: "no object", spec: plain(configMap, "null"), invalid: "entry 2 in the object-templates of ConfigurationPolicy t has no"},
		{name: "if and else", spec: raw("- objectDefinition:", "{{ if .A }}", "    mtu: 1", "{{ else }}", "    mtu: 2", "{{ end }}"), invalid: `the key "mtu" is there twice`},
		{name: "a brace in an action", spec: raw(`{{ $a := "}" }}`, "- objectDefinition: {}"), invalid: "is not YAML"},
		{name: "nothing left", spec: raw(`{{ fromConfigMap "a" "b" "c" }}`), panic: "nothing is left", stage: ReadingTemplates},
		{name: "a word left", spec: raw("{{ $all }}"), panic: "is not a list", stage: ReadingTemplates},
		{name: "an empty entry", spec: raw("- {{ toJson $a }}"), panic: "entry 1 in what TALM leaves", stage: ReadingTemplates},
		{name: "a word for an object", spec: raw("- objectDefinition: {{ .Object }}"), panic: "the objectDefinition of entry 1", stage: ReadingTemplates},
		{name: "a number for a version", spec: plain("{kind: ClusterVersion, spec: {desiredUpdate: {version: 4.2}}}"), panic: "version is not text", stage: ReadingVersions},
		{name: "a dependency with a blank namespace", spec: plain(configMap) + "dependencies: [{name: a, namespace: ''}]"},
		{name: "a dependency without", spec: plain(configMap) + "dependencies: [{name: a}]", panic: "dependency on a has no namespace", stage: ReadingDependencies},
		{name: "a word for metadata", spec: raw("- objectDefinition:", "    metadata: {{ $m }}"), panic: "the metadata of", stage: ReadingSubscriptions},
		{
			name:  "a Subscription's name deleted",
			spec:  raw("- objectDefinition:", "    kind: Subscription", "    metadata:", "      namespace: a", "      name: {{hub .ManagedClusterName hub}}"),
			panic: "name has no value", stage: ReadingSubscriptions,
		},
	} {
		p := Inspect(root(t, c.spec))
		if !says(p.Invalid, c.invalid) || !says(p.Panic, c.panic) || p.PanicStage != c.stage {
			t.Errorf("%s: got %+v", c.name, p)
		}
	}
}

func TestReasonQuotesNoValue(t *testing.T) {
	p := Inspect(root(t, raw("- objectDefinition:", "    stringData:", "      password: *hunter2")))
	if p.Invalid == "" || strings.Contains(p.Invalid, "hunter2") {
		t.Errorf("got %q", p.Invalid)
	}
}

func TestEachReadingIsRemembered(t *testing.T) {
	policy := root(t, raw("- objectDefinition: {status: {phase: Active}}"))
	with, without := Inspect(policy), InspectWithoutRaw(policy)
	if with.Invalid != "" || !with.ChecksStatus || !says(without.Invalid, "does not read object-templates-raw") {
		t.Errorf("got %+v and %+v", with, without)
	}
	if Inspect(policy) != with || InspectWithoutRaw(policy) != without {
		t.Error("the policy was read again")
	}
}

func TestSubscriptions(t *testing.T) {
	subscription := func(metadata string) string {
		return "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {" + metadata + "}}"
	}
	one := func(namespace, name string, templatedNamespace, templatedName bool) []Subscription {
		return []Subscription{{kube.Key{Namespace: namespace, Name: name}, "operators.coreos.com/v1alpha1", templatedName, templatedNamespace}}
	}
	for spec, want := range map[string][]Subscription{
		plain(subscription("name: a, namespace: b")):                                                            one("b", "a", false, false),
		plain(subscription("name: a")):                                                                          nil,
		plain(subscription("name: '{{hub .X hub}}', namespace: b")):                                             one("b", "{{hub .X hub}}", false, true),
		raw("- objectDefinition: " + subscription("name: a, namespace: b")):                                     one("b", "a", false, false),
		raw("- objectDefinition: " + subscription("name: a, namespace: '{{ $ns }}'")):                           one(Placeholder, "a", true, false),
		raw("- objectDefinition: " + subscription("name: 'a{{hub .X hub}}', namespace: b")):                     one("b", "a", false, true),
		raw("- {complianceType: mustnothave, objectDefinition: " + subscription("name: a, namespace: b") + "}"): nil,
		raw("- {complianceType: MustNotHave, objectDefinition: " + subscription("name: a, namespace: b") + "}"): one("b", "a", false, false),
	} {
		if got := Inspect(root(t, spec)).Subscriptions; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, want %#v", spec, got, want)
		}
	}
}

func TestPlatform(t *testing.T) {
	version := func(spec string) string { return plain("{kind: ClusterVersion, spec: " + spec + "}") }
	rawImage := func(image string) string {
		return raw("- objectDefinition:", "    kind: ClusterVersion", "    spec:", "      desiredUpdate:", "        image: "+image)
	}
	const lacking = "must have upstream, channel, and version"
	for _, c := range []struct {
		name         string
		specs        []string
		objection    string
		asks, panics bool
	}{
		{name: "no spec", specs: []string{version("null")}},
		{name: "a channel alone", specs: []string{version("null"), version("{channel: c}")}, objection: lacking},
		{name: "an image elsewhere", specs: []string{version("{channel: c}"), version("{desiredUpdate: {image: i}}")}},
		{name: "all three between them", specs: []string{version("{channel: c, upstream: u}"), version("{channel: c, desiredUpdate: {version: v}}")}, asks: true},
		{name: "all three with a template", specs: []string{version("{channel: '{{hub .C hub}}', upstream: u, desiredUpdate: {version: v}}")}},
		{name: "two images", specs: []string{rawImage("a"), rawImage("b")}, objection: "conflicting image values"},
		{name: "a channel, then a blank one", specs: []string{version("{channel: c}"), version("{channel: ''}")}, objection: "conflicting channel values"},
		{name: "a placeholder", specs: []string{rawImage("{{ $image }}")}, objection: "templating cluster version fields"},
		{name: "a hub template in raw text", specs: []string{rawImage("{{hub .Image hub}}")}, objection: lacking},
		{name: "a hub template in a plain object", specs: []string{version("{desiredUpdate: {image: '{{hub .Image hub}}'}}")}},
		{name: "an entry without an object", specs: []string{raw("- objectDefinition: {{ toJson $o }}")}, objection: "can't find any objectDefinition"},
		{name: "a number", specs: []string{rawImage("a"), version("{channel: 4}")}, panics: true},
	} {
		var policies []*Policy
		for _, spec := range c.specs {
			policies = append(policies, Inspect(root(t, spec)))
		}
		got := PlatformOf(policies...)
		if !says(got.Objection, c.objection) || got.AsksGraph != c.asks || got.Panics != c.panics {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}
