package configpolicy

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/agent/release"
	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
)

// bench is the agent alone on a cluster.
type bench struct {
	*testing.T
	reconcile.World
	*kube.Client
	clock  clock.Stepped
	loop   *reconcile.Loop
	policy *kube.Object
}

func (*bench) Log(reconcile.Note) {}

func newBench(t *testing.T, version, objects, policy string) *bench {
	b := &bench{T: t}
	cluster := fakecluster.New(kube.NewKinds(api.Builtin, api.SpokeCustom), &b.clock)
	cluster.Seed(stock.Namespace("default"), stock.Namespace("cluster"))
	cluster.Load(testkit.Objects(t, objects)...)
	b.Client, b.loop = cluster.Client("test"), &reconcile.Loop{Grain: time.Second, Site: &reconcile.Site{
		Clock: &b.clock, Release: release.Table(version), Timings: timing.NewTable(), World: b,
	}}
	b.loop.Add(Agent, reconcile.Tuning{}, cluster.Client(Agent.Name), nil)
	cluster.OnChange = func(c kube.Change) { b.loop.Notify(c, false) }
	b.policy = testkit.Objects(t, policy)[0].OwnedBy(&kube.Object{APIVersion: api.Policy.APIVersion, Kind: "Policy", ObjectMeta: stock.Namespace("owner").ObjectMeta})
	b.policy.Namespace = "cluster"
	testkit.Check(t, b.Ensure(b.policy))
	b.pass(time.Minute)
	return b
}

func (b *bench) pass(d time.Duration) {
	for range d / time.Second {
		b.loop.Step()
		b.loop.Step()
		b.clock.Set(b.clock.Now().Add(time.Second))
	}
}

func (b *bench) messages() (messages []string) {
	for _, event := range b.List(api.Event, "cluster") {
		messages = append(messages, kube.As[api.EventFields](event.Rest).Message)
	}
	return messages
}

func (b *bench) current() *kube.Object { return b.Get(api.ConfigurationPolicy, b.policy.Key()) }

func configPolicy(spec string) string {
	return "{apiVersion: policy.open-cluster-management.io/v1, kind: ConfigurationPolicy, metadata: {name: p}, spec: {" + spec + "}}"
}

const thingCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.com}, spec: {group: example.com, scope: Namespaced,
  names: {kind: Thing, plural: things}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
---
`

func thing(metadata, spec string) string {
	return "{apiVersion: example.com/v1, kind: Thing, metadata: {name: t, namespace: default, " + metadata + "}, spec: " + spec + "}"
}

func TestEnforcedMerge(t *testing.T) {
	for _, c := range []struct{ complianceType, live, wanted, result string }{
		{"musthave", "{a: 1, b: {c: 2}}", "{b: {d: 3}}", `{"a":1,"b":{"c":2,"d":3}}`},
		{"musthave", "{l: [x, z]}", "{l: [z]}", `{"l":["x","z"]}`},
		{"musthave", "{l: [{v: 1}]}", "{l: [{v: 2}]}", `{"l":[{"v":2},{"v":1}]}`},
		{"musthave", "{l: [{name: a, v: 1, w: 1}]}", "{l: [{name: a, v: 2}]}", `{"l":[{"name":"a","v":2,"w":1}]}`},
		{"musthave", "{size: 1024Mi}", "{size: 1Gi}", `{"size":"1024Mi"}`},
		{"MustOnlyHave", "{a: 1, l: [x, z]}", "{l: [z]}", `{"l":["z"]}`},
		{"mustnothave", "{a: 1}", "{a: 2}", ""},
	} {
		b := newBench(t, release.Default, thingCRD+thing("", c.live),
			configPolicy(fmt.Sprintf("remediationAction: enforce, object-templates: [{complianceType: %s, objectDefinition: %s}]", c.complianceType, thing("", c.wanted))))
		result := ""
		if o := b.Get(b.Lookup("example.com/v1", "Thing"), kube.Key{Namespace: "default", Name: "t"}); o != nil {
			result = string(o.Spec.JSON())
		}
		if result != c.result || api.StateOf(b.current()) != api.Compliant {
			t.Errorf("%v: got %s, %v", c, result, b.messages())
		}
	}
}

func TestMessages(t *testing.T) {
	const objects = thingCRD + `{apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {pick: "yes"}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: m, namespace: a, labels: {x: "1", z: "2"}}, immutable: true, data: {k: v}}`
	const in, configMap = "remediationAction: inform, ", "objectDefinition: {apiVersion: v1, kind: ConfigMap, "
	for _, c := range [][3]string{
		{"acm-2.7", in + "object-templates: [{complianceType: musthave, " + configMap + "metadata: {name: gone, namespace: a}}}]", "NonCompliant; violation - configmaps not found: [gone] in namespace a missing"},
		{"", in + "namespaceSelector: {include: [a, default]}, object-templates: [{complianceType: musthave, " + configMap + "metadata: {name: m}}}]", "configmaps [m] not found in namespace default"},
		{"", in + "namespaceSelector: {matchLabels: {pick: 'yes'}}, object-templates: [{complianceType: musthave, " + configMap + "data: {k: v}}}]", "Compliant; notification - configmaps [m] found as specified in namespace a"},
		{"", in + "object-templates: [{complianceType: musthave, objectSelector: {matchLabels: {x: '9'}}, " + configMap + "metadata: {namespace: a}}}]", "No objects of kind ConfigMap were matched"},
		{"", in + "object-templates: [{complianceType: musthave, metadataComplianceType: mustonlyhave, " + configMap + "metadata: {name: m, namespace: a, labels: {x: '1'}}}}]", "found but not as specified"},
		{"", "remediationAction: enforce, object-templates: [{complianceType: mustonlyhave, " + configMap + "metadata: {namespace: a}, data: {k: v}}}]", "configmaps [m] found but not as specified"},
		{"", in + "object-templates: [{complianceType: mustnothave, metadataComplianceType: mustonlyhave, " + configMap + "metadata: {namespace: a, labels: {x: '1'}}}}]", "configmaps [m] found in"},
		{"", in + "customMessage: {compliant: '{{ bad }}'}, object-templates: []", `failed to parse custom template: template: custom-msg:1: function "bad"`},
		{"", in + "evaluationInterval: {noncompliant: never}, object-templates: [{complianceType: mustnothave, " + configMap + "metadata: {name: m, namespace: a}}}]", `noncompliant being set to "never"`},
		{"", in + "object-templates: [{complianceType: mustnothave, objectDefinition: {apiVersion: example.com/v2, kind: Thing}}]", "couldn't find mapping resource with kind Thing in API version example.com/v2"},
		{"", "remediationAction: enforce, object-templates: [{complianceType: musthave, " + configMap + "metadata: {name: m, namespace: a}, data: {k: w}}}]", "likely due to immutable fields"},
		{"", "remediationAction: enforce, object-templates: [{complianceType: musthave, recreateOption: IfRequired, " + configMap + "metadata: {name: m, namespace: a}, data: {k: w}}}]", "Compliant; notification"},
	} {
		messages := newBench(t, cmp.Or(c[0], release.Default), objects, configPolicy(c[1])).messages()
		testkit.Contains(t, messages[len(messages)-1], c[2])
	}
}

func TestAChangeIsNoticedAtTheNextInterval(t *testing.T) {
	for _, version := range []string{"acm-2.7", release.Default} {
		b := newBench(t, version, testkit.ConfigMap("a", "1"),
			configPolicy("remediationAction: inform, evaluationInterval: {compliant: 10m}, object-templates: [{complianceType: musthave, objectDefinition: "+testkit.ConfigMap("a", "1")+"}]"))
		testkit.Check(t, b.Delete(b.List(api.ConfigMap, "default")...))
		b.pass(8 * time.Minute)
		early := api.StateOf(b.current())
		if b.pass(2 * time.Minute); early != api.Compliant || api.StateOf(b.current()) != api.NonCompliant {
			t.Errorf("%s: %v", version, b.messages())
		}
	}
}

func TestCorpusRecordedThroughTheAgent(t *testing.T) {
	paths, _ := filepath.Glob(testkit.Corpus(t, "recorded/*/want.txt"))
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			b := newBench(t, release.Default, testkit.Read(t, dir, "input.yaml"), testkit.Read(t, dir, "policy.yaml"))
			if text, err := os.ReadFile(filepath.Join(dir, "then-policy.yaml")); err == nil {
				testkit.Check(t, reconcile.Err(b.Update(b.current().WithSpec(testkit.Objects(t, string(text))[0].Spec))))
			} else if text, err := os.ReadFile(filepath.Join(dir, "then-input.yaml")); err == nil {
				testkit.Check(t, b.Ensure(testkit.Objects(t, string(text))...))
			}
			b.pass(time.Minute)
			if got, want := strings.Join(b.messages(), "\n"), strings.TrimSpace(testkit.Read(t, dir, "want-history.txt")); got != want {
				t.Errorf("want\n%s\ngot\n%s", want, got)
			}
			if _, err := os.Stat(filepath.Join(dir, "then-delete.txt")); err == nil {
				testkit.Check(t, b.Delete(b.current()))
				b.pass(time.Minute)
			}
			var objects []*kube.Object
			for _, kind := range b.Stored() {
				if !kind.Is(api.CRD) {
					objects = append(objects, b.List(kind, "")...)
				}
			}
			objects = slices.DeleteFunc(objects, func(o *kube.Object) bool {
				return o.Namespace == "cluster" || strings.HasPrefix(string(o.UID), "stock")
			})
			testkit.SameObjects(t, "", testkit.Objects(t, testkit.Read(t, dir, "want-objects.yaml")), objects)
		})
	}
}
