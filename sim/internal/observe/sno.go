package observe

import (
	"strings"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

// SNOChange records a change on an SNO, which sno reads.
func (o *Observer) SNOChange(cluster string, sno kube.Reader, c kube.Change) {
	if c.Kind.Is(api.Event) {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.measure(&o.fleet[cluster].onSNO, cluster, c)
	o.watchForUndoing(cluster, c)
	switch c.Kind.ID {
	case api.Policy.ID:
		o.stateChange(cluster, history.AtSpoke, c)
	case api.ConfigurationPolicy.ID:
		if c.Old == nil || c.New == nil || api.StateOf(c.Old) != api.StateOf(c.New) {
			o.templateChange(cluster, sno, c)
		}
	case api.Node.ID:
		o.track(history.Health, cluster, c, func(node *kube.Object) (s sighting) {
			if state := node.Annotations[api.DaemonState]; state == "Degraded" || state == "Unreconcilable" {
				reason, _, _ := strings.Cut(node.Annotations[api.DaemonReason], "{")
				s.reason, s.message = state, reason[:min(len(reason), 200)]
			}
			return s
		})
	case api.CatalogSource.ID:
		o.track(history.Health, cluster, c, func(catalog *kube.Object) (s sighting) {
			if state := api.CatalogState(catalog); state != api.CatalogReady && state != "CONNECTING" {
				s.reason = state
			}
			return s
		})
	case api.InstallPlan.ID:
		o.track(history.Health, cluster, c, func(plan *kube.Object) (s sighting) {
			if status := kube.As[api.PhaseStatus](plan.Status); status.Phase != "Complete" {
				s.reason = strings.TrimSuffix(status.Phase+": "+status.Conditions.Get("Installed").Message, ": ")
			}
			return s
		})
	}
}

// templateChange records the state of all the ConfigurationPolicies of one Policy together.
func (o *Observer) templateChange(cluster string, sno kube.Reader, c kube.Change) {
	parent := c.Latest().Labels[api.ParentPolicyLabel]
	if parent == "" {
		return
	}
	record, state := history.Record{Type: history.State, Cluster: cluster, Policy: parent, Hop: history.AtTemplate, State: history.Gone}, api.Compliant
	for _, sibling := range sno.List(api.ConfigurationPolicy, c.Latest().Namespace) {
		if sibling.Labels[api.ParentPolicyLabel] == parent {
			state = api.Worse(state, api.StateOf(sibling))
			record.State = string(state)
		}
	}
	if c.New != nil && api.StateOf(c.Old) != "" {
		for _, related := range kube.As[api.ConfigStatus](c.New.Status).RelatedObjects {
			if kind := sno.Lookup(related.Object.APIVersion, related.Object.Kind); kind != nil {
				record.Since = max(record.Since, o.fleet[cluster].onSNO.lastChange(kind, related.Object.Key()))
			}
		}
		if record.Since < o.fleet[cluster].onSNO.previousChange {
			record.Since = 0 // the policy itself changed, and no object
		}
	}
	o.emit(record)
}

// enforcer is the identity that enforces policies.
const enforcer = "config-policy"

// watchForUndoing finds two enforced policies at odds, which both report Compliant after each of their fixes.
func (o *Observer) watchForUndoing(cluster string, c kube.Change) {
	w, id := o.fleet[cluster], objectID{c.Kind.ID, c.Latest().Key()}
	if c.Writer != enforcer || c.Kind.Group == api.PolicyGroup {
		if len(w.beforeFix) > 0 && reconcile.NotStatus(c) {
			delete(w.beforeFix, id)
		}
		return
	}
	before, fixed := w.beforeFix[id]
	if fixed && (before == nil) == (c.New == nil) && (before == nil || before.WithStatus(c.New.Status).SameContent(c.New)) {
		w.fought = true
		o.emit(history.Record{Type: history.Undone, Cluster: cluster, Object: refOf(c.Latest())})
	}
	if w.beforeFix == nil {
		w.beforeFix = map[objectID]*kube.Object{}
	}
	w.beforeFix[id] = c.Old
}
