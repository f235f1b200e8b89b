// Package annex makes a hub an OpenShift cluster too. The hub's API server keeps its own kinds and
// Kubernetes'; a fake cluster beside it, the annex, keeps the rest. An object is in one or the other.
//
// So a real server needs no CRD for OpenShift's kinds, nor for those that operators bring during a run,
// which it would come to serve in its own time.
package annex

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/kube/fakecluster"
)

// Cluster is a server and its annex as one. It is safe for concurrent use.
type Cluster struct {
	server   kube.Cluster
	annex    *fakecluster.Cluster
	onServer map[kube.KindID]bool
}

// New returns a cluster in which the server has the kinds that are listed.
func New(server kube.Cluster, kinds []*kube.Kind, annex *fakecluster.Cluster) *Cluster {
	c := &Cluster{server: server, annex: annex, onServer: map[kube.KindID]bool{}}
	for _, kind := range kinds {
		c.onServer[kind.ID] = true
	}
	return c
}

// OnServer reports whether the server has a kind's objects.
func (c *Cluster) OnServer(kind *kube.Kind) bool { return c.onServer[kind.ID] }

// Follow takes each change of the server, because the annex must know its namespaces.
func (c *Cluster) Follow(change kube.Change) {
	if change.Kind.Is(api.Namespace) {
		change.Old = c.annex.Get(api.Namespace, change.Latest().Key())
		if change.Old != nil || change.New != nil {
			c.annex.Apply(change)
		}
	}
}

func (c *Cluster) home(kind *kube.Kind) kube.Cluster {
	if c.OnServer(kind) {
		return c.server
	}
	return c.annex
}

// Lookup implements kube.Reader.
func (c *Cluster) Lookup(apiVersion, name string) *kube.Kind {
	if kind := c.server.Lookup(apiVersion, name); kind != nil && c.OnServer(kind) {
		return kind
	}
	if kind := c.annex.Lookup(apiVersion, name); kind != nil && !c.OnServer(kind) {
		return kind
	}
	return nil
}

// Get implements kube.Reader.
func (c *Cluster) Get(kind *kube.Kind, key kube.Key) *kube.Object { return c.home(kind).Get(kind, key) }

// List implements kube.Reader.
func (c *Cluster) List(kind *kube.Kind, namespace string) []*kube.Object {
	return c.home(kind).List(kind, namespace)
}

// Find implements kube.Reader.
func (c *Cluster) Find(index *kube.Index, value string) []*kube.Object {
	return c.home(index.Kind).Find(index, value)
}

// Count implements kube.Reader.
func (c *Cluster) Count(index *kube.Index, value string) int {
	return c.home(index.Kind).Count(index, value)
}

// Stored implements kube.Reader.
func (c *Cluster) Stored() []*kube.Kind {
	kinds := slices.DeleteFunc(slices.Clone(c.server.Stored()), func(kind *kube.Kind) bool { return !c.OnServer(kind) })
	return append(kinds, slices.DeleteFunc(slices.Clone(c.annex.Stored()), c.OnServer)...)
}

// Handle implements kube.Cluster.
func (c *Cluster) Handle(r kube.Request) (kube.Response, error) {
	if r.Kind == nil {
		r.Kind = c.Lookup(r.Object.APIVersion, r.Object.Kind)
	}
	if r.Kind == nil {
		return c.server.Handle(r)
	}
	return c.home(r.Kind).Handle(r)
}
