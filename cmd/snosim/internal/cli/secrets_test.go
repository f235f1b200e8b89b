package cli

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// secretSources are the ways to a Secret's value. Each is an action in which %s is the rest of the pipeline.
var secretSources = map[string]string{
	"hub lookup":         `{{hub (lookup "v1" "Secret" "ztp" "login").data.pw | base64dec%s hub}}`,
	"hub fromSecret":     `{{hub (fromSecret "" "login" "pw") | base64dec%s hub}}`,
	"hub protect":        `{{hub index (lookup "v1" "Secret" "ztp" "login").data "pw" | base64dec%s | toString | protect hub}}`,
	"decrypted":          `{{ "{{hub fromSecret "" "login" "pw" hub}}" | base64dec%s }}`,
	"plain from the hub": `{{ "{{hub (lookup "v1" "Secret" "ztp" "login").data.pw hub}}" | base64dec%s }}`,
	"SNO fromSecret":     `{{ fromSecret "default" "local" "pw" | base64dec%s }}`,
	"SNO copySecretData": `{{ (copySecretData "default" "local" | fromJson).pw | base64dec%s }}`,
	"through ConfigMap":  `{{ fromConfigMap "default" "relay" "copy"%s }}`,
}

var derivations = map[string]func(string) string{
	"":                           func(v string) string { return v },
	" | upper":                   strings.ToUpper,
	" | lower":                   strings.ToLower,
	" | sha256sum":               func(v string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(v))) },
	" | sha256sum | trunc 5":     func(v string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(v)))[:5] },
	" | trunc 4":                 func(v string) string { return v[:min(4, len(v))] },
	" | b64enc | b64enc":         func(v string) string { return base64Of(base64Of(v)) },
	` | printf "%x"`:             func(v string) string { return fmt.Sprintf("%x", v) },
	` | splitList "&" | last`:    func(v string) string { return v[strings.LastIndex(v, "&")+1:] },
	` | splitList "" | join "_"`: func(v string) string { return strings.Join(strings.Split(v, ""), "_") },
	" | html":                    html.EscapeString,
	` | toJson | trimAll "\""`:   func(v string) string { return strings.ReplaceAll(v, "&", `\u0026`) },
}

// landings are the objects of one policy each, with ACTION where the value lands. None of them is met.
var landings = []struct {
	name, object string
	enforce      bool
}{
	{"value", `{apiVersion: v1, kind: ConfigMap, metadata: {name: there, namespace: default}, data: {first: 'ACTION', second: 'pre-ACTION-post'}}`, false},
	{"key", `{apiVersion: v1, kind: ConfigMap, metadata: {name: there, namespace: default}, data: {'ACTION': one}}`, false},
	{"label", `{apiVersion: v1, kind: ConfigMap, metadata: {name: new, namespace: default, labels: {l: '-ACTION'}}}`, true},
	{"missing", `{apiVersion: v1, kind: ConfigMap, metadata: {name: 'ACTION', namespace: default}}`, false},
	{"name", `{apiVersion: v1, kind: ConfigMap, metadata: {name: '_ACTION', namespace: default}}`, true},
	{"namespace", `{apiVersion: v1, kind: ConfigMap, metadata: {name: new, namespace: 'ACTION'}}`, true},
}

func rawPolicy(name string, enforce bool, object string) string {
	raw := "- complianceType: musthave\n  objectDefinition: " + object + "\n"
	return testkit.Policy{Name: name, Enforce: enforce, Config: fmt.Sprintf("object-templates-raw: %q", raw)}.String()
}

// withSecret runs policies on one cluster, with the value in a Secret on the hub and in one on the SNO.
// It returns every output and every file of the run, by name.
func withSecret(t *testing.T, dir, value, policies string) map[string]string {
	t.Helper()
	secret := func(namespace, name string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s, namespace: %s}, data: {pw: %s}}", name, namespace, base64Of(value))
	}
	there := `{apiVersion: v1, kind: ConfigMap, metadata: {name: there, namespace: default}, data: {first: other, second: other}}`
	scenario, out := filepath.Join(dir, "scenario.yaml"), filepath.Join(dir, "run")
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "policies.yaml"), []byte(secret("ztp", "login")+"\n"+policies), 0o600))
	testkit.Check(t, os.WriteFile(scenario, []byte(testkit.Scenario(
		"fleet: [{name: sno, count: 1, install: preinstalled}]", "policies: [policies.yaml]", "deadline: 15m", "timeline:",
		"- {at: 3m, clusters: all, apply: "+secret("default", "local")+"}", "- {at: 3m, clusters: all, apply: "+there+"}",
	)), 0o600))
	outputs := map[string]string{}
	for _, args := range [][]string{{"run", scenario, "--out", out, "--overwrite"}, {"explain", out}, {"explain", out, "sno00001", "--all"}, {"validate", out + "/scenario.yaml"}} {
		code, said, complained := snosim(t, args...)
		if code > 1 {
			t.Fatalf("%v: exit %d: %s", args, code, complained)
		}
		outputs[fmt.Sprint(args[0], len(args))] = said + complained
	}
	return kube.Union(outputs, filesOfRun(t, out))
}

