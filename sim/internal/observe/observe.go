// Package observe writes the history. It sits on the servers' side: it sees changes and requests,
// whoever makes them, and asks no agent how it fared. It records facts, and leaves what they mean to the judge.
package observe

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/snosim/snosim/internal/agent/clock"
	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/result"
	"github.com/snosim/snosim/internal/secret"
)

// Observer is safe for concurrent use.
type Observer struct {
	// Secrets is what every record is cleared of.
	Secrets *secret.Ledger
	// Preview and Recheck, if set before the first change, tell whether a replica is current and a Compliant true.
	Preview Preview
	Recheck Recheck
	// LeaseOffset returns how far the clock that leases are judged by is off the simulated one.
	LeaseOffset func() time.Duration

	plan  *plan.Plan
	clock clock.Clock
	epoch clock.Time
	hub   kube.Reader
	// fleet holds every cluster, and instances the cluster of each ClusterInstance. Neither changes.
	fleet     map[string]*watched
	instances map[kube.Key]string

	mu      sync.Mutex
	pending []history.Record
	// rebind holds the policies and clusters whose bindings changed in this instant.
	rebind   map[pair]bool
	follower binding.Follower
	// bindings counts how often each root came to be bound to a cluster.
	bindings map[kube.Key]int
	noted    map[reconcile.Note]bool
	// unchecked holds the SNOs on which, in this instant, something changed that bears on their health. It is true
	// for those on which that may configure a node.
	unchecked map[string]bool
	refusals  map[attempt]*history.Refused
	onHub     activity
	largest   map[kube.KindID]result.ObjectSize
	counts    counts
	foreign   foreign

	revisions revisions
	swarm     swarm
	// drifts holds what the last look found on each SNO.
	drifts map[string][]history.Drift
	// olmBusy is when OLM must have answered the last change on any SNO.
	olmBusy history.Time
	// lastHubChange and lastEdit are of the hub, and of any SNO.
	lastHubChange, lastEdit history.Time
}

type pair struct {
	root    kube.Key
	cluster string
}

// watched is what the observer keeps of one cluster.
type watched struct {
	// own is false for a cluster of another shard, of which nothing is recorded.
	own, arrived, removing bool
	// bound holds what the bindings say of each root that they bind to it, as of the last Flush.
	bound map[kube.Key]binding.Selection
	// enforced lists the Policies that have said enforce on the SNO.
	enforced []string
	lease    history.Lease
	onSNO    activity

	// sno reads the SNO, from its first change on. lastChange leaves its policies out.
	sno        kube.Reader
	lastChange history.Time
	// unlooked: it has changed since the last look for drift. bred: it has reached a limit.
	unlooked, bred bool
	// added counts the objects that agents have made on it, less those that they deleted.
	added int
	// unhealthy and update are what the last looks at its health and its node found.
	unhealthy []history.Unhealthy
	update    history.Update
	enforcement
}

// New returns an observer of some of a plan's clusters, whose time starts at epoch.
func New(p *plan.Plan, own []plan.Member, c clock.Clock, epoch clock.Time, hub kube.Reader) *Observer {
	o := &Observer{
		Secrets: secret.NewLedger(p.Scrub),
		plan:    p, clock: c, epoch: epoch, hub: hub, fleet: map[string]*watched{}, instances: map[kube.Key]string{},
		rebind: map[pair]bool{}, bindings: map[kube.Key]int{}, noted: map[reconcile.Note]bool{}, refusals: map[attempt]*history.Refused{},
		largest: map[kube.KindID]result.ObjectSize{}, counts: counts{writes: map[writerKind]int{}, byWriter: map[string]int{}, refusedByCode: map[int]int{}},
	}
	o.revisions, o.drifts = newRevisions(), map[string][]history.Drift{}
	o.unchecked, o.foreign = map[string]bool{}, newForeign(p)
	o.LeaseOffset = func() time.Duration { return 0 }
	for _, m := range p.Members {
		o.fleet[m.Name] = &watched{bound: map[kube.Key]binding.Selection{}}
		if m.Instance != nil {
			o.instances[m.Instance.Key()] = m.Name
		}
	}
	for _, m := range own {
		o.fleet[m.Name].own = true
	}
	return o
}

