package observe

import (
	"cmp"
	"slices"
	"strings"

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
		o.replicaRevised(c)
		return
	}
	o.rootRevised(c)
	name := api.ReplicaName(policy.Key())
	if reconcile.NotStatus(c) {
		o.emit("", &history.Root{Policy: name, Definition: o.define(c.New)})
	}
	if c.Old == nil || c.New == nil {
		for _, cluster := range binding.Candidates(o.hub, policy.Key()) {
			o.reconsider(policy.Key(), cluster)
		}
	}
	api.ChangedEntries(c, func(cluster string, entry *api.RootEntry) {
		record := &history.Compliance{Policy: name, Hop: history.AtRoot, State: history.Gone}
		if entry != nil {
			record.State = string(entry.Compliant)
		} else {
			o.reconsider(policy.Key(), cluster)
		}
		o.emit(cluster, record)
	})
}

// stateChange records the state of a replica, or of an SNO's copy of it.
func (o *Observer) stateChange(cluster string, hop history.Hop, c kube.Change) {
	switch {
	case c.New == nil:
		o.emit(cluster, &history.Compliance{Policy: c.Old.Name, Hop: hop, State: history.Gone})
	case stateChanged(c):
		o.emit(cluster, &history.Compliance{Policy: c.New.Name, Hop: hop, State: string(api.StateOf(c.New))})
	}
}

func stateChanged(c kube.Change) bool {
	return c.Old == nil || c.New == nil || api.StateOf(c.Old) != api.StateOf(c.New)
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
	for _, t := range api.KnownTemplates(root) {
		if strings.EqualFold(kube.Text(t.Spec.Tree(), "remediationAction"), api.InformOnly) {
			d.InformOnly = append(d.InformOnly, objectsOf(t)...)
		}
		d.Interval = max(d.Interval, history.TimeOf(t.Row.Interval(t.Spec)))
		d.Enforced = d.Enforced || spec.RemediationAction == "" && api.Enforces(kube.Text(t.Spec.Tree(), "remediationAction"))
	}
	for _, t := range api.Wanted(root) {
		ref := t.Ref()
		d.Objects = append(d.Objects, history.Ref{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name})
		if ref.Kind == api.CRD.Name {
			d.Provides = append(d.Provides, kube.Text(t.Definition.Tree(), "spec", "names", "kind"))
		} else if api.Subscription.Describes(ref.APIVersion, ref.Kind) {
			spec := kube.At(t.Definition.Tree(), "spec")
			for _, crd := range o.plan.Rules.CRDs(kube.Text(spec, "name"), kube.Text(spec, "channel")) {
				d.Provides = append(d.Provides, api.Defined(crd).Name)
			}
		}
	}
	d.Needs, d.TALM = needs(root), o.readAsTALM(root)
	d.Repeated = repeatedName(root)
	d.Stage, d.StageNeeds = stageOf(root)
	return d
}

// repeatedName returns a name that two of a Policy's templates have, or "".
func repeatedName(policy *kube.Object) string {
	var names []string
	for _, t := range templatesOf(policy) {
		if t.Name != "" && slices.Contains(names, t.Name) {
			return t.Name
		}
		names = append(names, t.Name)
	}
	return ""
}

func objectsOf(template api.KnownTemplate) (objects []history.Ref) {
	wanted, _ := template.Row.Wants(template.Spec)
	for _, t := range wanted {
		objects = append(objects, history.Ref{Kind: t.Ref().Kind, Namespace: t.Ref().Namespace, Name: t.Ref().Name})
	}
	return objects
}

// needs returns the policies that a root depends on. A dependency may name a root or its replica.
func needs(root *kube.Object) (names []string) {
	spec := kube.As[api.PolicySpec](root.Spec)
	dependencies := slices.Clone(spec.Dependencies)
	for _, t := range spec.Templates {
		dependencies = append(dependencies, t.ExtraDependencies...)
	}
	for _, needed := range dependencies {
		key := kube.Key{Namespace: cmp.Or(needed.Namespace, root.Namespace), Name: needed.Name}
		switch {
		case needed.Kind != api.Policy.Name:
		case api.RootOf(needed.Name).Namespace == key.Namespace:
			names = append(names, needed.Name)
		default:
			names = append(names, api.ReplicaName(key))
		}
	}
	return names
}
