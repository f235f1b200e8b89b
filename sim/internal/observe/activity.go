package observe

import (
	"cmp"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// activity follows how often each object of one server is written, and how it grows.
type activity struct {
	objects map[objectID]*usage
	// previousChange is when the object last measured had changed before that.
	previousChange history.Time
}

type objectID struct {
	kind kube.KindID
	key  kube.Key
}

type usage struct {
	changed, windowStart                   history.Time
	updates, recordedUpdates, recordedSize int32
	// writer made the last change.
	writer string
	// editor was the last to change more than the object's status, which it found as beforeEdit.
	editor     string
	beforeEdit *kube.Object
	edited     history.Time
}

// of returns an object's usage, to be changed.
func (a *activity) of(id objectID) *usage {
	u := a.objects[id]
	if u == nil {
		if a.objects == nil {
			a.objects = map[objectID]*usage{}
		}
		u = &usage{}
		a.objects[id] = u
	}
	return u
}

// look returns an object's usage, which is zero if it has none.
func (a *activity) look(id objectID) usage { return *cmp.Or(a.objects[id], &usage{}) }

// countUpdate notes an agent's accepted update, also one that changed nothing. Events, Leases and views
// exist to be written, and are not counted.
func (o *Observer) countUpdate(a *activity, cluster string, r kube.Request) {
	periodic := r.Kind.Is(api.Event) || r.Kind.Is(api.Lease) || r.Kind.Is(api.View) && r.Verb == kube.UpdateStatus
	if r.Verb == kube.Create || r.Verb == kube.Delete || periodic || r.Identity == history.Timeline {
		return
	}
	id, now := objectID{r.Kind.ID, r.Object.Key()}, o.Now()
	u := a.of(id)
	if now-u.windowStart > history.TimeOf(history.UpdateWindow) {
		u.windowStart, u.updates = now, 0
	}
	u.updates++
	if u.updates == u.recordedUpdates+history.UpdateStep {
		u.recordedUpdates = u.updates
		o.emit(cluster, &history.Updates{Object: history.RefOf(r.Object), Writer: r.Identity, OnHub: a == &o.onHub, Count: int(u.updates)})
	}
}

// measure notes an object's change, and records its size each time that has grown by a seventh.
func (o *Observer) measure(a *activity, cluster string, c kube.Change) {
	id := objectID{c.Kind.ID, c.Latest().Key()}
	if c.New == nil && (a == &o.onHub || c.Kind.Group == api.PolicyGroup) {
		delete(a.objects, id)
		return
	}
	if a != &o.onHub { // of the hub's many objects only the size is followed
		u := a.of(id)
		a.previousChange, u.changed, u.writer = u.changed, o.Now(), c.Writer
	}
	if c.New == nil {
		return
	}
	size := sizeOf(c.New)
	o.keepLargest(cluster, id, size)
	if size.Bytes > size.Limit/16 && size.Bytes > int(a.look(id).recordedSize)/7*8 {
		a.of(id).recordedSize = int32(size.Bytes)
		o.emit(cluster, &history.Size{Object: history.RefOf(c.New), Field: largestField(c.New, size), Writer: c.Writer, Bytes: size.Bytes, Limit: size.Limit})
	}
}

// touch notes when an object changed, and by whom.
func (a *activity) touch(c kube.Change, now history.Time) {
	id := objectID{c.Kind.ID, c.Latest().Key()}
	if c.New == nil && c.Kind.Group == api.PolicyGroup {
		delete(a.objects, id)
		return
	}
	u := a.of(id)
	a.previousChange = u.changed
	u.changed, u.writer = now, c.Writer
}

// keepLargest keeps the object of each kind that came nearest its limit; of equals, the first by name.
func (o *Observer) keepLargest(cluster string, id objectID, size result.ObjectSize) {
	largest := o.largest[id.kind]
	lead := size.Bytes*largest.Limit - largest.Bytes*size.Limit
	if lead < 0 {
		return
	}
	shown := o.Secrets.On(cluster).Ref(history.Ref{Kind: size.Kind, Namespace: id.key.Namespace, Name: id.key.Name})
	size.Object = kube.Key{Namespace: shown.Namespace, Name: shown.Name}.String()
	if lead > 0 || largest.Object == "" || size.Object < largest.Object {
		o.largest[id.kind] = size
	}
}

const annotations = "annotations"

// sizeOf returns the part of an object that is nearest its limit.
func sizeOf(object *kube.Object) result.ObjectSize {
	size := result.ObjectSize{Kind: object.Kind, Part: "object", Bytes: object.Size(), Limit: api.MaxObjectBytes}
	if notes := kube.TextSize(object.Annotations); notes*api.MaxObjectBytes > size.Bytes*api.MaxAnnotationBytes {
		size.Part, size.Bytes, size.Limit = annotations, notes, api.MaxAnnotationBytes
	}
	return size
}

func largestField(object *kube.Object, size result.ObjectSize) string {
	sizes := map[string]int{"spec": object.Spec.Size(), "status": object.Status.Size(), "data": object.Rest.Size()}
	if size.Part == annotations {
		clear(sizes)
		for key, value := range object.Annotations {
			sizes["metadata.annotations["+key+"]"] = len(value)
		}
	}
	largest := ""
	for _, field := range kube.Keys(sizes) {
		if largest == "" || sizes[field] > sizes[largest] {
			largest = field
		}
	}
	return largest
}