// filesOfRun returns the text of each file of a run folder, by name.
func filesOfRun(t *testing.T, dir string) map[string]string {
	t.Helper()
	outputs := map[string]string{}
	for _, path := range testkit.Glob(t, dir, "*") {
		text := testkit.Read(t, path)
		if strings.HasSuffix(path, ".gz") {
			unzipped, err := gzip.NewReader(strings.NewReader(text))
			testkit.Check(t, err)
			plain, err := io.ReadAll(unzipped)
			testkit.Check(t, err)
			text = string(plain)
		}
		outputs[filepath.Base(path)] = text
	}
	return outputs
}

func wantNowhere(t *testing.T, outputs map[string]string, texts ...string) {
	t.Helper()
	for name, output := range outputs {
		for _, text := range texts {
			if at := strings.Index(output, text); at >= 0 {
				t.Fatalf("%s has %q: …%s…", name, text, output[max(0, at-150):min(len(output), at+100)])
			}
		}
	}
}

func policiesAround(action string) string {
	policies := rawPolicy("relay", true, `{apiVersion: v1, kind: ConfigMap, metadata: {name: relay, namespace: default}, data: {copy: '{{ fromSecret "default" "local" "pw" | base64dec }}'}}`)
	for _, l := range landings {
		policies += rawPolicy(l.name, l.enforce, strings.ReplaceAll(l.object, "ACTION", action))
	}
	return policies
}

func TestWhatIsComputedFromASecretIsInNoOutput(t *testing.T) {
	t.Parallel()
	const value = "Qz7xKw&vJ9pLm2Rt"
	for i, source := range kube.Keys(secretSources) {
		for j, pipeline := range kube.Keys(derivations) {
			if (i+j)%4 != 0 { // each derivation meets two sources
				continue
			}
			action, derive := secretSources[source], derivations[pipeline]
			t.Run(source+pipeline, func(t *testing.T) {
				outputs := withSecret(t, t.TempDir(), value, policiesAround(fmt.Sprintf(action, pipeline)))
				wantNowhere(t, outputs, "Qz7xKw", "vJ9pLm2Rt", base64Of(value), derive(value))
				testkit.Contains(t, outputs["explain2"], "data.first of ConfigMap default/there", "(secret from ")
			})
		}
	}
}

var closingRecord = regexp.MustCompile(`.*"type":"end".*`)

// The history is the same whatever the Secret holds: so nothing of it shows, and no other text is blotted out.
func TestAShortSecretLeavesNoTraceAndDoesNoDamage(t *testing.T) {
	t.Parallel()
	for source, action := range secretSources {
		t.Run(source, func(t *testing.T) {
			dir, first := t.TempDir(), ""
			for _, value := range []string{"zq", "a", "not", "policy"} {
				history := withSecret(t, dir, value, policiesAround(fmt.Sprintf(action, "")))["history.jsonl.gz"]
				history = closingRecord.ReplaceAllString(history, "")
				if first == "" {
					first = history
				}
				for line := range strings.Lines(history) {
					if !strings.Contains(first, line) {
						t.Fatalf("with %q the history has\n%s", value, line)
					}
				}
			}
		})
	}
}

