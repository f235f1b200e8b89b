package observe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
	"github.com/snosim/snosim/internal/tmpl"
)

// revisions follows changes to users' policies on their way to each cluster. A rollout in which
// nothing is changed leaves it idle.
type revisions struct {
	// users holds each root that a user ever gave: true while it has hub templates or dependencies to resolve.
	users map[kube.Key]bool
	// travelling holds the changes that have not arrived, and due those of them to look at when the instant ends.
	travelling map[pair]*change
	due        map[pair]bool
	// reads holds what a replica was last found to rest on.
	reads map[pair][]tmpl.Read
}

// change is what is on its way from one root to one cluster.
//
// Controllers may spell a spec their own way. So a hop is behind only if what it should hold has
// changed since it was written, and it does not hold that.
type change struct {
	recorded history.Behind
	// rendered is what the replica should have held when it was last written, if input has changed since.
	rendered *kube.Part
	input    history.Ref
	// local is the SNO's Policy before it was edited, and written names the templates that were written since.
	local   *kube.Object
	written []string
}

func newRevisions() revisions {
	return revisions{users: map[kube.Key]bool{}, travelling: map[pair]*change{}, due: map[pair]bool{}, reads: map[pair][]tmpl.Read{}}
}

func (p pair) replica() kube.Key {
	return kube.Key{Namespace: p.cluster, Name: api.ReplicaName(p.root)}
}

func (p pair) compare(other pair) int {
	return cmp.Or(strings.Compare(p.cluster, other.cluster), p.root.Compare(other.root))
}

// follow has the pair looked at until all its hops agree. It returns nil for TALM's copies and other shards' clusters.
func (o *Observer) follow(p pair) *change {
	_, isUsers := o.revisions.users[p.root]
	if w := o.fleet[p.cluster]; !isUsers || w == nil || !w.own {
		return nil
	}
	if o.revisions.travelling[p] == nil {
		o.revisions.travelling[p] = &change{}
	}
	o.revisions.due[p] = true
	return o.revisions.travelling[p]
}

// followed returns the change that is on its way, if there is one, and has it looked at again.
func (o *Observer) followed(p pair) *change {
	if o.revisions.travelling[p] == nil {
		return nil
	}
	return o.follow(p)
}

func specEdited(c kube.Change) bool {
	return c.Old != nil && c.New != nil && (c.Old.Generation != c.New.Generation || c.Old.UID != c.New.UID)
}

func (o *Observer) replicaRevised(c kube.Change) {
	if c.Old != nil && c.New != nil && !specEdited(c) {
		return
	}
	replica := c.Latest()
	p := pair{api.RootOf(replica.Name), replica.Namespace}
	delete(o.revisions.reads, p)
	if c.Old == nil && o.localOf(p) == nil && o.revisions.travelling[p] == nil {
		return
	}
	if travelling := o.follow(p); travelling != nil {
		travelling.rendered = nil
	}
}

// bindingRevised follows a replica that should go, or whose binding has come to override its action or stopped doing so.
func (o *Observer) bindingRevised(p pair, selection binding.Selection) {
	root, replica := o.hub.Get(api.Policy, p.root), o.hub.Get(api.Policy, p.replica())
	if replica != nil && (root == nil || !selection.Bound || !actsAsBound(root, replica, selection)) {
		o.follow(p)
	} else {
		o.followed(p)
	}
}

func actsAsBound(root, replica *kube.Object, selection binding.Selection) bool {
	wanted := cmp.Or(selection.Override, kube.As[api.PolicySpec](root.Spec).RemediationAction)
	return strings.EqualFold(wanted, kube.As[api.PolicySpec](replica.Spec).RemediationAction)
}

func (o *Observer) localOf(p pair) *kube.Object {
	if w := o.fleet[p.cluster]; w != nil && w.sno != nil {
		return w.sno.Get(api.Policy, p.replica())
	}
	return nil
}

func (o *Observer) checkRevisions() {
	if len(o.revisions.due) == 0 {
		return
	}
	for _, p := range slices.SortedFunc(maps.Keys(o.revisions.due), pair.compare) {
		travelling := o.revisions.travelling[p]
		behind := o.firstBehind(p, travelling)
		if behind != travelling.recorded {
			travelling.recorded = behind
			behind.Policy = api.ReplicaName(p.root)
			o.emit(p.cluster, &behind)
		}
		if behind.State == "" {
			delete(o.revisions.travelling, p)
		}
	}
	o.revisions.due = map[pair]bool{}
}

func (o *Observer) firstBehind(p pair, travelling *change) history.Behind {
	root, replica, local := o.hub.Get(api.Policy, p.root), o.hub.Get(api.Policy, p.replica()), o.localOf(p)
	var selection binding.Selection
	if root.Live() && !kube.As[api.PolicySpec](root.Spec).Disabled {
		selection = o.fleet[p.cluster].bound[p.root]
	}
	switch {
	case !selection.Bound && replica.Live():
		return history.Behind{State: history.BehindAtReplica}
	case !selection.Bound && local.Live():
		return history.Behind{State: history.BehindAtSpoke}
	case !selection.Bound, replica == nil:
		return history.Behind{}
	case !actsAsBound(root, replica, selection):
		return history.Behind{State: history.BehindAtReplica}
	case o.replicaLags(p, root, replica, travelling):
		return history.Behind{State: history.BehindAtReplica, Object: travelling.input}
	case local == nil:
		return history.Behind{}
	case !samePolicySpec(local.Spec, replica.Spec):
		return history.Behind{State: history.BehindAtSpoke}
	}
	return travelling.templateBehind(o.fleet[p.cluster].sno, local)
}

// samePolicySpec overlooks whether an empty field is written out.
func samePolicySpec(a, b *kube.Part) bool {
	if a.Equal(b) {
		return true
	}
	// Most differences are TALM's override, which spares writing both out.
	first, second := kube.As[api.PolicySpec](a), kube.As[api.PolicySpec](b)
	return first.RemediationAction == second.RemediationAction && kube.SameTree(kube.Of(*first).Tree(), kube.Of(*second).Tree())
}
