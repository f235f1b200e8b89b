package fakecluster

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

var oddWords = []string{"", "A", "a_b", "a.b", "a..b", "-a", "a-", "a/b", "a.b/c/d", "a b", "orphan", strings.Repeat("a", 64), strings.Repeat("a.", 127) + "a"}

// flaws each change one thing in sound metadata.
var flaws = []func(o *kube.Object, word string){
	func(o *kube.Object, word string) { o.Labels = map[string]string{word: "a"} },
	func(o *kube.Object, word string) { o.Labels = map[string]string{"a": word} },
	func(o *kube.Object, word string) { o.Annotations = map[string]string{word: "a"} },
	func(o *kube.Object, word string) { o.Annotations = map[string]string{"a": strings.Repeat(word, 5000)} },
	func(o *kube.Object, word string) { o.Finalizers = []string{word, "foregroundDeletion"} },
	func(o *kube.Object, word string) { o.Finalizers = []string{word} },
	func(o *kube.Object, word string) { o.OwnerReferences[0].APIVersion = word },
	func(o *kube.Object, word string) { o.OwnerReferences[0].Name = word },
	func(o *kube.Object, word string) { o.OwnerReferences[0].Kind = word },
	func(o *kube.Object, _ string) { o.OwnerReferences[0].Kind = api.Event.Name },
	func(o *kube.Object, _ string) { o.OwnerReferences[0].UID = "" },
	func(o *kube.Object, _ string) { o.OwnerReferences = append(o.OwnerReferences, o.OwnerReferences[0]) },
}

func TestTheShortCutsPassOnlyTheMetadataThatKubernetesDoes(t *testing.T) {
	t.Parallel()
	sound := func() *kube.Object {
		owner := api.ConfigMap.New("default", "owner")
		owner.UID = "1"
		o := api.Policy.New("default", "a").OwnedBy(owner)
		o.ResourceVersion = "1"
		return o
	}
	check := func(kind *kube.Kind, o, old *kube.Object) {
		t.Helper()
		want := validation.ValidateObjectMeta(&o.ObjectMeta, kind.Namespaced, validation.NameIsDNSSubdomain, metadataPath)
		if old != nil {
			want = validation.ValidateObjectMetaUpdate(&o.ObjectMeta, &old.ObjectMeta, metadataPath)
		}
		if got := validateMetadata(kind, o, old); len(got) != len(want) {
			t.Errorf("%.300s: got %.300v, want %.300v", o.JSON(), got.ToAggregate(), want.ToAggregate())
		}
	}
	for _, word := range oddWords {
		for _, flaw := range flaws {
			o, going := sound(), sound()
			flaw(o, word)
			check(api.Policy, o, nil)
			check(api.Policy, o, sound())
			o.DeletionTimestamp, going.DeletionTimestamp = &metav1.Time{}, &metav1.Time{}
			check(api.Policy, o, going)
		}
		check(api.Policy, api.Policy.New("default", word), nil)
		check(api.Policy, api.Policy.New(word, "a"), nil)
		check(api.ManagedCluster, api.ManagedCluster.New(word, "a"), nil)
	}
}
