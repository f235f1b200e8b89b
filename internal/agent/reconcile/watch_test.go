package reconcile

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/kube"
)

func TestAWatchListsAndHearsTheSameObjects(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		watch Watch
		want  []string
	}{
		"one kind":   {Self(thing), []string{"0s elsewhere", "0s thing"}},
		"every kind": {Self(nil), []string{"0s member", "0s elsewhere", "0s namesake", "0s thing"}},
		"on the hub": {Self(thing).Hub(), []string{"0s far"}},
		"narrowed":   {Self(thing).Where(func(c kube.Change) bool { return c.New.Namespace == "sno1" }), []string{"0s thing"}},
		"mapped":     {Mapped(thing, NamespaceAsName), []string{"0s default", "0s sno1"}},
		"no name":    {Mapped(member, NamespaceAsName), nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := emptyBench(t)
			b.loop.Step() // with no agent it drops every change, so that only a list finds the objects
			fill := func() {
				b.write(b.own, thing, "sno1", "thing")
				b.write(b.own, thing, "default", "elsewhere")
				b.write(b.own, namesake, "sno1", "namesake")
				b.write(b.own, member, "", "member")
				b.write(b.hub, thing, "sno1", "far")
			}
			fill()
			b.add("agent", Tuning{}, Controller{Watches: []Watch{c.watch}})
			b.loop.Recheck()
			b.expect(0, c.want...)
			fill()
			b.expect(0, c.want...)
		})
	}
}

func TestAnSNOListsOnlyItsOwnObjectsOnTheHub(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Watches: []Watch{Self(thing).Hub(), Self(member).Hub()}})
	b.suffer(Health{Down: true})
	b.write(b.hub, thing, "sno2", "theirs")
	b.write(b.hub, member, "", "sno2")
	b.runTo(time.Second)
	b.suffer(Health{})
	b.expect(time.Minute)

	b.suffer(Health{Down: true})
	b.write(b.hub, thing, "sno1", "mine")
	b.write(b.hub, member, "", "sno1")
	b.runTo(2 * time.Minute)
	b.suffer(Health{})
	b.expect(time.Hour, "2m0s sno1", "2m0s mine")
}

func TestADeletionQueuesTheKey(t *testing.T) {
	t.Parallel()
	b := newBench(t, Controller{Watches: []Watch{Self(thing), Mapped(thing, NamespaceAsName)}})
	b.touch("a")
	b.runTo(time.Minute)
	b.remove("a")
	b.expect(time.Hour, "1m0s sno1", "1m0s a")
}

func TestNotStatus(t *testing.T) {
	t.Parallel()
	old, part := thing.New("sno1", "a"), kube.OfTree(map[string]any{"a": "b"})
	for name, c := range map[string]struct {
		edit   func(*kube.Object)
		passes bool
	}{
		"status":      {func(o *kube.Object) { o.Status, o.ResourceVersion = part, "2" }, false},
		"generation":  {func(o *kube.Object) { o.Generation++ }, true},
		"UID":         {func(o *kube.Object) { o.UID = "second" }, true},
		"deleting":    {func(o *kube.Object) { o.DeletionTimestamp = &metav1.Time{} }, true},
		"labels":      {func(o *kube.Object) { o.Labels = map[string]string{"a": "b"} }, true},
		"annotations": {func(o *kube.Object) { o.Annotations = map[string]string{"a": "b"} }, true},
		"other field": {func(o *kube.Object) { o.Rest = part }, true},
	} {
		next := old.Copy()
		c.edit(next)
		if NotStatus(kube.Change{Old: old, New: next}) != c.passes {
			t.Errorf("a change of %s: want %t", name, c.passes)
		}
	}
	if !NotStatus(kube.Change{New: old}) || !NotStatus(kube.Change{Old: old}) {
		t.Error("a creation and a deletion must pass")
	}
}
