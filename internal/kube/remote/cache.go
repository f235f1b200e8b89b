package remote

import (
	"math"
	"strconv"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// cache merges two feeds that race, answers and watch events, so that it never goes back in time.
type cache struct {
	*kube.Store
	// OnChange, if set, hears of each change in order. It must not write to the cluster.
	OnChange func(kube.Change)
	// OnWatchLag, if set, hears how long after a write was sent a watch showed it.
	OnWatchLag func(time.Duration)

	mu      sync.Mutex
	watched map[kube.KindID]bool
	sent    map[objectID]*write
	// gone holds, for the objects last dropped, the version up to which they are. It has two generations.
	gone [2]map[types.UID]uint64
}

type objectID struct {
	kind kube.KindID
	key  kube.Key
}

type write struct {
	writer   string
	at       time.Time
	answered bool
}

// sending notes a write, so that a watch event that overtakes its answer has a writer. Call the result afterwards.
func (c *cache) sending(r kube.Request) (answered func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.watched[r.Kind.ID] {
		return func() {}
	}
	w := &write{writer: r.Identity, at: time.Now()}
	c.sent[objectID{r.Kind.ID, r.Object.Key()}] = w
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		w.answered = true
	}
}

func version(o *kube.Object) uint64 {
	number, _ := strconv.ParseUint(o.ResourceVersion, 10, 64) // servers promise a number
	return number
}

// put stores a version unless a later one is known, and returns the stored one if it is the same.
func (c *cache) put(kind *kube.Kind, o *kube.Object, writer string) *kube.Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.Get(kind, o.Key())
	switch {
	case old != nil && old.ResourceVersion == o.ResourceVersion:
		return old
	case kind.Is(api.Event) && !c.watched[kind.ID], c.isGone(o), old != nil && version(old) > version(o):
		return o
	case old != nil && old.UID != o.UID:
		c.change(kube.Change{Kind: kind, Old: old})
		old = nil
	}
	c.change(kube.Change{Kind: kind, Old: old, New: o, Writer: writer})
	return o
}

func (c *cache) isGone(o *kube.Object) bool {
	until := max(c.gone[0][o.UID], c.gone[1][o.UID])
	return until > 0 && version(o) <= until
}

// drop removes an object that was deleted.
func (c *cache) drop(kind *kube.Kind, o *kube.Object, writer string) {
	c.dropAsOf(kind, o, writer, math.MaxUint64)
}

// dropAsOf removes an object that had left a scope at some version. If it only lost a label, a later version may bring it back.
func (c *cache) dropAsOf(kind *kube.Kind, o *kube.Object, writer string, asOf uint64) {
	const generation = 50_000
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.Get(kind, o.Key())
	if old == nil || o.UID != "" && old.UID != o.UID || version(old) > asOf {
		return
	}
	if c.watched[kind.ID] {
		if c.gone[0] == nil || len(c.gone[0]) >= generation {
			c.gone = [2]map[types.UID]uint64{{}, c.gone[0]}
		}
		c.gone[0][old.UID] = asOf
	}
	c.change(kube.Change{Kind: kind, Old: old, Writer: writer})
}

func (c *cache) change(change kube.Change) {
	if c.Apply(change); change.Kind.Is(api.CRD) {
		if kind := api.Defined(change.Latest()); kind != nil {
			c.Serve(kind, change.New != nil)
		}
	}
	if c.OnChange != nil {
		c.OnChange(change)
	}
}

// heard takes a watch event.
func (c *cache) heard(kind *kube.Kind, o *kube.Object, deleted bool) {
	id, writer := objectID{kind.ID, o.Key()}, ""
	c.mu.Lock()
	w := c.sent[id]
	delete(c.sent, id)
	cached := c.Get(kind, id.key)
	own := w != nil && (!w.answered || cached != nil && cached.ResourceVersion == o.ResourceVersion)
	c.mu.Unlock()
	if own {
		if writer = w.writer; c.OnWatchLag != nil {
			c.OnWatchLag(time.Since(w.at))
		}
	}
	if deleted {
		c.dropAsOf(kind, o, writer, version(o))
	} else {
		c.put(kind, o, writer)
	}
}

// KeepEvents has the cache hold Events, which it otherwise does only where they are watched.
func (c *cache) KeepEvents() { c.markWatched(api.Event) }

func (c *cache) markWatched(kind *kube.Kind) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watched == nil {
		c.watched, c.sent = map[kube.KindID]bool{}, map[objectID]*write{}
	}
	c.watched[kind.ID] = true
}

func (c *cache) isWatched(kind *kube.Kind) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.watched[kind.ID]
}