func TestErrorsAndMessagesDoNotQuoteASecret(t *testing.T) {
	t.Parallel()
	const value, read = "Qz7xKw': [vJ9p {{ Lm2Rt", `(fromSecret "default" "local" "pw" | base64dec)`
	for name, c := range map[string]struct{ policy, says string }{
		"fail":            {configMapOf(`{{ fail (upper ` + read + `) }}`), "error calling fail: (secret from default/local)"},
		"a panic":         {configMapOf(`{{ regexFind ` + read + ` "x" }}`), "error calling regexFind: (secret from default/local)"},
		"a missed lookup": {configMapOf(`{{ fromConfigMap "default" (trunc 6 ` + read + `) "k" }}`), "failed getting the ConfigMap (secret from default/local)"},
		"a missing key":   {configMapOf(`{{ fromConfigMap "default" "there" (trunc 6 ` + read + `) }}`), "(secret from default/local)"},
		"range":           {configMapOf(`{{ range ` + read + ` }}{{ end }}`), "iterate over (secret from default/local)"},
		"broken YAML":     {configMapOf(`{{ ` + read + ` }}`), "(secret from default/local) breaks the syntax"},
		"broken template": {configMapOf(`{{hub (lookup "v1" "Secret" "" "login").data.pw | base64dec | protect hub}}`), "(secret from ztp/login) breaks the syntax"},
		"on the hub":      {configMapOf(`{{hub (fromSecret "" "login" "pw") | base64dec | fail hub}}`), "error calling fail: (secret from ztp/login)"},
		"a custom message": {testkit.Policy{
			Name: "p", Config: `customMessage: {noncompliant: '{{ .DefaultMessage | upper }} {{ .Policy.status.relatedObjects | toJson | upper }}'}`,
			Objects: []string{testkit.ConfigMap(`'{{ trunc 6 `+read+` }}'`, "v")},
		}.String(), "(secret from default/local)"},
	} {
		t.Run(name, func(t *testing.T) {
			outputs := withSecret(t, t.TempDir(), value, c.policy)
			wantNowhere(t, outputs, "Qz7xKw", "QZ7XKW", "vJ9p", "VJ9P", "Lm2Rt", base64Of(value))
			testkit.Contains(t, outputs["explain2"], c.says)
		})
	}
}

func configMapOf(value string) string {
	return testkit.Policy{Name: "p", Objects: []string{testkit.ConfigMap("there", value)}}.String()
}

func TestEvalPrintsNothingFromASecret(t *testing.T) {
	t.Parallel()
	const read = `fromSecret "default" "local" "pw" | base64dec`
	for object, says := range map[string]string{
		testkit.ConfigMap(`'{{ `+read+` | lower | trunc 3 }}'`, "v"):                                                          "configmaps [(secret from default/local)] not found",
		testkit.ConfigMap("c", `{{ `+read+` | lower | fail }}`):                                                               "error calling fail: (secret from default/local)",
		`{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default}, stringData: {a: qz7, b: '{{ fail "no" }}'}}`: "error calling fail: no",
	} {
		dir := testkit.Folder(t, "policy.yaml", testkit.Policy{Name: "p", Objects: []string{object}}.String(),
			"objects.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: local, namespace: default}, data: {pw: "+base64Of("Qz7xKw")+"}}")
		_, said, complained := snosim(t, "eval", "--policy", dir+"/policy.yaml", dir+"/objects.yaml")
		wantNowhere(t, map[string]string{object: said + complained}, "qz7", "Qz7")
		testkit.Contains(t, said+complained, says)
	}
}

func TestJobRefusesWrittenSecretsAndPacksThoseThatAreRead(t *testing.T) {
	t.Parallel()
	secret := func(value string) string {
		return "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default}, stringData: {pw: '" + value + "'}}"
	}
	inPolicy := func(value string) string { return testkit.Policy{Name: "p", Objects: []string{secret(value)}}.String() }
	for _, c := range []struct {
		policies, step string
		refused        bool
	}{
		{policies: secret("qz7"), refused: true},
		{policies: inPolicy("qz7 {{hub .ManagedClusterName hub}}"), refused: true},
		{policies: inPolicy(`{{ "qz7" | upper }}`), refused: true},
		{policies: rawPolicy("p", true, secret("qz7")), refused: true},
		{policies: configMapOf("v"), step: "timeline: [{at: 1m, clusters: all, apply: " + secret("qz7") + "}]", refused: true},
		{policies: inPolicy(`{{hub fromSecret "" "login" "pw" hub}}`)},
		{policies: rawPolicy("p", true, secret(`{{ fromSecret "default" "login" "pw" }}`))},
	} {
		dir := testkit.Folder(t, "p.yaml", c.policies, "s.yaml", testkit.Scenario("policies: [p.yaml]", "speed: 10", c.step))
		code, said, complained := snosim(t, "job", dir+"/s.yaml", "--image", "snosim")
		wantNowhere(t, map[string]string{"job": said + complained}, "qz7")
		if refused := code == 2 && strings.Contains(complained, "holds Secret values"); refused != c.refused || !refused && code != 0 {
			t.Errorf("%s%s: exit %d: %s", c.policies, c.step, code, complained)
		}
	}
}

func TestValidateDoesNotQuoteAPasswordThatLooksLikeATemplate(t *testing.T) {
	t.Parallel()
	policy := testkit.Policy{Name: "p", Objects: []string{`{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default}, stringData: {pw: 'a{{Qz7xKw9}}b'}}`}}
	dir := testkit.Folder(t, "p.yaml", policy.String(), "s.yaml", testkit.Scenario("policies: [p.yaml]"))
	_, said, complained := snosim(t, "validate", dir+"/s.yaml")
	testkit.Contains(t, said+complained, `function "(secret)" not defined`)
}
