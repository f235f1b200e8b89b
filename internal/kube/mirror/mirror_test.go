package mirror

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic/dynamicinformer"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/input/stock"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
	"github.com/snosim/snosim/internal/testkit"
)

var configMaps = api.ConfigMap.Resource().WithVersion("v1")

// rig is a mirror, and the cluster that install shows it.
type rig struct {
	*testing.T
	*Mirror
	fake *fakecluster.Cluster
}

func newRig(t *testing.T) rig {
	kinds := kube.NewKinds(api.Builtin)
	r := rig{t, New("sno1", func() kube.Kinds { return kinds }), fakecluster.New(kinds, &clock.Stepped{})}
	r.fake.Seed(stock.Namespace("default"))
	r.fake.OnChange = r.Changed
	return r
}

func (r rig) install() rig {
	r.Show(r.fake)
	return r
}

func (r rig) apply(text string) *kube.Object {
	o, err := r.fake.Client("test").Apply(testkit.Objects(r, text)[0])
	testkit.Check(r, err)
	return o
}

func (r rig) watch(resource schema.GroupVersionResource, options metav1.ListOptions) watch.Interface {
	w, err := r.Client().Resource(resource).Watch(r.Context(), options)
	testkit.Check(r, err)
	return w
}

// story reads a watch to its end.
func story(w watch.Interface) (events []string) {
	for e := range w.ResultChan() {
		o := e.Object.(*unstructured.Unstructured)
		events = append(events, strings.TrimSpace(fmt.Sprint(e.Type, " ", o.GetName(), " ", kube.Text(o.Object, "data", "key"))))
	}
	return events
}

func (r rig) tells(w watch.Interface, want ...string) {
	r.Helper()
	if got := story(w); !slices.Equal(got, want) {
		r.Errorf("got %q, want %q", got, want)
	}
}

func TestAWatchBeginsWhereItIsTold(t *testing.T) {
	r := newRig(t)
	r.apply(testkit.ConfigMap("a", "1"))
	beforeInstall := r.watch(configMaps, metav1.ListOptions{})
	r.install()
	got, err := r.Client().Resource(configMaps).Namespace("default").Get(t.Context(), "a", metav1.GetOptions{})
	testkit.Check(t, err)
	a := r.apply(testkit.ConfigMap("a", "2"))
	fromGet := r.watch(configMaps, metav1.ListOptions{ResourceVersion: got.GetResourceVersion()})
	withObjects := r.watch(configMaps, metav1.ListOptions{})
	asList := r.watch(configMaps, metav1.ListOptions{SendInitialEvents: new(true), ResourceVersion: got.GetResourceVersion()})
	fromNow := r.watch(configMaps, metav1.ListOptions{SendInitialEvents: new(false)})
	ofAnother := r.watch(configMaps, metav1.ListOptions{FieldSelector: "metadata.name=b"})
	testkit.Check(t, r.fake.Client("test").Delete(a))
	r.End()

	r.tells(beforeInstall, "ADDED a 1", "MODIFIED a 2", "DELETED a 2")
	r.tells(fromGet, "MODIFIED a 2", "DELETED a 2")
	r.tells(withObjects, "ADDED a 2", "DELETED a 2")
	r.tells(asList, "ADDED a 2", "BOOKMARK", "DELETED a 2")
	r.tells(fromNow, "DELETED a 2")
	r.tells(ofAnother)
}

func TestAWatchThatIsNotReadLosesNothing(t *testing.T) {
	r := newRig(t).install()
	unread := r.watch(configMaps, metav1.ListOptions{})
	for i := range remembered + 1 {
		r.apply(testkit.ConfigMap("a", strconv.Itoa(i)))
	}
	if _, err := r.Client().Resource(configMaps).Watch(t.Context(), metav1.ListOptions{ResourceVersion: "1"}); !apierrors.IsResourceExpired(err) {
		t.Errorf("a watch from a forgotten version got %v", err)
	}
	fromOldest := r.watch(configMaps, metav1.ListOptions{ResourceVersion: "2"})
	r.End()
	if all, late := len(story(unread)), len(story(fromOldest)); all != remembered+1 || late != remembered {
		t.Errorf("got %d and %d events", all, late)
	}
}

