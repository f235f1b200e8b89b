package fields

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

const widgets = `
shape Part
  label string required
kind Widget example.com/v1 acted
  spec object required
    colour string one-of=red|green
    count integer min=1 max=9
    mode string required default=slow usual=slow|quick
    parts []Part nonempty
    serial string pattern=^[a-z]+$
    sizes {}integer
    extra open
    legacy string earlier
    Serial any stray
    selector object decides
      region string
    backup boolean unmodelled-error -- none is taken
    retries integer default=3 neutral=4 unmodelled-warning -- it is tried once
    order object when=count unmodelled-warning -- any order is used
      by string default=name
`

func parseText(text string) (*table, error) {
	return parse(fstest.MapFS{"table/t.txt": {Data: []byte(text)}}, "table")
}

func treeOf(t *testing.T, text string) map[string]any {
	t.Helper()
	documents, err := yamlfile.Parse("test", []byte(text))
	testkit.Check(t, err)
	return kube.Map(documents[0].Tree())
}

func describe(issues []Issue) string {
	var lines []string
	for _, i := range issues {
		line := fmt.Sprintf("%s %s", [...]string{"unknown", "lookalike", "earlier", "invalid", "unmodelled"}[i.Fault], i.Path)
		if i.Grave {
			line += "!"
		}
		if i.Hint != "" && !strings.HasPrefix(i.Hint, "known: ") {
			line += " (" + i.Hint + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestCheck(t *testing.T) {
	table, err := parseText(widgets)
	testkit.Check(t, err)
	for object, want := range map[string]string{
		"{spec: {colour: red, count: 9, parts: [{label: a}], serial: abc, sizes: {a: 1}, extra: {any: 1}}, status: {any: 1}}": "",

		"{}":                              "invalid spec",
		"{spec: null}":                    "invalid spec",
		"{spce: {}}":                      `unknown spce! (did you mean "spec"?)`,
		"{spec: {}, metadata: {naem: a}}": `unknown metadata.naem! (did you mean "name"?)`,
		"{spec: {weather: fine}}":         "unknown spec.weather",
		"{spec: {Serial: a}}":             `unknown spec.Serial (did you mean "serial"?)`,
		"{spec: {selector: {zone: a}}}":   "unknown spec.selector.zone!",
		"{spec: {region: a}}":             "unknown spec.region! (check its indentation: it belongs under selector)",
		"{spec: {parts: [{label: a, colour: red}]}}": "unknown spec.parts[0].colour! (check its indentation: it belongs beside parts)",
		"{spec: {legacy: a}}":                        "earlier spec.legacy",

		"{spec: {parts: [{label: a}, {}]}}": "invalid spec.parts[1].label",
		"{spec: {parts: []}}":               "invalid spec.parts",
		"{spec: {parts: {label: a}}}":       "invalid spec.parts (it is a list)",
		"{spec: {parts: [null]}}":           "invalid spec.parts[0] (it is a map: check its indentation)",
		"{spec: {colour: Red}}":             `invalid spec.colour (did you mean "red"?)`,
		"{spec: {count: '1'}}":              "invalid spec.count (its type is integer, without quotes)",
		"{spec: {count: 0}}":                "invalid spec.count",
		"{spec: {count: 10}}":               "invalid spec.count",
		"{spec: {serial: 1}}":               "invalid spec.serial (it is a string: put it in quotes)",
		"{spec: {serial: A}}":               "invalid spec.serial (it must match ^[a-z]+$)",
		"{spec: {sizes: {a: 1.5}}}":         "invalid spec.sizes.a (its type is integer)",
		"{spec: {mode: quikc}}":             `lookalike spec.mode (did you mean "quick"?)`,
		"{spec: {mode: sideways}}":          "",

		"{spec: {backup: true}}":                "unmodelled spec.backup!",
		"{spec: {backup: false, retries: 3}}":   "",
		"{spec: {retries: 4}}":                  "",
		"{spec: {retries: 0}}":                  "unmodelled spec.retries",
		"{spec: {order: {by: age}}}":            "",
		"{spec: {count: 1, order: {by: name}}}": "",
		"{spec: {count: 1, order: {by: age}}}":  "unmodelled spec.order",
	} {
		if got := describe(table.kinds[0].Check(treeOf(t, object), Reading{})); got != want {
			t.Errorf("%s: got %q, want %q", object, got, want)
		}
	}
}

func TestAPatchNeedsOnlyWhatItReplacesWhole(t *testing.T) {
	table, err := parseText(widgets)
	testkit.Check(t, err)
	for patch, want := range map[string]string{
		"{metadata: {name: a}}":             "",
		"{spec: {count: '${n}'}}":           "",
		"{spec: {colour: null}}":            "",
		"{spec: null}":                      "invalid spec",
		"{spec: {parts: [{}]}}":             "invalid spec.parts[0].label",
		"{spec: {count: 'no placeholder'}}": "invalid spec.count (its type is integer, without quotes)",
	} {
		if got := describe(table.kinds[0].Check(treeOf(t, patch), Reading{Partial: true, Blanks: []string{"${"}})); got != want {
			t.Errorf("%s: got %q, want %q", patch, got, want)
		}
	}
}

func TestKubernetesOwnKindsAndStrangeOnes(t *testing.T) {
	for _, c := range [][4]string{
		{"v1", "Secret", "{data: {a: YQ==}, stringdata: {}}", `unknown stringdata! (did you mean "stringData"?)`},
		{"apps/v1", "Deployment", "{spec: {template: {spec: {containers: [{imag: a, resources: {limits: {cpu: 1}}}]}}}}", `unknown spec.template.spec.containers[0].imag! (did you mean "image"?)`},
		{"example.com/v1", "Thing", "{anything: 1, metadata: {lables: {}}}", `unknown metadata.lables! (did you mean "labels"?)`},
		{"example.com/v1", "Thing", "{metadata: {annotations: {own: a, ran.openshift.io/ztp-deploy-wav: '1'}}}", `lookalike metadata.annotations.ran.openshift.io/ztp-deploy-wav (did you mean "ran.openshift.io/ztp-deploy-wave"?)`},
	} {
		if diff := cmp.Diff(c[3], describe(Of(c[0], c[1]).Check(treeOf(t, c[2]), Reading{}))); diff != "" {
			t.Errorf("%s: %s", c[2], diff)
		}
	}
}

func TestAUsersCRDGivesTheNamesAndTheTableTheMarks(t *testing.T) {
	crd := kube.As[apiextensionsv1.CustomResourceDefinitionSpec](kube.OfTree(treeOf(t, `
group: work.open-cluster-management.io
names: {kind: ManifestWork}
versions:
  - {name: v0, served: false}
  - name: v2
    served: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, required: [pace], properties: {
      pace: {type: integer}, executor: {type: boolean}, workload: {type: boolean}}}}}}`)))
	kinds := Defined(crd)
	if len(kinds) != 1 {
		t.Fatalf("got %d versions", len(kinds))
	}
	for object, want := range map[string]string{
		"{spec: {workload: true}}":               "invalid spec.pace",
		"{spec: {pace: 1, executor: true}}":      "unmodelled spec.executor!; unmodelled spec.pace!",
		"{spec: {pace: 1, manifestConfigs: []}}": "unknown spec.manifestConfigs!; unmodelled spec.pace!",
	} {
		if got := describe(kinds[0].Check(treeOf(t, object), Reading{})); got != want {
			t.Errorf("%s: got %q, want %q", object, got, want)
		}
	}
}

func TestABrokenTableNamesItsFault(t *testing.T) {
	const head = "kind Widget example.com/v1 acted\n"
	for text, want := range map[string]string{
		head + "   a string":                 "t.txt:2: indent by two",
		head + "  a string requird":          `t.txt:2: unknown option "requird"`,
		head + "  a string\n  a string":      "t.txt:3: a is listed twice",
		head + "  a string unmodelled-error": "t.txt:2: an unmodelled mark",
		head + "  a strin":                   `Widget: a has the unknown type "strin"`,
		head + "  a":                         "t.txt:2: want kind",
		"kind Widget example.com/v1 decides": "a kind needs a mark",
	} {
		if _, err := parseText(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
