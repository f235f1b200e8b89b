package observe

import (
	"slices"

	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/input/plan"
	"github.com/snosim/snosim/internal/kube"
)

// LocalChange takes a change on a hub that manages itself, after HubChange, for what it means to that cluster's policies.
// local reads the hub as they do.
func (o *Observer) LocalChange(local kube.Reader, c kube.Change) {
	o.mu.Lock()
	defer o.mu.Unlock()
	const cluster = api.LocalCluster
	c = o.outsideChange(cluster, "", c)
	w, object := o.fleet[cluster], c.Latest()
	w.sno, w.unlooked = local, true
	ofStack := c.Kind.Group == api.PolicyGroup && object.Namespace == cluster
	if !ofStack {
		w.lastChange = o.Now()
	}
	w.onSNO.touch(c, o.Now()) // its size is the hub's to measure
	byOwnAgent := slices.Contains(plan.SNOAgents, c.Writer) && !slices.Contains(plan.HubAgents, c.Writer)
	if ofStack || byOwnAgent {
		o.noteEnforcement(cluster, c)
	} else {
		o.noteHubsWork(c)
	}
	o.noteEdit(cluster, c)
	if ofStack || c.Kind.Group != api.PolicyGroup {
		o.noteState(cluster, local, c)
	}
}

// noteHubsWork takes a change by somebody other than the cluster's own agents. A policy on the hub may rightly
// answer each of the fleet's, so it starts the count of rewrites and offspring afresh, unless it undoes a policy's work.
func (o *Observer) noteHubsWork(c kube.Change) {
	w := o.fleet[api.LocalCluster]
	last := w.onSNO.look(objectID{c.Kind.ID, c.Latest().Key()})
	undoes := api.EnforcesPolicies(last.editor) && !alike(c.Old, c.New)
	ofFleet := o.ClusterOf(c.Latest()) != "" && o.ClusterOf(c.Latest()) != api.LocalCluster
	switch {
	case c.Writer == history.Timeline, ofFleet && !undoes:
		w.enforcement, w.added = enforcement{}, 0
	case !alike(c.Old, c.New):
		w.others++
	}
}