func TestAWatchEndsWhenItIsStopped(t *testing.T) {
	r := newRig(t).install()
	stopped := r.watch(configMaps, metav1.ListOptions{})
	stopped.Stop()
	r.tells(stopped)
}

func TestAnInformerFollowsAClusterThatIsBeingWritten(t *testing.T) {
	r := newRig(t).install()
	informer := dynamicinformer.NewFilteredDynamicInformer(r.Client(), configMaps, "default", 0, nil, nil).Informer()
	go informer.RunWithContext(t.Context())
	for i := range 200 {
		o := r.apply(testkit.ConfigMap("c"+strconv.Itoa(i), "1"))
		if i > 0 {
			testkit.Check(t, r.fake.Client("test").Delete(o))
		}
	}
	testkit.Eventually(t, "the informer to sync", informer.HasSynced)
	r.apply(testkit.ConfigMap("last", "1"))
	testkit.Eventually(t, "the informer to catch up", func() bool {
		return slices.Equal(slices.Sorted(slices.Values(informer.GetStore().ListKeys())), []string{"default/c0", "default/last"})
	})
}

func TestAKindIsServedOnceItsCRDIsThere(t *testing.T) {
	r := newRig(t).install()
	widgets := r.Client().Resource(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"})
	if _, err := widgets.List(t.Context(), metav1.ListOptions{}); !apierrors.IsNotFound(err) {
		t.Errorf("got %v", err)
	}
	r.apply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
		spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
		selectableFields: [{jsonPath: .spec.size}], schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}}`)
	r.apply("{apiVersion: example.com/v1, kind: Widget, metadata: {name: small}, spec: {size: 1}}")
	r.apply("{apiVersion: example.com/v1, kind: Widget, metadata: {name: large}, spec: {size: 10000000}}")
	list, err := widgets.List(t.Context(), metav1.ListOptions{FieldSelector: "spec.size=10000000"})
	testkit.Check(t, err)
	if len(list.Items) != 1 || list.Items[0].GetName() != "large" {
		t.Errorf("got %v", list.Items)
	}
}

func TestAnUnannouncedDeletionIsFound(t *testing.T) {
	r := newRig(t).install()
	o := r.apply(testkit.ConfigMap("a", "1"))
	w := r.watch(configMaps, metav1.ListOptions{})
	r.fake.Apply(kube.Change{Kind: api.ConfigMap, Old: o})
	r.Refresh(api.ConfigMap)
	r.End()
	r.tells(w, "ADDED a 1", "DELETED a 1")
}

func TestACallerCannotChangeTheCluster(t *testing.T) {
	r := newRig(t).install()
	r.apply(testkit.ConfigMap("a", "1"))
	client := r.Client().Resource(configMaps).Namespace("default")
	o, err := client.Get(t.Context(), "a", metav1.GetOptions{})
	testkit.Check(t, err)
	kube.Map(o.Object["data"])["key"] = "2"
	_, created := client.Create(t.Context(), o, metav1.CreateOptions{})
	_, updated := client.Update(t.Context(), o, metav1.UpdateOptions{})
	_, status := client.UpdateStatus(t.Context(), o, metav1.UpdateOptions{})
	_, applied := client.Apply(t.Context(), "a", o, metav1.ApplyOptions{})
	_, patched := client.Patch(t.Context(), "a", "application/merge-patch+json", []byte("{}"), metav1.PatchOptions{})
	deleted := client.Delete(t.Context(), "a", metav1.DeleteOptions{})
	emptied := client.DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{})
	for i, err := range []error{created, updated, status, applied, patched, deleted, emptied} {
		if !apierrors.IsForbidden(err) {
			t.Errorf("write %d got %v", i, err)
		}
	}
	w := r.watch(configMaps, metav1.ListOptions{})
	r.End()
	r.tells(w, "ADDED a 1")
}

func TestAClusterThatNeverCameUpIsNotTakenForEmpty(t *testing.T) {
	r := newRig(t)
	_, err := r.Client().Resource(configMaps).List(t.Context(), metav1.ListOptions{})
	testkit.Check(t, err)
	r.End()
	_, err = r.Client().Resource(configMaps).List(t.Context(), metav1.ListOptions{})
	testkit.Contains(t, fmt.Sprint(err), "sno1 never came up")
}
