package scenarios

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/testkit"
)

func rendered(t testing.TB, path string, sourceCRs ...string) []*kube.Object {
	t.Helper()
	text, err := Render(path, sourceCRs...)
	testkit.Check(t, err)
	return testkit.Objects(t, text)
}

func TestOwnProfileHasTheShapeOfTheRealOne(t *testing.T) {
	var shape []string
	for _, o := range rendered(t, "du") {
		if o.Kind == "Policy" {
			shape = append(shape, fmt.Sprint(o.Name, " ", o.Annotations[api.WaveAnnotation], " ", len(api.Wanted(o))))
		}
	}
	want := []string{"common-config-policy 1 4", "common-subscriptions-policy 2 16", "group-du-sno-config-policy 10 5", "group-du-sno-config-log-policy 10 1", "group-du-sno-config-storage-policy 10 1"}
	if !slices.Equal(shape, want) {
		t.Errorf("got %q", shape)
	}
}

func TestCorpusProfilesRenderAsTheRealGeneratorsDo(t *testing.T) {
	for _, profile := range []string{"du-4.11", "du-current"} {
		want, got := rendered(t, testkit.Corpus(t, "profiles", profile, "rendered")), rendered(t, testkit.Corpus(t, "profiles", profile, "source"))
		if len(want) == 0 {
			t.Fatalf("%s: nothing to compare with", profile)
		}
		got = slices.DeleteFunc(got, func(o *kube.Object) bool { return !strings.HasPrefix(o.Kind, "P") }) // rendered/ leaves the plain resources out
		// The generator of 4.11 misspelt the selector, and dropped an overlay's extra list items.
		for _, o := range slices.Concat(want, got) {
			kube.Walk(o.Spec.Tree(), func(m map[string]any) {
				if selector := m["namespaceselector"]; selector != nil {
					m["namespaceSelector"] = selector
					delete(m, "namespaceselector")
				}
				if devices := kube.List(m["storageClassDevices"]); devices != nil && profile == "du-4.11" {
					m["storageClassDevices"] = devices[:1]
				}
			})
		}
		testkit.SameObjects(t, profile, want, got)
	}
}

func TestCorpusRenderCases(t *testing.T) {
	causes := map[string]string{
		"found empty YAML": "is empty", "not a valid label selector": "neither a valid label selector", "but consolidateManifests is true": "but consolidateManifests is true",
		"not in the same directory tree": "not in the same directory tree", `must have the "metadata" field`: "needs the field metadata", "must have a namespace": "the namespace of the policies",
	}
	for _, input := range testkit.Glob(t, testkit.Corpus(t, "render"), "*/input") {
		dir := filepath.Dir(input)
		text, err := Render(input)
		if files.Stat(filepath.Join(dir, "error.txt")) == nil {
			testkit.Check(t, err)
			testkit.SameObjects(t, dir, testkit.Objects(t, testkit.Read(t, dir, "want.yaml")), testkit.Objects(t, text))
			continue
		}
		upstream := testkit.Read(t, dir, "error.txt")
		same := func(theirs string) bool {
			return strings.Contains(upstream, theirs) && strings.Contains(fmt.Sprint(err), causes[theirs])
		}
		if !slices.ContainsFunc(kube.Keys(causes), same) {
			t.Errorf("%s: want the cause of %q, got %v", dir, upstream, err)
		}
	}
}
