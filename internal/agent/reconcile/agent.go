// Package reconcile runs agents. An Agent is the model of one real process; it is made of
// Controllers, each a work queue with a reconcile function. A Loop runs agents on one goroutine.
package reconcile

import (
	"time"

	"github.com/snosim/snosim/internal/agent/timing"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// Agent is the model of one real process.
type Agent struct {
	// Name is the agent's identity on the API, and its name in scenarios.
	Name string
	// Start returns the controllers. It is called again at each restart, so whatever it
	// allocates is the memory that a restart loses.
	Start func(*Env) []Controller
	// Explain is for the controller of a kind in api.TemplateKinds. It compares an SNO with the templates of that
	// kind, without a write, and returns the mismatches by the name of the Policy that holds each.
	Explain func(*kube.Client, *Site) map[string][]history.Mismatch
}

// Controller is a work queue and the function that works it off.
type Controller struct {
	Watches []Watch
	// Reconcile acts on the current state of one key. It returns how soon it wants to run again,
	// or zero for "when something changes". An error is retried with backoff.
	Reconcile func(kube.Key) (time.Duration, error)
	// Hop, if set, is the delay between a change and the reconcile that it causes.
	Hop timing.Hop
	// Routine: its timers only keep things as they are, as a lease's do. A run that waits for nothing else has nothing to come.
	Routine bool
	// Initial keys are queued at every start.
	Initial []kube.Key
	// Workers and Cost, the simulated time that one reconcile occupies a worker, limit
	// throughput. Extra adds the part of the cost that grows with the object.
	Workers int
	Cost    time.Duration
	Extra   func(kube.Key) time.Duration
}

// Watch turns changes of one kind into keys to reconcile.
type Watch struct {
	// Kind nil means every kind of the agent's own cluster.
	Kind *kube.Kind
	// OnHub is for an SNO's agents: the kind is watched on the hub, within the cluster's own objects.
	OnHub bool
	// Keys calls add for each key concerned. It also gets every existing object at a start.
	Keys func(c kube.Change, add func(kube.Key))
}

// Self queues the object that changed.
func Self(kind *kube.Kind) Watch { return Watch{Kind: kind, Keys: queueSelf} }

func queueSelf(c kube.Change, add func(kube.Key)) { add(c.Latest().Key()) }

// Whole queues one key for every change, for a controller that looks at the whole cluster each time.
func Whole(kind *kube.Kind) Watch { return Watch{Kind: kind, Keys: queueWhole} }

func queueWhole(_ kube.Change, add func(kube.Key)) { add(kube.Key{Name: "cluster"}) }

// Mapped queues the key that the changed object belongs to, unless its name is empty.
func Mapped(kind *kube.Kind, keyOf func(*kube.Object) kube.Key) Watch {
	return Watch{Kind: kind, Keys: func(c kube.Change, add func(kube.Key)) {
		if key := keyOf(c.Latest()); key.Name != "" {
			add(key)
		}
	}}
}

// Where narrows the watch to some changes.
func (w Watch) Where(wanted func(kube.Change) bool) Watch {
	keys := w.Keys
	w.Keys = func(c kube.Change, add func(kube.Key)) {
		if wanted(c) {
			keys(c, add)
		}
	}
	return w
}

// Hub moves the watch of an SNO's agent to the hub.
func (w Watch) Hub() Watch {
	w.OnHub = true
	return w
}

// Deleted passes the change by which an object is gone.
func Deleted(c kube.Change) bool { return c.New == nil }

// NotStatus passes every change but one of the status alone. An object with a new UID is another object.
func NotStatus(c kube.Change) bool {
	if c.Old == nil || c.New == nil || c.Old.UID != c.New.UID {
		return true
	}
	return c.Old.Generation != c.New.Generation || c.Old.Deleting() != c.New.Deleting() ||
		!kube.SameText(c.Old.Labels, c.New.Labels) || !kube.SameText(c.Old.Annotations, c.New.Annotations) ||
		!c.Old.Rest.Equal(c.New.Rest)
}

// NamespaceAsName is the key of the cluster whose namespace holds the object.
func NamespaceAsName(o *kube.Object) kube.Key { return kube.Key{Name: o.Namespace} }

// Once adapts a reconcile function that never asks to run again.
func Once(reconcile func(kube.Key) error) func(kube.Key) (time.Duration, error) {
	return func(key kube.Key) (time.Duration, error) { return 0, reconcile(key) }
}

// Err drops the object that a write returned.
func Err(_ *kube.Object, err error) error { return err }
