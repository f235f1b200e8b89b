package observe

import (
	"time"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
)

// activity follows how often each object of one server is written, and how it grows.
type activity struct {
	objects map[objectID]usage
	// previousChange is when the object last measured had changed before that.
	previousChange history.Time
}

type objectID struct {
	kind kube.KindID
	key  kube.Key
}

type usage struct {
	changed, windowStart history.Time
	writes, recordedSize int32
}

// An object is written in a hot loop if it gets hotWrites within hotWindow. One that is about the
// whole fleet, such as a root policy, may get hotPerCluster more for each cluster.
const (
	hotWrites, hotPerCluster = 200, 40
	hotWindow                = 30 * time.Minute
)

func (a *activity) lastChange(kind *kube.Kind, key kube.Key) history.Time {
	return a.objects[objectID{kind.ID, key}].changed
}

func (a *activity) store(id objectID, u usage) {
	if a.objects == nil {
		a.objects = map[objectID]usage{}
	}
	a.objects[id] = u
}

// countWrite notes one accepted write, also one that changed nothing.
func (o *Observer) countWrite(a *activity, cluster string, r kube.Request) {
	if r.Verb == kube.Create || r.Verb == kube.Delete || r.Kind.Is(api.Event) || r.Kind.Is(api.Lease) || r.Identity == history.Timeline {
		return
	}
	id, now, limit := objectID{r.Kind.ID, r.Object.Key()}, o.Now(), hotWrites
	if cluster == "" {
		limit += hotPerCluster * len(o.fleet)
	}
	u := a.objects[id]
	if u.writes >= 0 && now-u.windowStart > history.TimeOf(hotWindow) {
		u.windowStart, u.writes = now, 0
	}
	if u.writes >= 0 {
		u.writes++
	}
	// A ConfigurationPolicy's status is written at every evaluation.
	if int(u.writes) >= limit && !r.Kind.Is(api.ConfigurationPolicy) {
		o.emit(history.Record{Type: history.Churn, Cluster: cluster, Object: refOf(r.Object), Writer: r.Identity, Count: limit, OnHub: a == &o.onHub})
		u.writes = -1 // once is enough
	}
	a.store(id, u)
}

// measure notes an object's change, and records its size each time that has grown by a seventh.
func (o *Observer) measure(a *activity, cluster string, c kube.Change) {
	id := objectID{c.Kind.ID, c.Latest().Key()}
	if c.New == nil && (a == &o.onHub || c.Kind.Group == api.PolicyGroup) {
		delete(a.objects, id)
		return
	}
	u := a.objects[id]
	a.previousChange, u.changed = u.changed, o.Now()
	if c.New != nil {
		size := sizeOf(c.New)
		if largest := o.largest[c.Kind.ID]; size.Bytes*largest.Limit >= largest.Bytes*size.Limit {
			if size.Object = id.key.String(); size.Bytes*largest.Limit > largest.Bytes*size.Limit || largest.Object == "" || size.Object < largest.Object {
				o.largest[c.Kind.ID] = size
			}
		}
		if size.Bytes > size.Limit/16 && size.Bytes > int(u.recordedSize)/7*8 {
			u.recordedSize = int32(size.Bytes)
			o.emit(history.Record{
				Type: history.Growth, Cluster: cluster, Object: refOf(c.New), Field: largestField(c.New, size), Writer: c.Writer, Count: size.Bytes, Limit: size.Limit,
			})
		}
	}
	if a != &o.onHub || u.recordedSize > 0 {
		a.store(id, u)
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
