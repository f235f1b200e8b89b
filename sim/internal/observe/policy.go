package observe

import (
	"cmp"
	"maps"
	"slices"

	"github.com/snosim/snosim/internal/agent/reconcile"
	"github.com/snosim/snosim/internal/api"
	"github.com/snosim/snosim/internal/api/binding"
	"github.com/snosim/snosim/internal/history"
	"github.com/snosim/snosim/internal/kube"
)

func (o *Observer) policyChange(c kube.Change) {
	policy := c.Latest()
	if api.IsReplica(policy) {
		o.stateChange(policy.Namespace, history.AtReplica, c)
		return
	}
	name := api.ReplicaName(policy.Key())
	if reconcile.NotStatus(c) {
		o.emit(history.Record{Type: history.Root, Policy: name, Definition: o.define(c.New)})
	}
	if c.Old == nil || c.New == nil {
		for _, cluster := range binding.Candidates(o.hub, policy.Key()) {
			o.reconsider(policy.Key(), cluster)
		}
	}
	api.ChangedEntries(c, func(cluster string, entry *api.RootEntry) {
		record := history.Record{Type: history.State, Cluster: cluster, Policy: name, Hop: history.AtRoot, State: history.Gone}
		if entry != nil {
			record.State = string(entry.Compliant)
		} else {
			o.reconsider(policy.Key(), cluster)
		}
		o.emit(record)
	})
}

// stateChange records the state of a replica, or of an SNO's copy of it.
func (o *Observer) stateChange(cluster string, hop history.Hop, c kube.Change) {
	record := history.Record{Type: history.State, Cluster: cluster, Policy: c.Latest().Name, Hop: hop, State: string(api.StateOf(c.New))}
	if c.New == nil {
		record.State = history.Gone
	}
	if c.Old == nil || c.New == nil || api.StateOf(c.Old) != api.StateOf(c.New) {
		o.emit(record)
	}
}

func (o *Observer) define(root *kube.Object) *history.Definition {
	if root == nil {
		return nil
	}
	spec := kube.As[api.PolicySpec](root.Spec)
	d := &history.Definition{
		Wave: root.Annotations[api.WaveAnnotation], Enforced: api.Enforces(spec.RemediationAction), Disabled: spec.Disabled, CopyOf: root.Labels[api.CopyOfLabel],
	}
	if d.CopyOf != "" {
		return d
	}
	for _, config := range api.ConfigSpecs(root) {
		intervals := config.EvaluationInterval
		d.Interval = max(d.Interval, history.TimeOf(intervals.Interval(api.Compliant)), history.TimeOf(intervals.Interval(api.NonCompliant)))
		d.Enforced = d.Enforced || spec.RemediationAction == "" && api.Enforces(config.RemediationAction)
	}
	for _, t := range api.Wanted(root) {
		ref := t.Ref()
		d.Objects = append(d.Objects, history.Ref{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name})
		if ref.Kind == api.CRD.Name {
			d.Provides = append(d.Provides, kube.Text(t.Definition.Tree(), "spec", "names", "kind"))
		} else if api.Subscription.Describes(ref.APIVersion, ref.Kind) {
			crds, _ := o.plan.Rules.CRDs(kube.Text(t.Definition.Tree(), "spec", "name"))
			for _, crd := range crds {
				d.Provides = append(d.Provides, api.Defined(crd).Name)
			}
		}
	}
	dependencies := slices.Clone(spec.Dependencies)
	for _, t := range spec.Templates {
		dependencies = append(dependencies, t.ExtraDependencies...)
	}
	for _, needed := range dependencies {
		if key := (kube.Key{Namespace: cmp.Or(needed.Namespace, root.Namespace), Name: needed.Name}); needed.Kind == api.Policy.Name && api.RootOf(needed.Name).Namespace == key.Namespace {
			d.Needs = append(d.Needs, needed.Name)
		} else if needed.Kind == api.Policy.Name {
			d.Needs = append(d.Needs, api.ReplicaName(key))
		}
	}
	return d
}

// standing is where one cluster stands in a CGU.
type standing struct{ state, policy, reason, message string }

func (o *Observer) upgradeChange(c kube.Change) {
	before, after := standings(c.Old), standings(c.New)
	var order []string
	for _, ref := range kube.As[api.CGUStatus](c.Latest().Status).Policies {
		order = append(order, api.ReplicaName(kube.Key{Namespace: ref.Namespace, Name: ref.Name}))
	}
	for _, cluster := range slices.Sorted(maps.Keys(kube.Union(before, after))) {
		if now := after[cluster]; now != before[cluster] {
			record := history.Record{
				Type: history.Upgrade, Cluster: cluster, Object: refOf(c.Latest()), State: cmp.Or(now.state, history.Gone),
				Policy: now.policy, Reason: now.reason, Message: now.message,
			}
			if now.state != before[cluster].state {
				record.Names = order
			}
			o.emit(record)
		}
	}
}

func standings(cgu *kube.Object) map[string]standing {
	if cgu == nil {
		return nil
	}
	status := kube.As[api.CGUStatus](cgu.Status)
	all, clusters := overall(status), map[string]standing{}
	for _, cluster := range append(slices.Concat(status.Plan...), kube.As[api.CGUSpec](cgu.Spec).Clusters...) {
		clusters[cluster] = all
	}
	policy := func(index int) string {
		if index < 0 || index >= len(status.Policies) {
			return ""
		}
		return api.ReplicaName(kube.Key{Namespace: status.Policies[index].Namespace, Name: status.Policies[index].Name})
	}
	for cluster, at := range status.Progress.Clusters {
		if status.Conditions.IsTrue(api.Progressing) {
			clusters[cluster] = standing{state: history.Running, policy: policy(at.PolicyIndex)}
		}
	}
	for _, ended := range status.Clusters {
		if clusters[ended.Name] = (standing{state: history.Complete}); ended.State != history.Complete {
			current := slices.IndexFunc(status.Policies, func(ref api.Ref) bool { return ended.CurrentPolicy != nil && ref.Name == ended.CurrentPolicy.Name })
			clusters[ended.Name] = standing{state: history.TimedOut, policy: policy(current)}
		}
	}
	return clusters
}

// overall is the standing of the clusters that a CGU says nothing particular about.
func overall(status *api.CGUStatus) standing {
	selected, validated, progressing := status.Conditions.Get(api.ClustersSelected), status.Conditions.Get(api.Validated), status.Conditions.Get(api.Progressing)
	switch succeeded := status.Conditions.Get(api.Succeeded); {
	case succeeded.Status == api.True:
		return standing{state: history.Complete}
	case succeeded.Status == api.False:
		return standing{state: history.TimedOut, reason: succeeded.Reason, message: succeeded.Message}
	case selected.Status == api.False:
		return standing{state: history.Waiting, reason: selected.Reason, message: selected.Message}
	case validated.Status == api.False:
		return standing{state: history.Invalid, reason: validated.Reason, message: validated.Message}
	case progressing.Status == api.False:
		return standing{state: history.Waiting, reason: progressing.Reason, message: progressing.Message}
	case progressing.Status == api.True:
		return standing{state: history.Waiting, reason: "EarlierBatch", message: "the cluster's batch has not begun"}
	}
	return standing{state: history.Created}
}
