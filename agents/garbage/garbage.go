// Package garbage does the work of kube-controller-manager that a bare API server lacks: it
// deletes objects whose owners are gone and empties deleted namespaces.
package garbage

import (
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/kube"
)

// Agent runs on the hub and on each SNO.
var Agent = reconcile.Agent{Name: "garbage-collector", Start: start}

type collector struct {
	*reconcile.Env
	// owners holds the UIDs of the objects that have dependents.
	owners map[string][]dependent
}

type dependent struct {
	kind *kube.Kind
	key  kube.Key
}

func start(env *reconcile.Env) []reconcile.Controller {
	c := &collector{Env: env, owners: map[string][]dependent{}}
	return []reconcile.Controller{
		{Reconcile: reconcile.Once(c.collect), Watches: []reconcile.Watch{{Keys: c.track}}},
		{Reconcile: reconcile.Once(c.empty), Watches: []reconcile.Watch{{Keys: c.terminating}}},
	}
}

// track queues an owner's UID when it goes, or when a dependent names one that has already gone.
func (c *collector) track(change kube.Change, add func(kube.Key)) {
	o := change.Latest()
	self := dependent{change.Kind, o.Key()}
	if change.New == nil && c.owners[string(o.UID)] != nil {
		add(kube.Key{Namespace: o.Namespace + "/" + o.Name, Name: string(o.UID)})
	}
	if change.Old != nil && change.New != nil && slices.EqualFunc(change.Old.OwnerReferences, o.OwnerReferences, sameOwner) {
		return
	}
	for _, owner := range o.OwnerReferences {
		uid := string(owner.UID)
		c.owners[uid] = slices.DeleteFunc(c.owners[uid], func(d dependent) bool { return d.kind.Is(self.kind) && d.key == self.key })
		if change.New != nil {
			if c.owners[uid] = append(c.owners[uid], self); !c.exists(o, owner) {
				add(kube.Key{Namespace: o.Namespace + "/" + owner.Name, Name: uid})
			}
		} else if len(c.owners[uid]) == 0 {
			delete(c.owners, uid)
		}
	}
}

func sameOwner(a, b metav1.OwnerReference) bool { return a.UID == b.UID }

func (c *collector) exists(o *kube.Object, owner metav1.OwnerReference) bool {
	kind := c.API.Lookup(owner.APIVersion, owner.Kind)
	if kind == nil {
		return true // as upstream, leave alone what cannot be looked up
	}
	found := c.API.Get(kind, kube.Key{Namespace: namespaceOf(kind, o), Name: owner.Name})
	return found != nil && found.UID == owner.UID
}

// collect deletes the dependents of one owner. The key leads with the owner's name because the
// queue is ordered by key, and UIDs differ from run to run.
func (c *collector) collect(owner kube.Key) error {
	dependents := slices.SortedFunc(slices.Values(c.owners[owner.Name]), func(a, b dependent) int {
		if order := a.key.Compare(b.key); order != 0 {
			return order
		}
		return strings.Compare(a.kind.Name, b.kind.Name)
	})
	for _, d := range dependents {
		o := c.API.Get(d.kind, d.key)
		if o == nil || len(o.OwnerReferences) == 0 || slices.ContainsFunc(o.OwnerReferences, func(r metav1.OwnerReference) bool { return c.exists(o, r) }) {
			continue
		}
		if err := c.deleteOrphan(o); err != nil {
			return err
		}
	}
	return nil
}

// deleteOrphan first asks the server for each owner of a built-in kind: a real hub's cache holds only some of those.
func (c *collector) deleteOrphan(o *kube.Object) error {
	for _, owner := range o.OwnerReferences {
		kind := c.API.Lookup(owner.APIVersion, owner.Kind)
		if !kind.Builtin {
			continue
		}
		found, err := c.API.Do(kube.Request{Verb: kube.Get, Kind: kind, Object: kind.New(namespaceOf(kind, o), owner.Name)})
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
		if err == nil && found.UID == owner.UID {
			return nil
		}
	}
	return c.API.Delete(o)
}

// namespaceOf returns where an object's owner of some kind lies.
func namespaceOf(owner *kube.Kind, dependent *kube.Object) string {
	if owner.Namespaced {
		return dependent.Namespace
	}
	return ""
}

func (c *collector) terminating(change kube.Change, add func(kube.Key)) {
	o := change.Latest()
	if change.Kind.Is(api.Namespace) && o.Deleting() {
		add(o.Key())
	} else if change.New == nil && o.Namespace != "" {
		if namespace := c.API.Get(api.Namespace, kube.Key{Name: o.Namespace}); namespace != nil && namespace.Deleting() {
			add(namespace.Key())
		}
	}
}

func (c *collector) empty(key kube.Key) error {
	namespace := c.API.Get(api.Namespace, key)
	if namespace == nil || !namespace.Deleting() {
		return nil
	}
	left := 0
	for _, kind := range c.API.Stored() {
		if kind.Namespaced {
			if err := c.API.Delete(c.API.List(kind, key.Name)...); err != nil {
				return err
			}
			left += len(c.API.List(kind, key.Name))
		}
	}
	if left > 0 || len(kube.List(kube.At(namespace.Spec.Tree(), "finalizers"))) == 0 {
		return nil
	}
	return reconcile.Err(c.API.Do(kube.Request{Verb: kube.Finalize, Object: namespace.WithSpec(kube.OfTree(map[string]any{}))}))
}