// Now returns the time of the history.
func (o *Observer) Now() history.Time { return history.TimeOf(o.clock.Now().Sub(o.epoch)) }

// ClusterOf returns the cluster that an object on the hub belongs to, or "".
func (o *Observer) ClusterOf(object *kube.Object) string {
	switch {
	case o.fleet[object.Namespace] != nil:
		return object.Namespace
	case object.Kind == api.ClusterInstance.Name:
		return o.instances[object.Key()]
	case o.fleet[object.Name] != nil && (object.Namespace == "" || object.Kind == api.CGU.Name || object.Kind == api.ClusterClaim.Name):
		return object.Name
	case object.Namespace == "" && o.fleet[object.Labels[api.OfClusterLabel]] != nil:
		return object.Labels[api.OfClusterLabel]
	case o.fleet[object.Labels[api.CGULabel]] != nil:
		return object.Labels[api.CGULabel]
	}
	return ""
}

// emit records a fact about a cluster, or with "" about the hub. It needs the lock.
func (o *Observer) emit(cluster string, r history.Record) {
	if w := o.fleet[cluster]; cluster != "" && (w == nil || !w.own) {
		return
	}
	*r.Head() = history.Seen{T: o.Now(), Cluster: cluster}
	o.withholdGenerated(cluster, r)
	o.Secrets.On(cluster).Record(r)
	o.pending = append(o.pending, r)
}

// Record adds what the orchestrator itself has to say.
func (o *Observer) Record(cluster string, r history.Record) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.emit(cluster, r)
}

// Log records a line of an agent's log, once.
func (o *Observer) Log(note reconcile.Note) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.noted[note] && !o.ruleBred(note) {
		o.noted[note] = true
		o.emit(note.Cluster, &history.Note{Topic: note.Topic, Policy: note.Policy, Object: note.Object, Field: note.Field, About: note.About})
	}
}

// Flush returns the records since the last call, by time and then by cluster, so that the order in
// which SNOs ran does not show.
func (o *Observer) Flush() []history.Record {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.rebind) > 0 {
		for _, p := range slices.SortedFunc(maps.Keys(o.rebind), pair.compare) {
			o.checkBinding(p)
		}
		o.rebind = map[pair]bool{}
	}
	o.follower.Drained()
	o.checkRevisions()
	o.checkSwarm()
	for cluster, configured := range o.unchecked {
		o.checkHealth(cluster, o.fleet[cluster])
		if configured {
			o.checkUpdate(cluster, o.fleet[cluster])
		}
	}
	clear(o.unchecked)
	records := o.pending
	o.pending = nil
	slices.SortStableFunc(records, func(a, b history.Record) int {
		return cmp.Or(cmp.Compare(a.Head().T, b.Head().T), strings.Compare(a.Head().Cluster, b.Head().Cluster))
	})
	return records
}

func (o *Observer) checkBinding(p pair) {
	w := o.fleet[p.cluster]
	if w == nil {
		return
	}
	var selection binding.Selection
	if o.hub.Get(api.Policy, p.root) != nil {
		selection = binding.Select(o.hub, p.root, p.cluster)
	}
	o.bindingRevised(p, selection)
	was := w.bound[p.root].Bound
	delete(w.bound, p.root)
	if selection.Bound {
		w.bound[p.root] = selection
	}
	switch {
	case selection.Bound && !was:
		o.bindings[p.root]++
		o.emit(p.cluster, &history.Bound{Policy: api.ReplicaName(p.root), State: history.Created})
	case !selection.Bound && was:
		o.emit(p.cluster, &history.Bound{Policy: api.ReplicaName(p.root), State: history.Gone})
	}
}
