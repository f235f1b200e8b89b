// Package mirror shows a cluster to a Go test through client-go's dynamic client, for reading and watching.
// It copies a kind from the first time that it is asked for, and numbers the changes itself: a fake
// cluster gives a deletion no resourceVersion, and a real one's cache hears of versions out of order.
package mirror

import (
	"maps"
	"net/http"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Mirror follows one cluster. It is safe for concurrent use, and never makes the cluster wait for a reader.
// A nil Mirror follows nothing.
type Mirror struct {
	name       string
	firstKinds func() kube.Kinds
	// ended is closed when the cluster will change no more.
	ended chan struct{}

	mu sync.Mutex
	// cluster is nil until it is installed.
	cluster  kube.Reader
	revision uint64
	journals map[kube.KindID]*journal
}

// New returns the mirror of a cluster that is yet to be installed, and will then serve firstKinds.
func New(name string, firstKinds func() kube.Kinds) *Mirror {
	// The revision is never 0, which in a request means any.
	return &Mirror{name: name, firstKinds: sync.OnceValue(firstKinds), ended: make(chan struct{}), revision: 1, journals: map[kube.KindID]*journal{}}
}

// Show takes the cluster once it is installed. Watches see its objects as added.
func (m *Mirror) Show(cluster kube.Reader) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cluster = cluster
	for _, j := range m.journals {
		m.copyAll(j)
	}
}

// Changed takes each change of the cluster, before the next is made.
func (m *Mirror) Changed(c kube.Change) {
	m.update(c.Kind, func(j *journal) {
		key := c.Latest().Key()
		m.put(j, key, m.cluster.Get(j.kind, key))
	})
}

// Refresh finds the changes to a kind that the cluster made unannounced.
func (m *Mirror) Refresh(kind *kube.Kind) { m.update(kind, m.copyAll) }

// End closes the open watches, each after its last event. Call it once.
func (m *Mirror) End() { close(m.ended) }

func (m *Mirror) hasEnded() bool {
	select {
	case <-m.ended:
		return true
	default:
		return false
	}
}

func (m *Mirror) update(kind *kube.Kind, change func(*journal)) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if j := m.journals[kind.ID]; j != nil && m.cluster != nil {
		change(j)
	}
}

func (m *Mirror) copyAll(j *journal) {
	present := map[kube.Key]bool{}
	for _, o := range m.cluster.List(j.kind, "") {
		present[o.Key()] = true
		m.put(j, o.Key(), o)
	}
	for _, v := range j.list() {
		if !present[v.Key()] {
			m.put(j, v.Key(), nil)
		}
	}
}

// put enters an object, or with nil its deletion, unless that is no news.
func (m *Mirror) put(j *journal, key kube.Key, o *kube.Object) {
	if j.objects[key].Object != o {
		m.revision++
		j.add(key, version{o, m.revision})
	}
}

// read calls look with a kind's journal and the present revision. No change is entered meanwhile.
func (m *Mirror) read(kind *kube.Kind, look func(j *journal, revision uint64)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	j := m.journals[kind.ID]
	if j == nil {
		j = newJournal(kind, m.revision)
		m.journals[kind.ID] = j
		if m.cluster != nil {
			m.copyAll(j)
		}
	}
	look(j, m.revision)
}

// errNotServed is a server's answer to a path that it does not know.
var errNotServed = apierrors.NewGenericServerResponse(http.StatusNotFound, "", schema.GroupResource{}, "", "", 0, false)

// kindOf returns the kind of a resource that the cluster serves now, or will when it is installed.
func (m *Mirror) kindOf(resource schema.GroupVersionResource) (*kube.Kind, error) {
	m.mu.Lock()
	cluster := m.cluster
	m.mu.Unlock()
	if cluster == nil && m.hasEnded() {
		return nil, apierrors.NewServiceUnavailable(m.name + " never came up, so it has no objects")
	}
	if cluster == nil {
		cluster = kube.NewStore(m.firstKinds())
	}
	candidates := slices.Collect(maps.Values(m.firstKinds()))
	for _, candidate := range append(candidates, api.AllDefined(cluster.List(api.CRD, ""))...) {
		if candidate.Resource() != resource.GroupResource() {
			continue
		}
		if kind := cluster.Lookup(resource.GroupVersion().String(), candidate.Name); kind != nil {
			return kind, nil
		}
	}
	return nil, errNotServed
}
