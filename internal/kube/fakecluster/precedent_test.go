package fakecluster_test

import (
	"fmt"
	"testing"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
)

const (
	radioCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: radios.example.com}, spec: {
  group: example.com, scope: Cluster, names: {kind: Radio, plural: radios}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {
    type: object, properties: {spec: {type: object, properties: {power: {type: integer, default: 1}, band: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}}}}}}}]}}`
	pod = "template: {metadata: {labels: {a: b}}, spec: {restartPolicy: %s, containers: [{name: a, image: a}]}}"
)

func builtIn(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: default, %s}, %s}", apiVersion, kind, metadata, rest)
}

// writes sends each object to a new cluster, as a creation or else as an update.
func writes(t *testing.T, precedents *fakecluster.Precedents, crd *kube.Object, strict bool, objects ...string) (answers []string, last *kube.Object) {
	t.Helper()
	cluster := fakecluster.New(kube.NewKinds(api.Builtin), &clock.Stepped{})
	cluster.Precedents = precedents
	cluster.Seed(api.Namespace.New("", "default"), crd)
	for _, text := range objects {
		r := kube.Request{Verb: kube.Create, Object: testkit.Objects(t, text)[0], Strict: strict}
		if old := cluster.Get(cluster.Lookup(r.Object.APIVersion, r.Object.Kind), r.Object.Key()); old != nil {
			r.Verb, r.Object.ResourceVersion = kube.Update, old.ResourceVersion
		}
		response, err := cluster.Handle(r)
		answers, last = append(answers, fmt.Sprint(response.Warnings, err)), response.Object
		if err == nil {
			answers = append(answers, string(kube.OfTree(last.Tree()).JSON()))
		}
	}
	return answers, last
}

func TestAPrecedentChangesNoAnswer(t *testing.T) {
	t.Parallel()
	configMap := func(metadata, rest string) string { return builtIn("v1", "ConfigMap", metadata, rest) }
	deployment := func(metadata string) string {
		return builtIn("apps/v1", "Deployment", metadata, "spec: {selector: {matchLabels: {a: b}}, "+fmt.Sprintf(pod, "Always")+"}")
	}
	radio := func(metadata, spec string) string {
		return "{apiVersion: example.com/v1, kind: Radio, metadata: {name: a, " + metadata + "}, spec: {" + spec + "}}"
	}
	plain := configMap("name: a", "data: {a: b}")
	job := builtIn("batch/v1", "Job", "name: a", "spec: {"+fmt.Sprintf(pod, "Never")+"}")
	service := func(name string) string {
		return builtIn("v1", "Service", "name: "+name, "spec: {ports: [{port: 80}]}")
	}
	// Each cluster's last write is nearly one that an earlier cluster made.
	clusters := [][]string{
		{plain},
		{configMap("name: A", "data: {a: b}")},
		{configMap("name: a, labels: {a: 'b c'}", "data: {a: b}")},
		{configMap("name: a, labels: {a: b}", "data: {a: b}")},
		{configMap("name: a, annotations: {a: b}", "data: {a: b}")},
		{configMap("name: a, finalizers: ['a b']", "data: {a: b}")},
		{configMap("name: a, ownerReferences: [{apiVersion: v1, kind: Secret, name: a, uid: '1'}]", "data: {a: b}")},
		{configMap("name: a, ownerReferences: [{apiVersion: v1, kind: Secret, name: a}]", "data: {a: b}")},
		{configMap("name: a", "data: {'a b': b}")},
		{configMap("name: a", "data: {a: b}, unknown: 1")},
		{configMap("name: a", "data: {a: c}"), plain},
		{configMap("name: a", "data: {a: c}, immutable: true"), plain},
		{deployment("name: a"), deployment("name: a, annotations: {a: b}")},
		{deployment("name: a, annotations: {a: c}"), deployment("name: a"), deployment("name: a, annotations: {a: b}")},
		{job},
		{plain, job},
		{service("a")},
		{service("b"), service("a")},
		{radio("", "band: a"), radio("", "band: a, power: 2")},
		{radio("", "band: b"), radio("", "band: a, power: 2")},
		{radio("labels: {a: 'b c'}", "band: a")},
		{radio("", "band: a, unknown: 1")},
	}
	precedents, crd := fakecluster.NewPrecedents(), testkit.Objects(t, radioCRD)[0]
	for _, strict := range []bool{false, false, true} {
		for _, objects := range clusters {
			want, _ := writes(t, nil, crd, strict, objects...)
			if got, _ := writes(t, precedents, crd, strict, objects...); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
	for _, text := range []string{deployment("name: a"), radio("", "band: a")} {
		_, first := writes(t, precedents, crd, false, text)
		if _, second := writes(t, precedents, crd, false, text); first.Spec != second.Spec {
			t.Errorf("two clusters each admitted %s", text)
		}
	}
}
