package message

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/snosim/snosim/internal/api"
)

const (
	absent     = "configmaps [m] not found in namespace default"
	present    = "namespaces [web] found as specified"
	notCreated = "configmaps [site] in namespace web is missing, and cannot be created, reason: `namespaces \"web\" not found`"

	source     = `{"data":{"key":"hunter2 {{ fromConfigMap \"ztp\" \"sites\" \"a\" }}"}}`
	getFailed  = `at <fromConfigMap "ztp" "sites" "a">: error calling fromConfigMap: failed getting the ConfigMap sites from ztp: configmaps "sites" not found`
	unresolved = "failed to resolve the template " + source + `: template: tmpl:2:11: executing "tmpl" ` + getFailed
	brief      = "failed to resolve the template: " + getFailed
)

func same[T any](t *testing.T, text string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Refusal{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", text, diff)
	}
}

func TestParseCompliance(t *testing.T) {
	t.Parallel()
	const waiting = "Dependencies were not satisfied: 1 is still pending (Policy ztp.base)"
	const mixed = "violation - " + absent + "; notification - " + present + "; violation - " + notCreated
	const taken = "All policy-template names must be unique within a policy"
	for text, want := range map[string]Compliance{
		"Compliant; notification - " + present:   {State: api.Compliant, Detail: "notification - " + present},
		"NonCompliant; violation - " + absent:    {State: api.NonCompliant, Detail: "violation - " + absent, Violations: []string{absent}},
		"NonCompliant; " + mixed:                 {State: api.NonCompliant, Detail: mixed, Violations: []string{absent, notCreated}},
		"NonCompliant; template-error; " + taken: {State: api.NonCompliant, Detail: "template-error; " + taken, TemplateError: taken},
		"Pending; " + waiting:                    {State: api.Pending, Detail: waiting},
		"NonCompliant; violation - a; b":         {State: api.NonCompliant, Detail: "violation - a; b", Violations: []string{"a; b"}},
		"Terminating; violation - Failed to delete objects: m": {
			State: api.NonCompliant, Detail: "Terminating; violation - Failed to delete objects: m", Violations: []string{"Failed to delete objects: m"},
		},
		"": {State: api.NonCompliant},
	} {
		same(t, text, want, ParseCompliance(text))
	}
}

func TestFailedToEnforce(t *testing.T) {
	t.Parallel()
	same(t, "a failed write", true, FailedToEnforce(notCreated, "site"))
	same(t, "of another object", false, FailedToEnforce(notCreated, "other"))
	same(t, "no write", false, FailedToEnforce("configmaps [site] not found in namespace web", "site"))
}

func TestBriefLeavesNoSource(t *testing.T) {
	t.Parallel()
	const first, next = "NonCompliant; violation - ", "; violation - "
	const cut = "failed to resolve the template (the message was cut short)"
	for text, want := range map[string]string{
		first + absent + next + notCreated:                            first + absent + next + notCreated,
		first + unresolved:                                            first + brief,
		"NonCompliant; template-error; " + unresolved:                 "NonCompliant; template-error; " + brief,
		first + unresolved + next + absent + next + unresolved:        first + brief + next + absent + next + brief,
		first + unresolved[:55] + "...":                               first + cut,
		first + `failed to resolve the template "key: hunter2 {{ ...`: first + cut,
		first + "the template was stopped at the limit of 10 MiB":     first + "the template was stopped at the limit of 10 MiB",
	} {
		same(t, text, want, Brief(text))
	}
}

func TestParseTemplate(t *testing.T) {
	t.Parallel()
	for _, want := range []Template{
		{Text: brief, Trouble: Unresolved, Reads: api.Ref{Kind: "ConfigMap", Namespace: "ztp", Name: "sites"}},
		{Text: `failed to parse the template: function "fromConfigmap" not defined`, Trouble: Unresolved},
		{Text: "Failed to create policy template: failed to resolve the template: unexpected EOF", Trouble: Unresolved},
		{Text: `Failed to create policy template: strict decoding error: unknown field "spec.namespaceselector"`, Trouble: Refused},
		{Text: "Failed to update policy template config: spec.names: Invalid value: must be unique", Trouble: Refused},
		{Text: "Failed to decode policy template with err: Object 'Kind' is missing", Trouble: Refused},
		{Text: "Template name must be unique. Policy template with kind: ConfigurationPolicy name: config already exists in policy ztp.other", Trouble: NameTaken},
		{Text: "All policy-template names must be unique within a policy", Trouble: NameTaken},
		{Text: `Mapping not found, check if you have the CRD deployed: no matches for kind "SamplePolicy" in version "example.com/v1"`, Trouble: Unsupported, Unserved: "SamplePolicy"},
		{Text: "policy-template kind is not supported: v1, Kind=ConfigMap", Trouble: Unsupported},
		{Text: absent},
		{Text: "pods [p] cannot be created, reason: `Failed to pull: Mapping not found for policy-template kind`"},
	} {
		same(t, want.Text, want, ParseTemplate(want.Text))
	}
}

func TestParseRefusal(t *testing.T) {
	t.Parallel()
	const overlong = `" is invalid: message: Invalid value: "": can have at most 1024 characters`
	for text, want := range map[string]Refusal{
		`Event "ztp.a.188674d48acbf710` + overlong: {General: `Event "ztp.a.<time>` + overlong, Value: `Invalid value: ""`, overlong: []string{"message"}},

		`Service "s" is invalid: spec.type: Unsupported value: "a:b": supported values: "ClusterIP"`:           {Value: `Unsupported value: "a:b"`},
		`Service "s.abc123" is invalid: spec.ports[0].port: Invalid value: 70000: must be between 1 and 65535`: {Value: "Invalid value: 70000"},
		`Node "sno1" is invalid: metadata.annotations: Too long: may not be more than 262144 bytes`:            {},

		`namespaces "web" not found`:                {MissingNamespace: "web"},
		`configmaps "web" not found`:                {},
		"etcdserver: request is too large":          {TooLarge: true},
		"etcdserver: mvcc: database space exceeded": {NoSpace: true},
	} {
		if want.General == "" {
			want.General = text
		}
		same(t, text, want, ParseRefusal(text))
	}
}

func TestOverlongNamesEachField(t *testing.T) {
	t.Parallel()
	r := ParseRefusal(`Event "e" is invalid: [reason: Invalid value: "": can have at most 128 characters, ` +
		`message: Invalid value: "": can have at most 1024 characters, type: Invalid value: "": has invalid value]`)
	for field, want := range map[string]bool{"reason": true, "message": true, "type": false} {
		same(t, field, want, r.Overlong(field))
	}
}

func TestNamespaceEnding(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		`secrets "s" is forbidden: unable to create new content in namespace sno1 because it is being terminated`: true,
		`secrets "s" is forbidden: User "talm" cannot create resource "secrets" in the namespace "sno1"`:          false,
	} {
		same(t, text, want, NamespaceEnding(text))
	}
}

func TestUnknownField(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{`unknown field "spec.machineNetwork"`: true, `duplicate field "spec.a"`: false, "v1 Endpoints is deprecated in v1.33+": false} {
		same(t, text, want, UnknownField(text))
	}
}
