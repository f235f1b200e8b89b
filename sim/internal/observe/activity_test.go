package observe

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

const annotationLimit, objectLimit = 262144, 1572864

func (s *server) accept(times int, verb kube.Verb, o *kube.Object) {
	for range times {
		s.answer(verb, o, nil)
	}
}

func TestUpdatesAreRecordedAtEachNewHighWithinHalfAnHour(t *testing.T) {
	r := newRig(t)
	o := api.ConfigMap.New("sno1", "m")
	updates := func(count int, onHub bool) *history.Updates {
		return &history.Updates{Object: ref(api.ConfigMap, "sno1/m"), Writer: "someone", Count: count, OnHub: onHub}
	}
	r.hub.accept(39, kube.Update, o)
	r.hub.accept(1, kube.Update, api.ConfigMap.New("sno1", "other"))
	r.sno.accept(39, kube.Update, o)
	r.wantNone()
	r.at(30 * time.Minute)
	r.hub.accept(1, kube.UpdateStatus, o)
	r.want("sno1", updates(40, true))

	r.at(30*time.Minute + time.Millisecond)
	r.sno.accept(39, kube.Update, o)
	r.hub.accept(79, kube.Update, o)
	r.wantNone()
	r.at(time.Hour)
	r.sno.accept(1, kube.Update, o)
	r.hub.accept(1, kube.Update, o)
	r.want("sno1", updates(40, false), updates(80, true))
}

func TestWhatIsNoUpdate(t *testing.T) {
	r := newRig(t)
	for _, verb := range []kube.Verb{kube.Create, kube.Delete, kube.Get} {
		r.hub.accept(40, verb, api.ConfigMap.New("sno1", "m"))
	}
	r.hub.accept(40, kube.Update, api.Event.New("sno1", "e"))
	r.hub.accept(40, kube.Update, api.Lease.New("sno1", "l"))
	r.hub.writer = history.Timeline
	r.hub.accept(40, kube.Update, api.ConfigMap.New("sno1", "m"))
	r.wantNone()
}

// annotate stores an object whose annotations have so many bytes, most of them under the key "b".
func (s *server) annotate(kind *kube.Kind, key string, bytes int) {
	o := kind.New(keyOf(key).Namespace, keyOf(key).Name)
	s.store(kind, o.WithAnnotations(map[string]string{"a": "", "b": strings.Repeat("x", bytes-3), "c": ""}))
}

func TestSizeIsRecordedFromASixteenthAndAtEachSeventhMore(t *testing.T) {
	r := newRig(t)
	size := func(bytes int) *history.Size {
		return &history.Size{Object: ref(api.ConfigMap, "sno1/m"), Field: "metadata.annotations[b]", Writer: "someone", Bytes: bytes, Limit: annotationLimit}
	}
	for _, s := range []*server{r.hub, r.sno} {
		s.annotate(api.ConfigMap, "sno1/m", 16384)
		r.wantNone()
		s.annotate(api.ConfigMap, "sno1/m", 16385)
		r.want("sno1", size(16385))
		s.annotate(api.ConfigMap, "sno1/m", 18720)
		r.wantNone()
		s.annotate(api.ConfigMap, "sno1/m", 18721)
		r.want("sno1", size(18721))
	}
	r.hub.remove(api.ConfigMap, "sno1/m")
	r.hub.annotate(api.ConfigMap, "sno1/m", 16385)
	r.want("sno1", size(16385))
}

func TestAPolicyThatIsMadeAgainIsMeasuredAfresh(t *testing.T) {
	r := newRig(t)
	for range 2 {
		r.sno.annotate(api.ConfigurationPolicy, "sno1/c", 20000)
		same(t, 1, len(only[*history.Size](r)))
		r.sno.remove(api.ConfigurationPolicy, "sno1/c")
	}
}

func TestSizeNamesTheLargestField(t *testing.T) {
	r := newRig(t)
	for _, field := range []string{"spec", "status", "data"} {
		o := r.object(api.Deployment, "default/"+field, field+": {a: "+strings.Repeat("x", 200_000)+"}", "metadata: {annotations: {a: "+strings.Repeat("x", 20_000)+"}}")
		r.hub.store(api.Deployment, o)
		r.want("", &history.Size{Object: ref(api.Deployment, "default/"+field), Field: field, Writer: "someone", Bytes: o.Size(), Limit: objectLimit})
	}
}

func TestLargestHasEachKindsNearestToItsLimit(t *testing.T) {
	r := newRig(t)
	r.hub.annotate(api.ConfigMap, "default/a", 2000)
	for _, name := range []string{"c", "b", "d"} {
		r.hub.annotate(api.ConfigMap, "default/"+name, 3000)
	}
	r.hub.annotate(api.ConfigMap, "default/a", 2999)
	r.hub.remove(api.ConfigMap, "default/b")
	r.hub.annotate(api.Secret, "default/a", 3000)
	r.sno.annotate(api.Node, "sno1", 4000)
	deployment := r.object(api.Deployment, "default/d", "spec: {a: "+strings.Repeat("x", 10_000)+"}")
	r.hub.store(api.Deployment, deployment)
	r.hub.annotate(api.Event, "default/e", 9000)
	r.hub.annotate(api.Lease, "default/l", 9000)
	same(t, []result.ObjectSize{
		{Kind: "Node", Object: "sno1", Part: "annotations", Bytes: 4000, Limit: annotationLimit},
		{Kind: "ConfigMap", Object: "default/b", Part: "annotations", Bytes: 3000, Limit: annotationLimit},
		{Kind: "Secret", Object: "default/a", Part: "annotations", Bytes: 3000, Limit: annotationLimit},
		{Kind: "Deployment", Object: "default/d", Part: "object", Bytes: deployment.Size(), Limit: objectLimit},
	}, r.Close())
}

func TestLargestHasTwelveKindsAtMost(t *testing.T) {
	r := newRig(t)
	for i := range 13 {
		r.hub.annotate(kube.NewKind("example.com/v1", fmt.Sprint("Kind", i), "", false), "x", 1000+i)
	}
	largest := r.Close()
	same(t, 12, len(largest))
	same(t, "Kind1", largest[len(largest)-1].Kind)
}
