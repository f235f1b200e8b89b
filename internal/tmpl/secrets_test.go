package tmpl_test

import (
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/secret"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/tmpl"
)

const login = `{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: default}, data: {pw: MS4yLjM=}}` // 1.2.3

func TestOnlyTheFieldsThatASecretReachedAreWithheld(t *testing.T) {
	const prelude = `{{ $s := lookup "v1" "Secret" "default" "login" }}{{ $pw := $s.data.pw | base64dec }}`
	for text, want := range map[string]string{
		`{a: "{{ $pw }}", b: "1.2.3", c: "{{ $s.metadata.name }}"}`:      `{"a":"X","b":"1.2.3","c":"login"}`,
		`{a: "{{ range splitList "." $pw }}<{{ . }}>{{ end }}", b: 1}`:   `{"a":"X","b":1}`,
		`{a: {{ len $pw }}, b: {{ index $pw 0 }}, c: {{ len $s.data }}}`: `{"a":"X","b":"X","c":1}`,
		`{a: {{ (semver $pw).Minor }}, b: 2}`:                            `{"a":"X","b":2}`,
		`{a: {{ contains "2" $pw | ternary "p" "q" }}, b: p}`:            `{"a":"X","b":"p"}`,
		`{"{{ $pw }}": kept}`: `{"X":"kept"}`,
		"top:{{ dict \"a\" $pw \"b\" \"kept\" | toYaml | nindent 2 }}":              `{"top":{"a":"X","b":"kept"}}`,
		`data: {{ copySecretData "default" "login" }}`:                              `{"data":{"pw":"X"}}`,
		`{a: {{ printf "{n: [%s]}" $pw }}}`:                                         `{"a":{"X":["X"]}}`,
		`{{ define "d" }}{{ upper .v }}{{ end }}a: {{ template "d" dict "v" $pw }}`: `{"a":"X"}`,
	} {
		shared := &tmpl.Shared{Secrets: secret.NewLedger(nil)}
		r := &tmpl.Resolver{Cluster: clusterOf(testkit.Objects(t, login)...), Full: true, Shared: shared, For: "sno1"}
		resolved, err := r.Resolve(kube.OfTree(prelude+text), nil)
		testkit.Check(t, err)
		got := string(kube.OfTree(shared.Secrets.On("sno1").Tree(resolved.Tree())).JSON())
		if got != strings.ReplaceAll(want, "X", "(secret from default/login)") {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestEncryptionIsOnByTheLookOfAnAction(t *testing.T) {
	for text, want := range map[string]bool{
		`{{hub fromSecret "" "s" "k" hub}}`:               true,
		`{{hub- copySecretData "" "s" -hub}}`:             true,
		`{{hub "x" | protect hub}}`:                       true,
		`{{hub protect "x" hub}}`:                         false,
		`{{hub "x" | protect | quote hub}}`:               false,
		`{{hub (fromSecret "" "s" "k") | base64dec hub}}`: false,
		`{{hub $x := fromSecret "" "s" "k" hub}}`:         false,
		`{{ fromSecret "" "s" "k" }}`:                     false,
	} {
		if tmpl.Encrypts(kube.OfTree(map[string]any{"v": text})) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestAnSNODecryptsBeforeItParsesAndOnlyWithAVector(t *testing.T) {
	cipher := func() (key, iv []byte, err error) { return make([]byte, 32), make([]byte, 16), nil }
	hub := &tmpl.Resolver{Cluster: clusterOf(testkit.Objects(t, login)...), Hub: true, Cipher: cipher}
	protected := strings.Trim(printed(hub, `{{hub fromSecret "default" "login" "pw" hub}}`), `"`)
	testkit.Contains(t, protected, "$ocm_encrypted:")
	testkit.Contains(t, printed(&tmpl.Resolver{Cipher: cipher}, `{{ "`+protected+`" | base64dec }}`), `"1.2.3"`)
	testkit.Contains(t, printed(&tmpl.Resolver{}, protected), protected)
}
