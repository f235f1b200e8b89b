package observe

import (
	"bytes"
	"slices"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// Preview returns the spec that a root's replica on a cluster should have on a hub, and what that rests on.
// The same objects must give the same spec.
type Preview func(hub kube.Reader, root *kube.Object, cluster string) (*kube.Part, []tmpl.Read)

var replicasByRoot = kube.LabelIndex(api.Policy, api.RootPolicyLabel)

func (o *Observer) rootRevised(c kube.Change) {
	root := c.Latest()
	if root.Labels[api.CopyOfLabel] != "" || !reconcile.NotStatus(c) {
		return
	}
	_, known := o.revisions.users[root.Key()]
	o.revisions.users[root.Key()] = c.New != nil && resolvesOnHub(root.Spec).anything
	if !known {
		return // it has no replica yet
	}
	for _, replica := range o.hub.Find(replicasByRoot, api.ReplicaName(root.Key())) {
		p := pair{root.Key(), replica.Namespace}
		delete(o.revisions.reads, p)
		if travelling := o.follow(p); travelling != nil {
			o.keepRendered(p, travelling, c)
			travelling.input = history.Ref{}
		}
	}
}

// resolution is what a root's spec leaves to the propagator to look up.
type resolution struct{ anything, ownCluster bool }

func resolvesOnHub(spec *kube.Part) resolution {
	return kube.Memo(spec, func() resolution {
		text := spec.JSON()
		return resolution{
			anything:   tmpl.HasHub(spec) || bytes.Contains(text, []byte(`"`+api.PolicySet.Name+`"`)),
			ownCluster: bytes.Count(text, []byte("ManagedCluster")) > bytes.Count(text, []byte("ManagedClusterName")),
		}
	})
}

// inputRevised follows the replicas whose hub templates may read what changed. cluster is the one that it belongs to, if any.
func (o *Observer) inputRevised(cluster string, c kube.Change) {
	usual := c.Kind.Is(api.ConfigMap) || c.Kind.Is(api.Secret) || c.Kind.Is(api.ManagedCluster)
	if !usual && c.Writer != history.Timeline || !reconcile.NotStatus(c) {
		return
	}
	for key, resolves := range o.revisions.users {
		if !resolves || !mayRead(o.hub.Get(api.Policy, key), cluster, c) {
			continue
		}
		if cluster != "" {
			o.readerRevised(pair{key, cluster}, c)
			continue
		}
		for _, replica := range o.hub.Find(replicasByRoot, api.ReplicaName(key)) {
			o.readerRevised(pair{key, replica.Namespace}, c)
		}
	}
}

// mayRead spares the fleet's own objects, which change all the time, a preview each.
func mayRead(root *kube.Object, cluster string, c kube.Change) bool {
	switch {
	case root == nil:
		return false
	case c.Kind.Is(api.ManagedCluster):
		return resolvesOnHub(root.Spec).ownCluster
	case !c.Kind.Namespaced:
		return cluster == ""
	}
	return c.Latest().Namespace == root.Namespace || kube.As[api.PolicySpec](root.Spec).HubTemplateOptions != nil
}

func (o *Observer) readerRevised(p pair, c kube.Change) {
	reads, known := o.revisions.reads[p]
	covers := func(r tmpl.Read) bool { return r.Covers(c.Kind, c.Latest().Key()) }
	if known && !slices.ContainsFunc(reads, covers) || o.hub.Get(api.Policy, p.replica()) == nil {
		return
	}
	if travelling := o.follow(p); travelling != nil && travelling.rendered == nil {
		o.keepRendered(p, travelling, c)
		travelling.input = history.RefOf(c.Latest())
	}
}

// keepRendered notes what the replica should have held before the first change that it lacks.
func (o *Observer) keepRendered(p pair, travelling *change, c kube.Change) {
	hub := before{o.hub, c}
	if root := hub.Get(api.Policy, p.root); root != nil && travelling.rendered == nil && o.Preview != nil {
		travelling.rendered, _ = o.Preview(hub, root, p.cluster)
	}
}

func (o *Observer) replicaLags(p pair, root, replica *kube.Object, travelling *change) bool {
	if travelling.rendered == nil {
		return false
	}
	wanted, reads := o.Preview(o.hub, root, p.cluster)
	o.revisions.reads[p] = reads
	if samePolicySpec(wanted, travelling.rendered) || samePolicySpec(wanted, replica.Spec) {
		travelling.rendered = nil
	}
	return travelling.rendered != nil
}

// before reads a cluster as it was before its latest change.
type before struct {
	kube.Reader
	change kube.Change
}

func (b before) Get(kind *kube.Kind, key kube.Key) *kube.Object {
	if kind.Is(b.change.Kind) && key == b.change.Latest().Key() {
		return b.change.Old
	}
	return b.Reader.Get(kind, key)
}

func (b before) List(kind *kube.Kind, namespace string) []*kube.Object {
	objects, key := b.Reader.List(kind, namespace), b.change.Latest().Key()
	if !kind.Is(b.change.Kind) || namespace != "" && namespace != key.Namespace {
		return objects
	}
	objects = slices.DeleteFunc(objects, func(o *kube.Object) bool { return o.Key() == key })
	if b.change.Old != nil {
		objects = append(objects, b.change.Old)
		slices.SortFunc(objects, func(x, y *kube.Object) int { return x.Key().Compare(y.Key()) })
	}
	return objects
}
