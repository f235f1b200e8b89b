package admission

import (
	"slices"
	"testing"

	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func tuned(t *testing.T, rest string) *kube.Object {
	return testkit.Objects(t, "{apiVersion: tuned.openshift.io/v1, kind: Tuned, metadata: {name: du, namespace: default}, "+rest+"}")[0]
}

const misspeltTuned = "spec: {recommend: [{profile: a}, {profile: b, Priority: 1}]}"

func TestAMisspeltFieldIsRefusedOrPrunedAsByTheRealCRD(t *testing.T) {
	for rest, c := range map[string]struct{ path, kept string }{
		misspeltTuned:               {"spec.recommend[1].Priority", `{"recommend":[{"profile":"a"},{"profile":"b"}]}`},
		"spec: {priority: 1}":       {"spec.priority", "{}"},
		"spec: {}, sepc: {data: a}": {"sepc", "{}"},
	} {
		o := tuned(t, rest)
		s, before := newSNO(t, nil, "", "", o), string(o.JSON())
		_, err := s.Handle(kube.Request{Verb: kube.Create, Object: o, Strict: true})
		want := `Tuned in version "v1" cannot be handled as a Tuned: strict decoding error: ` + kube.UnknownField(c.path)
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
		response, err := s.Handle(kube.Request{Verb: kube.Create, Object: o})
		testkit.Check(t, err)
		if got := string(response.Object.Spec.JSON()); got != c.kept || response.Object.Rest != nil || string(o.JSON()) != before {
			t.Errorf("%s is stored as %s", o.JSON(), response.Object.JSON())
		}
		if !slices.Equal(response.Warnings, []string{kube.UnknownField(c.path)}) {
			t.Errorf("got the warnings %q", response.Warnings)
		}
	}
}

func TestAFieldOfAnotherReleaseIsKeptAndDoubted(t *testing.T) {
	o := tuned(t, "spec: {recommend: [{deferred: true}]}")
	s := newSNO(t, nil, "", "", o)
	_, err := s.Handle(kube.Request{Verb: kube.Create, Object: o, Strict: true, DryRun: true})
	testkit.Check(t, err)
	response, err := s.Handle(kube.Request{Verb: kube.Create, Object: o, Strict: true})
	testkit.Check(t, err)
	if response.Object.Spec != o.Spec || len(s.doubts) != 1 {
		t.Fatalf("got %s and the doubts %q", response.Object.JSON(), s.doubts)
	}
	testkit.Contains(t, s.doubts[0], `Tuned default/du with the unknown field "spec.recommend[].deferred"`)
}

func TestAValueOfTheWrongTypeIsRefused(t *testing.T) {
	o := tuned(t, "spec: {recommend: [{priority: '19'}]}")
	s := newSNO(t, nil, "", "", o)
	testkit.Contains(t, s.said(o), `spec.recommend[0].priority: Invalid value: "string": spec.recommend[0].priority in body must be of type integer: "string"`)
	if said := s.said(tuned(t, "spec: {recommend: [{priority: 19.0, profile: null}]}")); said != "" {
		t.Error(said)
	}
}

func TestWhatAnObjectWasInstalledWithDoesNotStopItsUpdate(t *testing.T) {
	o := tuned(t, misspeltTuned)
	o.ResourceVersion = "1"
	s := newSNO(t, nil, "", "", o)
	s.Seed(o)
	adding := func(key string) error {
		next := o.WithSpec(kube.OfTree(kube.With[any](o.Spec.Map(), key, "Managed")))
		_, err := s.Handle(kube.Request{Verb: kube.Update, Object: next, Strict: true, DryRun: true})
		return err
	}
	testkit.Check(t, adding("managementState"))
	if adding("managementstate") == nil {
		t.Error("a new slip was taken")
	}
}

func TestARealCRDDecidesInPlaceOfTheTable(t *testing.T) {
	o := tuned(t, "spec: {Profile: a}")
	given := newSNO(t, Shipped().WithCRDs([]*kube.Kind{kube.NewKind(o.APIVersion, o.Kind, "", true)}), "", "", o)
	installed := newSNO(t, nil, "", "")
	testkit.Check(t, installed.Client("test").Ensure(testkit.Objects(t, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tuneds.tuned.openshift.io}
spec:
  group: tuned.openshift.io
  scope: Namespaced
  names: {kind: Tuned, plural: tuneds}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {Profile: {type: string}}}}}}}`)...))
	for _, s := range []*sno{given, installed} {
		_, err := s.Handle(kube.Request{Verb: kube.Create, Object: o, Strict: true})
		testkit.Check(t, err)
	}
}
