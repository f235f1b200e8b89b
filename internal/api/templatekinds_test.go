package api_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

var configRow = api.TemplateKindOf("ConfigurationPolicy")

// partOf reads the fields of a YAML map in flow style.
func partOf(t *testing.T, fields string) *kube.Part {
	t.Helper()
	documents, err := yamlfile.Parse("test", []byte("{"+fields+"}"))
	testkit.Check(t, err)
	return kube.OfTree(documents[0].StrictTree())
}

func alike[T any](t *testing.T, label string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", label, diff)
	}
}

func TestEveryRowIsCompleteAndServed(t *testing.T) {
	t.Parallel()
	alike(t, "kinds", len(api.TemplateKinds), len(api.KindsOfTemplates()))
	for i, row := range api.TemplateKinds {
		for column, value := range reflect.ValueOf(row).Fields() {
			if value.IsZero() {
				t.Fatalf("row %d lacks %s", i, column.Name)
			}
		}
		alike(t, row.Name+" is found by its name", true, api.TemplateKindOf(row.Name) == &api.TemplateKinds[i])
		alike(t, row.Name+" is listed", true, api.KindsOfTemplates()[i] == row.Kind)
		alike(t, row.Name+" is served on an SNO", true, slices.Contains(api.SpokeCustom, row.Kind))
	}
	alike(t, "a kind without a controller has no row", true, api.TemplateKindOf("Policy") == nil)
	alike(t, "controller", "config-policy", configRow.Controller)
}

func TestEveryColumnTakesAnAbsentPart(t *testing.T) {
	t.Parallel()
	for _, row := range api.TemplateKinds {
		objects, raw := row.Wants(nil)
		state, related := row.Status(nil)
		if len(objects) > 0 || raw != "" || state != "" || len(related) > 0 || row.Interval(nil) != 0 {
			t.Errorf("%s makes something of nothing", row.Name)
		}
	}
}

func TestConfigInterval(t *testing.T) {
	t.Parallel()
	for intervals, want := range map[string]time.Duration{
		"compliant: 10m, noncompliant: 10s":     10 * time.Minute,
		"compliant: 10s, noncompliant: 1h":      time.Hour,
		"compliant: never, noncompliant: 10s":   10 * time.Second,
		"compliant: watch, noncompliant: watch": 0,
		"compliant: -1s, noncompliant: -1s":     0,
	} {
		alike(t, intervals, want, configRow.Interval(partOf(t, "evaluationInterval: {"+intervals+"}")))
	}
}

func TestConfigStatus(t *testing.T) {
	t.Parallel()
	status := partOf(t, "compliant: NonCompliant, relatedObjects: [{object: {kind: ConfigMap, metadata: {namespace: web, name: m}}}]")
	state, related := configRow.Status(status)
	alike(t, "state", api.NonCompliant, state)
	alike(t, "state of the object", api.NonCompliant, api.StateOf(configRow.New("sno1", "c").WithStatus(status)))
	if len(related) != 1 {
		t.Fatalf("related objects: %v", related)
	}
	alike(t, "related object", kube.Key{Namespace: "web", Name: "m"}, related[0].Object.Key())
}

func TestOnlyTemplatesWithARowAreKnownAndWantObjects(t *testing.T) {
	t.Parallel()
	policy := api.Policy.New("ztp", "p").WithSpec(partOf(t, `policy-templates: [
		{objectDefinition: {kind: ConfigurationPolicy, metadata: {name: listed}, spec: {object-templates: [{objectDefinition: {kind: Namespace, metadata: {name: web}}}]}}},
		{objectDefinition: {kind: SamplePolicy, metadata: {name: other}, spec: {object-templates: [{objectDefinition: {kind: Pod}}]}}},
		{objectDefinition: {metadata: {name: kindless}}},
		{objectDefinition: {kind: ConfigurationPolicy, metadata: {name: raw}, spec: {object-templates-raw:
			"{{ range .x }}\n- objectDefinition: {apiVersion: v1, kind: Secret, metadata: {namespace: web, name: '{{ . }}'}}\n{{ end }}"}}}]`))
	var names []string
	for _, known := range api.KnownTemplates(policy) {
		names = append(names, known.Name)
		alike(t, "row", true, known.Row == configRow)
		alike(t, "definition", known.Name, kube.Text(known.Definition.Tree(), "metadata", "name"))
	}
	alike(t, "known", []string{"listed", "raw"}, names)
	var wanted []api.Ref
	for _, object := range api.Wanted(policy) {
		wanted = append(wanted, object.Ref())
	}
	alike(t, "wanted", []api.Ref{{Kind: "Namespace", Name: "web"}, {APIVersion: "v1", Kind: "Secret", Namespace: "web", Name: "<templated>"}}, wanted)
}
