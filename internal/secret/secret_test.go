package secret_test

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/internal/testkit"
)

func tree(t *testing.T, text string) any {
	documents, err := yamlfile.Parse("", []byte(text))
	testkit.Check(t, err)
	return documents[0].Tree()
}

func TestMessages(t *testing.T) {
	const long = `Qz7"xKw&vJ9pLm2Rt`
	ledger := secret.NewLedger(secret.NewInput([]any{tree(t, `{kind: Secret, metadata: {namespace: openshift-config},
  stringData: {a: hunter2, b: Compliant, c: openshift-config, d: "line one\nline two"}}`)}, nil))
	sno := ledger.On("sno1")
	for key, value := range map[string]string{"name": "in", "port": "70", "token": long} {
		sno.Land(secret.Landing{Kind: "Service", Key: key, Value: value, Origin: "a/b"})
	}
	for text, want := range map[string]string{
		"services [db, in] not found in namespace default": "services [db, X] not found in namespace default",
		"spec.ports[70]: Invalid value: 70: below 700":     "spec.ports[70]: Invalid value: X: below 700",
		`Invalid value: "Qz7\"xKw&vJ9pLm2Rt"`:              `Invalid value: "X"`,
		`{"k":"Qz7\"xKw\u0026vJ9pLm2Rt"}`:                  `{"k":"X"}`,
		`cut at Qz7"xKw&v...[truncated]`:                   "cut at X...[truncated]",
		"Compliant; hunter2 in openshift-config":           "Compliant; (secret) in openshift-config",
		"hunter22":                                         "hunter22",
	} {
		if got := sno.Text(text); got != strings.ReplaceAll(want, "X", "(secret from a/b)") {
			t.Errorf("%s: got %s", text, got)
		}
	}
	if text := "services [in] not found"; ledger.On("sno2").Text(text) != text {
		t.Error("a value was withheld on a cluster where it did not land")
	}
	if got := ledger.ReplaceInLog("+line two " + long); got != "+(secret) (secret from a/b)" {
		t.Errorf("in a log: got %s", got)
	}
}

func TestARecordIsClearedWithoutChangingWhatItShares(t *testing.T) {
	sno := secret.NewLedger(nil).On("sno1")
	sno.Land(secret.Landing{Kind: "Pod", Key: "value", Value: "1", Origin: "a/b"})
	pod := history.Ref{Kind: "Pod", Name: "1"}
	shared := []history.Mismatch{
		{Object: pod, Field: "spec.env", Wanted: `[{"name":"1","value":"1"}]`, Actual: `[{"name":"2"}]`},
		{Object: pod, Field: "spec.replicas", Wanted: "1", Actual: "2"},
	}
	probe := &history.Probe{Mismatches: shared}
	sno.Record(probe)
	if m := probe.Mismatches[0]; m.Wanted != `[{"name":"1","value":"(secret from a/b)"}]` || m.Actual != history.Redacted || m.Object != pod {
		t.Errorf("got %+v", m)
	}
	if probe.Mismatches[1] != shared[1] || strings.Contains(shared[0].Wanted, "secret") {
		t.Errorf("got %+v from %+v", probe.Mismatches, shared)
	}
}

func TestAnOriginIsAlikeOnEveryCluster(t *testing.T) {
	if got := secret.NewLedger(nil).On("sno1").Origin("ztp", "sno1-login"); got != "ztp/${cluster}-login" {
		t.Error(got)
	}
}

func TestRedactLeavesNoWrittenValue(t *testing.T) {
	for text, kept := range map[string]string{
		`{kind: Secret, data: {a: qz7}}`: "KHNlY3JldCk=",
		`{kind: Secret, stringData: {a: 'qz7 {{ .X }}', b: '{{ fromSecret "n" "s" "k" }}'}}`:                           "fromSecret",
		`{kind: Secret, metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: qz7}}}`:             "last-applied",
		`{raw: "{{ range .X }}\n- kind: Secret\n  name: {{ . }}\n  data:\n    a: qz7\n{{ end }}"}`:                     "name: {{ . }}",
		`{raw: "{{ $p := \"qz7\" }}\n{{ $n := \"kept\" }}\n- kind: Secret\n  name: {{ $n }}\n  data: {a: {{ $p }} }"}`: "kept",
		`{raw: "- kind: Secret\n  data: {a: qz7"}`:                                                                     "[] #",
	} {
		before := tree(t, text)
		after := secret.Redact(before)
		saved := string(kube.OfTree(after).JSON())
		if secret.Written(before) == nil || secret.Withheld(before) {
			t.Errorf("%s is not seen to hold a value", text)
		}
		if strings.Contains(saved, "qz7") || !strings.Contains(saved, kept) || len(secret.Written(after)) > 0 || !secret.Withheld(after) {
			t.Errorf("%s became %s", text, saved)
		}
	}
}
