package configpolicy

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/testkit"
)

func object(kind, metadata, fields string) string {
	return "{apiVersion: v1, kind: " + kind + ", metadata: {name: o, namespace: default, " + metadata + "}, " + fields + "}"
}

func TestEdges(t *testing.T) {
	t.Parallel()
	const fine, mismatch = "found as specified", "found but not as specified"
	configMap := object("ConfigMap", "", "data: {a: b}")
	secret := object("Secret", "", "stringData: {a: b, c: d}")
	for name, c := range map[string]struct {
		live, wanted string
		// informed and enforced are parts of the last message; after is part of the object then, as JSON.
		informed, enforced, after string
	}{
		"part of a Secret":          {secret, object("Secret", "", "stringData: {a: b}"), fine, fine, `"c":"ZA=="`},
		"part of a nameless Secret": {secret, "{apiVersion: v1, kind: Secret, metadata: {namespace: default}, stringData: {a: b}}", mismatch, mismatch, ""},
		"a null wipes a field":      {configMap, object("ConfigMap", "", "data: null"), mismatch, fine, `Z"}}`},
		"a null that is dropped":    {configMap, object("ConfigMap", "", "binaryData: null"), fine, fine, `"data":{"a":"b"}`},
		"a null that is kept":       {thing("a: 1"), thing("spec: null"), mismatch, fine, `"spec":null`},
		"an update loses the last applied configuration": {
			object("ConfigMap", "annotations: {"+lastApplied+": x}", ""), configMap, mismatch, fine, `Z"},"data"`,
		},
		"null labels":                {configMap, object("ConfigMap", "labels: null", ""), "invalid label, error: <nil> is of the type", "invalid label", ""},
		"a list for a map":           {configMap, object("ConfigMap", "", "data: [a]"), `Error merging changes into key "data"`, "do not match", ""},
		"an unknown metadata field":  {"", object("ConfigMap", "label: {}", ""), "not found", `unknown field "metadata.label"`, ""},
		"the same, of a custom kind": {"", strings.Replace(thing(""), "name: t", "name: t, label: {}", 1), "not found", `unknown field "metadata.label"`, ""},
		"a label that is no string":  {"", object("ConfigMap", "labels: {a: 1}", ""), "not found", "cannot unmarshal number", ""},
		"a resourceVersion":          {"", object("ConfigMap", "resourceVersion: '5'", ""), "not found", "resourceVersion should not be set", ""},
		"the same, where it exists":  {configMap, object("ConfigMap", "resourceVersion: '5', label: {}", ""), fine, fine, ""},
		"a name that is no string":   {"", "{apiVersion: v1, kind: ConfigMap, metadata: {name: 5}}", "Error parsing the namespace", "Error parsing the namespace", ""},
		"an unresolved hub template": {"", object("ConfigMap", "", "data: {a: '{{hub 1 hub}}'}"), "addon must be enabled", "addon must be enabled", ""},
		"a Service":                  {"", object("Service", "", "spec: {ports: [{port: 80}]}"), "not found", fine, `"clusterIP":"172.30.`},
		"a Service's own address":    {"", object("Service", "", "spec: {clusterIP: 10.9.8.7, ports: [{port: 80}]}"), "not found", fine, `"clusterIPs":["10.9.8.7"]`},
		"a node port out of range":   {"", object("Service", "", "spec: {type: NodePort, ports: [{port: 80, nodePort: 80}]}"), "not found", "not in the valid range", ""},
		"an unknown field of status": {object("Service", "", "spec: {clusterIP: None}"), object("Service", "", "status: {up: true}"), `unknown field "status.up"`, "Error validating", ""},
		"a cluster-scoped object's namespace": {
			"", object("Namespace", "", ""), "namespaces [o] not found in namespace default", "found as specified in namespace default", "",
		},
	} {
		client, site := clusterOf(t, release.Default, c.live)
		policy := testkit.Objects(t, configPolicy("p", wants("musthave", c.wanted)))[0]
		for i, want := range []string{c.informed, c.enforced} {
			got, err := Evaluate(client, site, policy, i == 1)
			testkit.Check(t, err)
			if last := got.Messages[len(got.Messages)-1]; !strings.Contains(last, want) {
				t.Errorf("%s: want %q in %q", name, want, last)
			}
		}
		if c.after != "" {
			wanted := testkit.Objects(t, c.wanted)[0]
			testkit.Contains(t, string(client.Get(client.Lookup(wanted.APIVersion, wanted.Kind), wanted.Key()).JSON()), c.after)
		}
	}
}

func TestErrorsAreListedAsTheirKeysSort(t *testing.T) {
	t.Parallel()
	client, site := clusterOf(t, release.Default, "{apiVersion: v1, kind: Namespace, metadata: {name: default-b}}")
	policy := configPolicy("p", wants("musthave", "{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, dta: 1}"))
	policy = strings.Replace(policy, "spec: {", "spec: {namespaceSelector: {include: ['*']}, ", 1)
	got, err := Evaluate(client, site, testkit.Objects(t, policy)[0], true)
	testkit.Check(t, err)
	testkit.Contains(t, got.Messages[len(got.Messages)-1], "violation - configmaps [m] in namespace default-b is", "; configmaps [m] in namespace default is")
}
