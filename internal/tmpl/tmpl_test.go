package tmpl_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/manifest"
	"github.com/snosim/snosim/internal/input/yamlfile"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
	"github.com/snosim/snosim/internal/tmpl"
)

func clusterOf(objects ...*kube.Object) *fakecluster.Cluster {
	cluster := fakecluster.New(kube.NewKinds(api.Builtin, api.HubCustom), &clock.Stepped{})
	cluster.Load(objects...)
	return cluster
}

func resolve(t testing.TB, text string) (string, error) {
	r := &tmpl.Resolver{
		Cluster: clusterOf(testkit.Objects(t, testkit.ConfigMap("a", "110"))...), Hub: true, Full: true, Namespace: "default",
		MayRead: func(*kube.Kind, string) bool { return false },
	}
	resolved, err := r.Resolve(kube.OfTree(map[string]any{"v": text}), nil)
	return string(resolved.JSON()), err
}

func TestResolution(t *testing.T) {
	for text, want := range map[string]string{
		`{{hub fromConfigMap "" "a" "key" hub}}`:                                              `{"v":"110"}`,
		`{{hub fromConfigMap "" "a" "key" | toInt hub}}`:                                      `{"v":110}`,
		`{{hub toInt (fromConfigMap "" "a" "key") hub}}`:                                      `{"v":"110"}`,
		`x{{hub "1" | toInt hub}}`:                                                            `{"v":"x1"}`,
		`{{hub "[1, 2]" | toLiteral hub}}`:                                                    `{"v":[1,2]}`,
		`{{hub fromConfigMap "" "a" "absent" hub}}`:                                           `{"v":""}`,
		`{{hub len (lookup "v1" "ConfigMap" "" "absent") hub}}`:                               `{"v":"0"}`,
		`{{hub fromConfigMap "" "absent" "key" hub}}`:                                         "failed getting the ConfigMap absent from default",
		`{{hub fromConfigMap "other" "a" "key" hub}}`:                                         "the namespace argument is restricted to default",
		`{{hub lookup "v1" "Node" "" "n" hub}}`:                                               "lookup of cluster-scoped resource 'Node/n' is not allowed",
		`{{hub fromConfigMap "" "a" "" hub}}`:                                                 "namespace, name, and key must be specified",
		`{{hub protect "x" hub}}`:                                                             "the protect template function is not enabled in this mode",
		`{{hub toPrettyJSON 1 hub}}`:                                                          `"toPrettyJSON" not defined`,
		`{{hub lookup "v1" "ConfigMap" "" "absent" | toJSON hub}}`:                            `{"v":"null"}`,
		`{{hub encryptAES "p" "text" | decryptAES "p" hub}}`:                                  `{"v":"text"}`,
		`{{hub date "2006" "no date" | eq (date "2006" now) hub}}`:                            `{"v":"true"}`,
		`{{hub env "HOME" hub}}`:                                                              `"env" not defined`,
		`{{hub getHostByName "example.com" hub}}`:                                             `"getHostByName" not defined`,
		`{{hub range 2000000000 hub}}{{hub end hub}}`:                                         "limit",
		`{{hub until 2000000000 hub}}`:                                                        "limit",
		`{{hub repeat 2000000000 "x" hub}}`:                                                   "limit",
		`{{hub printf "%999999s%999999s%999999s%999999s%999999s" "" "" "" "" "" hub}}`:        "limit",
		`{{hub $s := "xx" hub}}{{hub range 99 hub}}{{hub $s = cat $s $s hub}}{{hub end hub}}`: "limit",
		`{{hub define "r" hub}}{{hub template "r" hub}}{{hub template "r" hub}}{{hub end hub}}{{hub template "r" hub}}`: "exceeded|limit",
		`{{hub $d := dict hub}}{{hub $_ := set $d "self" $d hub}}{{hub toJson $d hub}}`:                                 "limit",
	} {
		got, err := resolve(t, text)
		if err != nil && !regexp.MustCompile(want).MatchString(tmpl.Brief(err.Error())) || err == nil && got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestAutoindentCountsTheSpacesJustBeforeItsAction(t *testing.T) {
	for text, want := range map[string]string{
		"a: |\n    {{ \"x\\ny\" | autoindent }}":  `{"a":"x\ny"}`,
		"a:\n    b: {{ \"x\\ny\" | autoindent }}": "failed to convert",
	} {
		testkit.Contains(t, printed(&tmpl.Resolver{}, text), want)
	}
}

func FuzzResolve(f *testing.F) {
	f.Add(`{{hub range until 3 hub}}{{hub . | toInt hub}}{{hub end hub}}`)
	f.Add(`{{hub lookup "v1" "ConfigMap" "" "" "a=b" | toYaml | autoindent hub}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := resolve(t, text); err == nil && len(got) > 6*tmpl.MaxBytes {
			t.Errorf("%d bytes got past the limit", len(got))
		}
	})
}

type hubContext struct {
	ManagedClusterName   string
	ManagedClusterLabels map[string]string
	PolicyMetadata       map[string]any
}

// resolveCase resolves a policy template as the corpus's tool does: on the hub if asked, then object by object.
func resolveCase(cluster kube.Reader, tree, policy map[string]any, onHub bool) (map[string]any, error) {
	if onHub {
		r := &tmpl.Resolver{Cluster: cluster, Hub: true, Full: true, Namespace: "policies", MayRead: func(*kube.Kind, string) bool { return true }}
		if kube.At(policy, "spec", "hubTemplateOptions") != nil {
			r.Namespace = ""
		}
		labels := cluster.Get(api.ManagedCluster, kube.Key{Name: "local-cluster"}).Labels
		resolved, err := r.Resolve(kube.OfTree(tree), hubContext{"local-cluster", labels, kube.Union(map[string]any{"namespace": "policies"}, kube.Map(policy["metadata"]))})
		if tree = resolved.Map(); err != nil {
			return nil, err
		}
	}
	r, context := &tmpl.Resolver{Cluster: cluster, Full: true}, struct{ ObjectNamespace, ObjectName string }{"my-obj-namespace", "my-obj-name"}
	spec := kube.Copy(kube.Map(tree["spec"]))
	if raw := tree["object-templates-raw"]; raw != nil {
		resolved, err := r.Resolve(kube.OfTree(raw), context)
		return map[string]any{"object-templates": resolved.Tree()}, err
	}
	if tree["kind"] != api.ConfigurationPolicy.Name {
		resolved, err := r.Resolve(kube.OfTree(tree), context)
		if versions := kube.List(kube.At(resolved.Tree(), "spec", "versions")); versions != nil { // an OperatorPolicy ignores empty ones
			kube.Map(resolved.Map()["spec"])["versions"] = slices.DeleteFunc(versions, func(v any) bool { return v == "" })
		}
		return resolved.Map(), err
	}
	if raw := spec["object-templates-raw"]; raw != nil {
		resolved, err := r.Resolve(kube.OfTree(raw), context)
		return kube.With[any](tree, "spec", kube.With(kube.Without(spec, "object-templates-raw"), "object-templates", resolved.Tree())), err
	}
	kept := []any{}
	for _, template := range kube.List(spec["object-templates"]) {
		if resolved, err := r.Resolve(kube.OfTree(template), context); err != nil {
			return nil, err
		} else if resolved != nil {
			kept = append(kept, resolved.Tree())
		}
	}
	return kube.With[any](tree, "spec", kube.With[any](spec, "object-templates", kept)), nil
}

func parse(text string) map[string]any {
	if _, rest, linted := strings.Cut(text, "\n\n"); linted && strings.HasPrefix(text, "Found linting") {
		text = rest
	}
	documents, err := yamlfile.Parse("", []byte(text))
	if err != nil || len(documents) == 0 {
		return nil
	}
	return kube.Map(documents[0].Tree())
}

func TestCorpusTemplates(t *testing.T) {
	root := testkit.Corpus(t, "templates")
	dirs, _ := filepath.Glob(filepath.Join(root, "test_*"))
	for _, dir := range dirs {
		input := parse(testkit.Read(t, dir, "input.yaml"))
		if strings.Contains(dir, "test_invalid-") || input == nil { // these are about the tool's own input checks
			continue
		}
		t.Run(filepath.Base(dir), func(t *testing.T) {
			local, _ := manifest.Files{}.Read(filepath.Join(dir, "local_resources.yaml"))
			setup, err := manifest.Files{}.Read(filepath.Join(root, "setup"))
			testkit.Check(t, err)
			var objects []*kube.Object
			for _, m := range append(setup, local...) {
				objects = append(objects, m.Object)
			}
			cluster, onHub := clusterOf(objects...), strings.HasSuffix(dir, "_hub")
			if input["kind"] != api.Policy.Name {
				input, err = resolveCase(cluster, input, input, onHub)
			}
			for _, template := range kube.List(kube.At(input, "spec", "policy-templates")) {
				if err == nil {
					kube.Map(template)["objectDefinition"], err = resolveCase(cluster, kube.Map(kube.At(template, "objectDefinition")), input, onHub)
				}
			}
			if text, readErr := os.ReadFile(filepath.Join(dir, "error.txt")); readErr == nil {
				cause := regexp.MustCompile(`template: tmpl:[\d:]+ (.*?)( \(in policy-templates.*)?\s*$`).FindStringSubmatch(string(text))[1]
				if err == nil || !strings.Contains(err.Error(), cause) {
					t.Errorf("want the error %q, got %v", cause, err)
				}
			} else if want := parse(testkit.Read(t, dir, "output.yaml")); err != nil || !kube.SameTree(want, input) {
				t.Errorf("%v; want\n%s\ngot\n%s", err, yamlfile.Marshal(want), yamlfile.Marshal(input))
			}
		})
	}
}
